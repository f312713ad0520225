"""The exhibits of the Hamming paper."""
