"""One reader for each format. Each turns a file into drafts."""
