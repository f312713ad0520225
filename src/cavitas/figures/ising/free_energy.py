"""Theorem 1.1 and Corollary 1.3: landscapes of growing graphs beside their limits."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cavitas import ising
from cavitas.estimate import Estimate
from cavitas.figures.exhibit import Exhibit, Panel, Pen, Series, Setting, measured
from cavitas.figures.ising.curves import BETA, DEGREE
from cavitas.figures.ising.limits import LOGARITHMIC, SHADES, against_size, graphs_by_size, vanishes
from cavitas.plots.style import ETA_LABEL, PREDICTION, SECOND_PREDICTION, TRUTH

_GRAPHS, _TOL = 4, 0.1
_PENS = Pen(TRUTH, "s-", hollow=True), Pen(SECOND_PREDICTION, ".--")
_ETA = np.linspace(-1, 1, 401)


class _Limit(NamedTuple):
    """A curve that a landscape gives, and the one that it tends to."""

    text: str
    label: str
    of_graph: Callable[[ising.Landscape], Estimate[Any]]
    predicted_text: str
    predicted_label: str
    of_tree: Callable[[ising.RegularTree, Any], Any]


def theorem_1_1(setting: Setting) -> Exhibit:
    def per_vertex(truth: ising.Landscape) -> Estimate[Any]:
        assert truth.stderr is not None
        return Estimate(truth.log_z / truth.n, truth.stderr / truth.n, truth.method)

    limit = _Limit(
        "log Z_k / n", r"$\log Z_k\,/\,n$", per_vertex, "f(η)", r"$f(\eta)$", ising.RegularTree.free_energy
    )
    title = "Theorem 1.1: the free energy of a graph tends to the annealed one"
    return _convergence(setting, title, limit, (3, 1.3), (DEGREE, BETA))


def corollary_1_3(setting: Setting) -> Exhibit:
    limit = _Limit(
        "−log P(k) / n",
        r"$-\log P(k)\,/\,n$",
        ising.Landscape.rate,
        "f(η*) − f(η)",
        r"$f(\eta_*) - f(\eta)$",
        ising.RegularTree.rate,
    )
    return _convergence(setting, "Corollary 1.3: large deviations of the magnetization", limit, (4, 0.9))


def _convergence(setting: Setting, title: str, limit: _Limit, *models: tuple[int, float]) -> Exhibit:
    """Each model is a degree and a beta. The curves of the first are shown."""
    curves: list[Series] = []
    distances, checks = [], []
    for (degree, beta), pen in zip(models, _PENS, strict=False):
        tree, name = ising.RegularTree(degree, beta), rf"$d = {degree}$, $\beta = {beta}$"
        rows = [
            [ising.landscape(graph, beta, tol=_TOL, **setting.effort) for graph in graphs]
            for graphs in graphs_by_size(setting, degree, _GRAPHS)
        ]
        misses = [
            [np.abs(limit.of_graph(each).value - limit.of_tree(tree, each.eta)).max() for each in row]
            for row in rows
        ]
        distances.append(against_size(name, [row[0].n for row in rows], misses, pen))
        expected = f"At d = {degree} and β = {beta}, {limit.text} tends to {limit.predicted_text} at every η."
        checks.append(vanishes(expected, "The largest difference", distances[-1], LOGARITHMIC))
        curves = curves or [
            *(_curve(row[0], limit, shade) for row, shade in zip(rows, SHADES, strict=False)),
            Series(f"limit {limit.predicted_label}", _ETA, limit.of_tree(tree, _ETA), Pen(PREDICTION)),
        ]
    return Exhibit(
        title,
        "Whole landscapes, exact where that is quick and otherwise sampled, with β between the uniqueness "
        "and the reconstruction threshold. (a) One graph of each small size. (b) The largest difference "
        f"over all k, as a mean over {len(rows[0])} graphs of each size.",
        [
            Panel(ETA_LABEL, limit.label, curves, title=distances[0].label),
            Panel(
                "vertices $n$",
                "largest difference from the limit",
                [*distances, LOGARITHMIC.beside(distances[0])],
                "xy",
            ),
        ],
        checks,
    )


def _curve(truth: ising.Landscape, limit: _Limit, colour: str) -> Series:
    curve, shown = limit.of_graph(truth), slice(None, None, truth.n // 32)
    assert curve.stderr is not None
    return measured(
        f"$n = {truth.n}$, {truth.method}",
        truth.eta[shown],
        curve.value[shown],
        curve.stderr[shown],
        Pen(colour, "."),
    )
