"""The kinds of work that a model can be given."""
