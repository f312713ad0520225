"""Exact sums over all states: by variable elimination, or by enumeration if a graph is tiny or dense."""
