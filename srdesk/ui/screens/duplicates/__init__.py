"""Settling doubtful duplicates, and splitting wrong merges."""
