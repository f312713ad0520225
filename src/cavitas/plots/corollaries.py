"""Plots of the two corollaries."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from cavitas.ising.corollaries.cut_sum import CutSum
from cavitas.ising.corollaries.rate import RateFunction
from cavitas.plots.style import (
    ETA_LABEL,
    MARK,
    PREDICTION,
    SECOND_PREDICTION,
    TRUTH,
    draw_estimate,
    legend_below,
    stacked_panels,
    thinned,
)


def plot_rate_function(result: RateFunction, *, title: str = "") -> Figure:
    """The rate beside its prediction, and below them the difference, times n."""
    figure, (top, bottom) = stacked_panels(title, (3, 1.5))
    n, shown = result.landscape.n, thinned(len(result.eta))
    assert result.rate.stderr is not None
    eta, rate, stderr = result.eta[shown], result.rate.value[shown], result.rate.stderr[shown]
    draw_estimate(top, eta, rate, stderr, f"this graph, {result.rate.method}")
    label = r"prediction $f(\eta^*) - f(\eta)$" if result.tree else "prediction: Bethe"
    top.plot(eta, result.predicted[shown], "--", color=PREDICTION, label=label)
    top.set_ylabel(r"rate $-\log P(k)\,/\,n$")
    draw_estimate(bottom, eta, n * (rate - result.predicted[shown]), n * stderr)
    bottom.set(xlabel=ETA_LABEL, ylabel="$n$ (rate $-$ prediction)")
    legend_below(figure)
    return figure


def plot_cut_sums(results: Sequence[CutSum], *, title: str = "") -> Figure:
    """The two shares of one graph against beta, and below them their sum."""
    figure, (top, bottom) = stacked_panels(title, (2.6, 1.7))
    results = sorted(results, key=lambda result: result.beta)
    betas = [result.beta for result in results]
    for panel, name, colour, label in (
        (top, "ferromagnet", TRUTH, r"ferromagnet at $\eta = 0$"),
        (top, "antiferromagnet", SECOND_PREDICTION, "antiferromagnet"),
        (bottom, "total", MARK, "their sum"),
    ):
        shares = [getattr(result, name) for result in results]
        bars = [2 * share.stderr for share in shares]
        panel.errorbar(betas, [share.value for share in shares], bars, fmt="o", color=colour, label=label)
    if tree := results[0].tree:
        grid = np.linspace(0, max(betas), 200)
        top.plot(
            grid, 1 / (1 + np.exp(-grid)), "--", color=PREDICTION, label="prediction, proved below $\\beta_r$"
        )
        top.plot(grid, 1 / (1 + np.exp(grid)), "--", color=PREDICTION)
        if max(betas) > tree.beta_reconstruction:
            top.axvline(tree.beta_reconstruction, linestyle=":", color=MARK, label=r"$\beta_r$")
    bottom.axhline(1, linestyle="--", color=PREDICTION)
    top.set_ylabel("share of monochromatic edges")
    bottom.set(xlabel=r"$\beta$", ylabel="sum")
    legend_below(figure)
    return figure
