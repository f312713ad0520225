"""Exact counts of codes."""
