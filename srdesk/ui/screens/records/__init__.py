"""The Records step, conflicts, and the advice that a model gives on them."""
