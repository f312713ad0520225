"""The `cavitas hamming` commands."""
