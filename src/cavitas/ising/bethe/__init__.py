"""Belief propagation on any graph, the Bethe free energy, and its correction for loops."""
