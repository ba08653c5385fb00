"""Agreement, the recheck and human verification."""
