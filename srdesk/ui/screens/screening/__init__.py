"""The Screening step."""
