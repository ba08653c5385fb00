"""Labelling the pilot, running the AI on it, and reading the comparison."""
