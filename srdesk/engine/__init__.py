"""Every rule of screening, free of Qt."""
