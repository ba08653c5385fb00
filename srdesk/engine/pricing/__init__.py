"""Model names and what they cost."""
