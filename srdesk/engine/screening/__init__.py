"""What people do with records: vote, undo, bring labels in, and browse."""
