"""Writing, confirming and amending the protocol."""
