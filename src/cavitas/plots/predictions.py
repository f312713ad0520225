"""Plots of the cavity method's predictions beside the truth."""

import numpy as np
from matplotlib.figure import Figure

from cavitas.ising import BeliefPropagation, Comparison, Marginals
from cavitas.ising.magnetization import eta_of, nearest_k
from cavitas.plots.style import (
    ETA_LABEL,
    MARK,
    PREDICTION,
    SECOND_PREDICTION,
    TRUTH,
    draw_band,
    legend_below,
    stacked_panels,
)

_POINTS = 1001


def plot_comparison(comparison: Comparison, *, title: str = "") -> Figure:
    """The three landscapes, and below them each prediction's error; without a truth, the loop correction."""
    truth, n = comparison.truth, comparison.bethe.n
    k = np.unique(nearest_k(n, np.linspace(-1, 1, _POINTS)))
    eta, bethe, loop = eta_of(n, k), comparison.bethe.log_z[k], comparison.loop.log_z[k]
    figure, panels = stacked_panels(title, (2.6, 1.2, 1.2) if truth else (2.6, 1.5))
    top, bottom = panels[0], panels[-1]
    if truth and truth.stderr is not None:
        log_z, stderr = truth.log_z[k], truth.stderr[k]
        label = f"truth, {truth.method}" + ", ±2 stderr" * bool(stderr.any())
        top.plot(eta, log_z / n, color=TRUTH, linewidth=3, alpha=0.6, label=label)
        errors = ("Bethe", bethe, PREDICTION), ("loop", loop, SECOND_PREDICTION)
        for panel, (name, predicted, colour) in zip(panels[1:], errors, strict=True):
            draw_band(panel, eta, 0, stderr)
            panel.axhline(0, color=TRUTH, linewidth=0.8)
            panel.plot(eta, predicted - log_z, color=colour)
            panel.set_ylabel(f"{name} $-$ truth")
    else:
        top.set_title("no truth: sampling did not converge", fontsize=9, color=MARK)
        bottom.plot(eta, loop - bethe, color=SECOND_PREDICTION)
        bottom.set_ylabel("loop $-$ Bethe")
    top.plot(eta, bethe / n, "--", color=PREDICTION, label="prediction: Bethe")
    top.plot(
        eta, loop / n, ":", color=SECOND_PREDICTION, linewidth=2, label="prediction: corrected for loops"
    )
    if not comparison.loop.valid.all():
        whole_height = bottom.get_xaxis_transform()
        gaps = np.isnan(loop).astype(float)
        bottom.fill_between(
            eta,
            gaps,
            step="mid",
            transform=whole_height,
            color=MARK,
            alpha=0.12,
            linewidth=0,
            label="the loop correction does not apply",
        )
    top.set_ylabel(r"$\log Z_k\,/\,n$")
    bottom.set_xlabel(ETA_LABEL)
    legend_below(figure)
    return figure


def plot_beliefs(beliefs: BeliefPropagation, *, truth: Marginals | None = None, title: str = "") -> Figure:
    """The magnetizations, and below them the edges' correlations, each in ascending order."""
    figure, (top, bottom) = stacked_panels(title, (2.2, 1.6))
    shares, vertices = _ranked(beliefs.magnetizations)
    top.plot(
        shares,
        beliefs.magnetizations[vertices],
        ".-",
        color=PREDICTION,
        markersize=3,
        label="prediction: belief propagation",
    )
    if truth is not None and truth.stderr is not None:
        label = f"truth, {truth.method}" + ", ±2 stderr" * bool(truth.stderr.any())
        top.errorbar(
            shares,
            truth.value[vertices],
            2 * truth.stderr[vertices],
            fmt=".",
            color=TRUTH,
            markersize=3,
            linewidth=0.6,
            label=label,
        )
    shares, edges = _ranked(beliefs.correlations)
    bottom.plot(shares, beliefs.correlations[edges], ".-", color=PREDICTION, markersize=3)
    top.set_ylabel(r"$\langle s_v\rangle$")
    bottom.set(
        xlabel="rank among the vertices, or the edges, as a share of all", ylabel=r"$\langle s_u s_v\rangle$"
    )
    for panel in top, bottom:  # equal values would otherwise be spread out by their rounding errors
        low, high = panel.get_ylim()
        panel.set_ylim(low - 0.005, high + 0.005)
    legend_below(figure)
    return figure


def _ranked(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced ranks as shares, and the indices that have them."""
    ranks = np.linspace(0, len(values) - 1, min(len(values), _POINTS)).round().astype(int)
    return (ranks + 0.5) / max(len(values), 1), np.argsort(values)[ranks]
