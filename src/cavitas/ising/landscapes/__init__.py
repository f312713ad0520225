"""log Z_k for every number k of plus spins on one graph."""
