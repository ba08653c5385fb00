"""The window. It presents the engine and holds no rule of its own."""
