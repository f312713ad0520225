"""The exhibits of the Ising paper."""
