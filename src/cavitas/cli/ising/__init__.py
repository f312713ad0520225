"""The `cavitas ising` commands."""
