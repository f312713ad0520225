"""Plots of cuts."""

import numpy as np
import scipy.sparse
from matplotlib import colormaps
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from scipy.sparse.csgraph import reverse_cuthill_mckee

from cavitas.errors import InputError
from cavitas.graphs.graph import GraphLike, as_graph
from cavitas.ising import Cut, CutConjecture
from cavitas.plots.style import LEGEND_BELOW, MARK, PREDICTION, TRUTH, legend_below, stacked_panels

_CELLS = 250
_FAINTEST = 0.4  # the opacity of a cell with any edge in it
_LABEL_SPACING = 0.045  # of a panel's height


def plot_cut(graph: GraphLike, cut: Cut, *, title: str = "") -> Figure:
    """The adjacency matrix with the vertices sorted by side, so that the cut edges lie in two corners."""
    graph = as_graph(graph)
    n, (tails, heads) = graph.n, graph.edges.T
    if len(cut.spins) != n:
        raise InputError(f"the cut has {len(cut.spins):,} vertices, but the graph has {n:,}")
    pattern = scipy.sparse.csr_array((np.ones(len(tails)), (tails, heads)), shape=(n, n))
    near = reverse_cuthill_mckee(pattern + pattern.T, symmetric_mode=True)
    cells = min(n, _CELLS)
    places = np.argsort(near[np.argsort(-cut.spins[near], kind="stable")]) * cells // n
    is_cut = cut.spins[tails] != cut.spins[heads]

    figure, (panel,) = stacked_panels(title, (4.8,))
    kinds = {"edges within a side": (TRUTH, ~is_cut), "cut edges": (PREDICTION, is_cut)}
    for colour, chosen in kinds.values():
        indices = places[tails[chosen]] * cells + places[heads[chosen]]
        weights = np.bincount(indices, np.abs(graph.weights[chosen]), cells**2).reshape(cells, cells)
        weights = weights + weights.T
        shades = LinearSegmentedColormap.from_list("", [(colour, _FAINTEST), (colour, 1.0)])
        panel.imshow(
            np.ma.masked_equal(weights, 0), shades, vmin=0, extent=(0, n, n, 0), interpolation="none"
        )
    for line in panel.axhline, panel.axvline:
        line(cut.sizes[0], color=MARK, linewidth=0.8)
    for axis in panel.xaxis, panel.yaxis:
        axis.set_major_locator(MaxNLocator(6, integer=True))
        axis.set_label_text("vertices of side +1, then of side -1")
    figure.legend(
        handles=[Patch(color=colour, label=name) for name, (colour, _) in kinds.items()], **LEGEND_BELOW
    )
    return figure


def plot_cut_conjecture(result: CutConjecture, *, title: str = "") -> Figure:
    """Both cuts closing in on the 1RSB prediction as n grows, and their sum, with two standard errors."""
    figure, (top, bottom) = stacked_panels(title, (3.2, 1.8))
    degrees = np.unique(result.degree)
    colours = colormaps["viridis"](np.linspace(0, 0.85, len(degrees)))
    for degree, colour in zip(degrees, colours, strict=True):
        rows = result.degree == degree
        for panel, estimate, values, style in (
            (top, result.max_cut, result.max_cut.value, "^-"),
            (top, result.min_bisection, 1 - result.min_bisection.value, "v:"),
            (bottom, result.total, result.total.value, "o-"),
        ):
            errors = 2 * np.asarray(estimate.stderr)[rows]
            panel.errorbar(
                result.n[rows], values[rows], errors, fmt=style, color=colour, markersize=4, linewidth=1
            )
        top.axhline(result.predicted_max_cut[rows][0], color=colour, linestyle="--", linewidth=0.8)
    height, spacing = np.inf, _LABEL_SPACING * np.ptp(top.get_ylim())
    for degree, colour in zip(degrees, colours, strict=True):  # from the top down
        height = min(result.predicted_max_cut[result.degree == degree][0], height - spacing)
        top.text(
            1.01, height, f"d = {degree}", color=colour, va="center", transform=top.get_yaxis_transform()
        )
    for style, label in ("^-", "max-cut found"), ("v:", "1 - bisection found"), ("--", "1RSB prediction"):
        top.plot([], [], style, color=MARK, markersize=4, linewidth=1, label=label)
    bottom.axhline(1, color=PREDICTION, linewidth=1, label="the conjectured limit")
    top.set(xscale="log", ylabel="fraction of the edges")
    bottom.minorticks_off()
    bottom.set_xticks(np.unique(result.n), [f"{n:,}" for n in np.unique(result.n)])
    bottom.set(xlabel="vertices n (bars: two standard errors)", ylabel="(max-cut + bisection) / edges")
    legend_below(figure)
    return figure
