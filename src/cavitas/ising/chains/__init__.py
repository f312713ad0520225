"""Markov chains for the Ising model on the lanes engine. A set bit is a plus spin."""
