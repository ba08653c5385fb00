"""The review file. All SQL is here."""
