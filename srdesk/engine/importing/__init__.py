"""Search exports, from files on disk to sources in the review."""
