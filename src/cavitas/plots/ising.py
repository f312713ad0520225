"""Plots against the magnetization."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cavitas.ising import Landscape, RegularTree
from cavitas.ising.magnetization import eta_of, nearest_k
from cavitas.plots.style import (
    ETA_LABEL,
    MARK,
    PREDICTION,
    SECOND_PREDICTION,
    draw_estimate,
    legend_below,
    stacked_panels,
)

_ETA = np.linspace(-1, 1, 1001)


def plot_landscape(
    landscape: Landscape, *, tree: RegularTree | None = None, field: float = 0.0, title: str = ""
) -> Figure:
    """log Z_k / n with a band of two standard errors.

    With a `tree`, its prediction f(eta) + field * eta stands beside that, and the difference below.
    """
    n, sampled = landscape.n, landscape.replicates is not None
    k = np.unique(nearest_k(n, _ETA))
    eta, log_z = eta_of(n, k), landscape.log_z[k]
    stderr = np.zeros(len(k)) if landscape.stderr is None else landscape.stderr[k]
    label = f"this graph, {landscape.method}" + " prediction" * (landscape.stderr is None)
    figure, panels = stacked_panels(title, (3, 1.5) if tree or sampled else (3,))
    top, bottom = panels[0], panels[-1]

    draw_estimate(top, eta, log_z / n, stderr / n, label)
    top.set_ylabel(r"$\log Z_k\,/\,n$")
    if tree:
        tilt = r" + h\eta" if field else ""
        top.plot(
            _ETA,
            tree.free_energy(_ETA) + field * _ETA,
            "--",
            color=PREDICTION,
            label=rf"prediction $f(\eta){tilt}$",
        )
        predicted = n * (tree.free_energy(eta) + field * eta)
        draw_estimate(bottom, eta, log_z - predicted, stderr)
        annealed = tree.annealed_log_z(n, k) - n * tree.free_energy(eta)
        bottom.plot(
            eta,
            annealed,
            "-.",
            color=SECOND_PREDICTION,
            linewidth=1,
            label=r"$\log \mathrm{E}\,Z_k$, configuration model",
        )
        bottom.axhline(0, linestyle="--", color=PREDICTION)
        bottom.set_ylabel(rf"$\log Z_k - n\,(f{tilt})$" if field else r"$\log Z_k - n f(\eta)$")
        _mark_special_points(panels, tree, field)
    elif sampled:
        draw_estimate(bottom, eta, stderr, None)
        bottom.set_ylabel(r"stderr of $\log Z_k$")
    bottom.set_xlabel(ETA_LABEL)
    legend_below(figure)
    return figure


def plot_tree(tree: RegularTree, *, field: float = 0.0, title: str = "") -> Figure:
    """f(eta), and below it h(eta) with the fixed points in a field."""
    figure, (top, bottom) = stacked_panels(title, (2.5, 2))
    top.plot(_ETA, tree.free_energy(_ETA), color=PREDICTION)
    top.set_ylabel(r"$f(\eta)$")
    inner = _ETA[10:-10]
    bottom.plot(inner, tree.field(inner), color=PREDICTION)
    bottom.axhline(field, color=MARK, linewidth=0.6)
    points = tree.fixed_points(field)
    for stable, face, name in (True, MARK, "stable"), (False, "white", "unstable"):
        if at := [point.eta for point in points if point.stable == stable]:
            label = f"{name} fixed point at $h$ = {field:g}"
            bottom.plot(at, [field] * len(at), "o", color=MARK, markerfacecolor=face, label=label)
    bottom.set(xlabel=r"magnetization $\eta$", ylabel=r"$h(\eta) = -f'(\eta)$")
    _mark_special_points([top, bottom], tree, 0.0)
    legend_below(figure)
    return figure


def _mark_special_points(panels: list[Axes], tree: RegularTree, field: float) -> None:
    marks = [(tree.eta_star, "-", rf"$\pm\eta^*$ = {tree.eta_star:.3f}" + " (at zero field)" * bool(field))]
    if tree.eta_spinodal:
        marks.append((tree.eta_spinodal, ":", rf"spinodals $\pm\eta_s$ = {tree.eta_spinodal:.3f}"))
    for eta, linestyle, label in marks:
        lines = [
            panel.axvline(side, linestyle=linestyle, color=MARK, linewidth=0.7)
            for panel in panels
            for side in (-eta, eta)
        ]
        lines[0].set_label(label)
