"""A check that an installed or frozen copy has all its parts."""
