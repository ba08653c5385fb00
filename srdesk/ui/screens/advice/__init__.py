"""Asking a model for advice, which decides nothing."""
