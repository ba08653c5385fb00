"""Reading and writing files other than the review itself."""
