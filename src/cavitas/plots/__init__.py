"""Matplotlib views of results. Each function returns a Figure, and none touches pyplot's state."""

from cavitas.plots.hamming import plot_code_counts, plot_entropies
from cavitas.plots.ising import plot_landscape, plot_tree

__all__ = ["plot_code_counts", "plot_entropies", "plot_landscape", "plot_tree"]
