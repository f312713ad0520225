"""Plots of how fast the chains mix."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from cavitas.ising.relaxation.exact.results import DistanceCurve, Mixing
from cavitas.ising.relaxation.exact.rules import DYNAMICS
from cavitas.ising.relaxation.ordering import PhaseOrdering
from cavitas.ising.relaxation.projected.projection import ProjectionChain
from cavitas.plots.style import (
    LAST_PREDICTION,
    MARK,
    PREDICTION,
    SECOND_PREDICTION,
    SKY,
    TRUTH,
    draw_estimate,
    label_log_axis,
    legend_below,
    stacked_panels,
    thinned,
)

_COLOURS = dict(zip(DYNAMICS, (TRUTH, SKY, PREDICTION, SECOND_PREDICTION, LAST_PREDICTION), strict=True))
_FAR_BEYOND = 1e6  # a predicted time this many times the longest run is left off the plot


def plot_mixing(result: Mixing | DistanceCurve, *, title: str = "") -> Figure:
    """Total-variation curves; and for a `Mixing`, below them the gaps and their bounds."""
    curves = result.curves if isinstance(result, Mixing) else (result,)
    figure, panels = stacked_panels(title, (3,) * bool(curves) + (1.3,) * isinstance(result, Mixing), False)
    for curve in curves:
        panels[0].plot(
            curve.sweeps[1:],
            curve.distance[1:],
            "-" if curve.start == "uniform" else "--",
            color=_COLOURS[curve.dynamics],
            linewidth=3 if curve.dynamics == "glauber" else 1.3,  # even can lie on top of it
            label=f"{curve.dynamics}, from {curve.start}",
        )
        panels[0].set(xscale="log", xlabel="sweeps", ylabel="total-variation distance", ylim=(0, 1.02))
    if isinstance(result, Mixing):
        names, bottom = list(result.gaps), panels[-1]
        names += dict.fromkeys(bound.dynamics for bound in result.bounds if bound.dynamics not in names)
        bottom.plot(list(result.gaps.values()), range(len(result.gaps)), "o", color=MARK, label="exact gap")
        for bound, marker in zip(result.bounds, ">^", strict=False):
            label = f"lower bound of {bound.source}"
            bottom.plot(
                bound.value, names.index(bound.dynamics), marker, color=MARK, fillstyle="none", label=label
            )
        bottom.set(xscale="log", xlabel="spectral gap of one step", ylim=(len(names) - 0.5, -0.5))
        label_log_axis(bottom.xaxis)
        bottom.set_yticks(range(len(names)), names)
        bottom.grid(axis="y", linewidth=0.3)
    legend_below(figure)
    return figure


def plot_drift(
    chain: ProjectionChain, *, predicted: ProjectionChain | None = None, title: str = ""
) -> Figure:
    """The drift of a projection chain. With the `predicted` chain from F, also that and the difference."""
    figure, panels = stacked_panels(title, (3, 1.5) if predicted else (3,))
    shown, drift = thinned(len(chain.eta)), chain.drift
    eta, stderr = chain.eta[shown], None if drift.stderr is None else drift.stderr[shown]
    name = "prediction from $F$" if chain.method == "tree" else f"this graph, {chain.method}"
    draw_estimate(panels[0], eta, drift.value[shown], stderr, name)
    panels[0].axhline(0, color=MARK, linewidth=0.6)
    panels[0].set_ylabel("drift, P(up) $-$ P(down)")
    if predicted:
        expected = np.interp(eta, predicted.eta, predicted.drift.value)
        panels[0].plot(eta, expected, "--", color=PREDICTION, label="prediction $(F - 1)\\,/\\,(2F + 2)$")
        draw_estimate(panels[1], eta, drift.value[shown] - expected, stderr)
        panels[1].axhline(0, linestyle="--", color=PREDICTION)
        panels[1].set_ylabel("drift $-$ prediction")
    panels[-1].set_xlabel(r"magnetization $\eta$")
    legend_below(figure)
    return figure


def plot_phase_ordering(results: Sequence[PhaseOrdering], *, title: str = "") -> Figure:
    """The two median times against n, with bars of two standard errors."""
    figure, (panel,) = stacked_panels(title, (3,))
    results = sorted(results, key=lambda result: result.n)
    for name, colour, label in (
        ("ordering", TRUTH, "ordering, from a uniform start"),
        ("escape", SECOND_PREDICTION, "escape, from all plus"),
    ):
        passages = [(result.n, getattr(result, name)) for result in results]
        if known := [(n, run.median.value, 2 * run.median.stderr) for n, run in passages if run.median]:
            sizes, medians, bars = np.array(known).T
            panel.errorbar(sizes, medians, bars, fmt="o-", color=colour, label=label)
        if beyond := [(n, run.sweeps) for n, run in passages if not run.median and run.arrived < 0.5]:
            panel.plot(
                *np.array(beyond).T, "^", color=colour, fillstyle="none", label=f"{name}: longer than this"
            )
    top = np.log(_FAR_BEYOND * max(result.escape.sweeps for result in results))
    predictions = [(result.n, result.log_predicted_escape) for result in results]
    if shown := [(n, np.exp(value)) for n, value in predictions if value is not None and value < top]:
        panel.plot(*np.array(shown).T, ".--", color=PREDICTION, label="escape: prediction")
    panel.set(xlabel="vertices $n$", ylabel="median time, in sweeps", yscale="log")
    if results[-1].n > 20 * results[0].n:
        panel.set_xscale("log")
    legend_below(figure)
    return figure
