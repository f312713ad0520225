"""Matplotlib views of results. Each function returns a Figure, and none touches pyplot's state."""

from cavitas.plots.ising import plot_landscape, plot_tree

__all__ = ["plot_landscape", "plot_tree"]
