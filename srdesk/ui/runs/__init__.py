"""Approving, watching and resuming any job that a model does."""
