"""Reading and drawing PDFs, in a child process that a bad file can crash without harm."""
