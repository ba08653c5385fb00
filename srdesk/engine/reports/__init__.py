"""The deliverables: one writer for each, all fed from one reading of the ledger."""
