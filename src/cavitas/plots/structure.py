"""Plots of the planted model and of local structure."""

import numpy as np
from matplotlib.figure import Figure

from cavitas.ising.local.comparisons import EdgeOverlap, Neighbourhoods
from cavitas.ising.local.reconstructing import Reconstruction, ReconstructionThreshold
from cavitas.ising.planting.cut_law import CutLaw
from cavitas.ising.theory.tree import RegularTree
from cavitas.plots.style import (
    MARK,
    PREDICTION,
    SECOND_PREDICTION,
    TRUTH,
    draw_estimate,
    label_log_axis,
    legend_below,
    stacked_panels,
    thinned,
)

_MOST_PATTERNS = 5000


def plot_cut_law(law: CutLaw, *, cut: int | None = None, title: str = "") -> Figure:
    """The bulk of the exact law beside the Gaussian, with the `cut` of one sample marked."""
    figure, (panel,) = stacked_panels(title, (3,))
    bulk = np.flatnonzero(law.log_probability > law.log_probability.max() - 12)
    shown = bulk[thinned(len(bulk))]
    draw_estimate(panel, law.cut[shown], law.probability[shown], None, "exact law")
    panel.plot(law.cut[shown], law.gaussian[shown], "--", color=PREDICTION, label="prediction: Lemma 5.1")
    if cut is not None:
        panel.axvline(cut, color=MARK, linewidth=0.8, label="this sample")
    panel.set(xlabel="bichromatic edges $B$", ylabel="probability")
    legend_below(figure)
    return figure


def plot_local_structure(
    patterns: Neighbourhoods | None = None, overlap: EdgeOverlap | None = None, *, title: str = ""
) -> Figure:
    """The frequency of each pattern against the tree's; and the entries of the edge overlap."""
    figure, panels = stacked_panels(title, (2.6,) * bool(patterns) + (1.6,) * bool(overlap), False)
    if patterns:
        predicted, observed = patterns.predicted[:_MOST_PATTERNS], patterns.observed[:_MOST_PATTERNS]
        panels[0].loglog(predicted, observed, ".", color=TRUTH, label=f"a pattern of depth {patterns.depth}")
        ends = [observed.min(), observed.max()]
        panels[0].plot(ends, ends, "--", color=PREDICTION, linewidth=1, label="prediction")
        panels[0].set(xlabel="probability on the tree", ylabel="observed frequency")
        label_log_axis(panels[0].xaxis)
        label_log_axis(panels[0].yaxis)
    if overlap:
        types, stderr = ["++", "+\u2212", "\u2212+", "\u2212\u2212"], overlap.matrix.stderr
        bars = None if stderr is None or np.isnan(stderr).any() else 2 * stderr.ravel()
        panels[-1].bar(
            range(16), overlap.matrix.value.ravel(), yerr=bars, color=TRUTH, alpha=0.5, label="edge overlap"
        )
        panels[-1].plot(overlap.product.ravel(), "_", color=PREDICTION, markersize=16, label="product law")
        panels[-1].set_xticks(range(16), [f"{first}\n{second}" for first in types for second in types])
        panels[-1].set(xlabel="type of the edge in each replica", ylabel="share of edges")
    legend_below(figure)
    return figure


def plot_reconstruction(result: Reconstruction | ReconstructionThreshold, *, title: str = "") -> Figure:
    """The evidence about the root against depth; or the threshold against eta, beside Kesten-Stigum."""
    figure, (panel,) = stacked_panels(title, (3,))
    if isinstance(result, Reconstruction):
        distance = result.distance
        draw_estimate(panel, result.depth, distance.value, distance.stderr, "population dynamics")
        if result.kesten_stigum < 1:
            slope = result.kesten_stigum ** (result.depth / 2)
            label = r"decay of weak evidence, $((d-1)\lambda^2)^{\mathrm{depth}/2}$"
            panel.plot(result.depth, slope, "--", color=PREDICTION, label=label)
        scale = "log" if 0 < distance.value.min() < 0.05 else "linear"
        panel.set(xlabel="depth", ylabel="total-variation distance", yscale=scale)
    else:
        eta = np.linspace(min(0, result.eta.min()), max(0.5, result.eta.max()), 400)
        line = RegularTree(result.degree, 0).beta_kesten_stigum(eta)
        panel.plot(eta, line, color=PREDICTION, label="Kesten-Stigum: solvable above")
        panel.axhline(
            result.beta_reconstruction, color=SECOND_PREDICTION, label=r"$\beta_r$: unsolvable below"
        )
        middle, half = (result.upper + result.lower) / 2, (result.upper - result.lower) / 2
        label = "range of the threshold"
        panel.errorbar(result.eta, middle, half, fmt="none", capsize=5, color=TRUTH, zorder=3, label=label)
        panel.set(xlabel=r"magnetization $\eta$", ylabel=r"threshold in $\beta$")
    legend_below(figure)
    return figure
