"""Approximations to the entropy, and what they say about the largest packing."""
