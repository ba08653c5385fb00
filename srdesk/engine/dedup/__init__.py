"""De-duplication: normalise, block, compare and cluster sources; then a person settles the rest."""
