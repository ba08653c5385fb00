"""The methods text and the statement on AI use, written from the ledger."""
