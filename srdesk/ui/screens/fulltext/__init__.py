"""Collecting, assessing and reading the full texts."""
