"""Finding duplicates among imported rows: normalise, block, compare and cluster."""
