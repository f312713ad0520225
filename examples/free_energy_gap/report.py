"""The mean gap against n, and its growth per vertex: the epsilon of the conjecture."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from numpy.typing import NDArray

from cavitas.estimate import with_error
from examples.analysis import Fit, fit, means, table
from examples.free_energy_gap.measure import DEGREES, GRAPHS, TENTHS, betas
from examples.records import Record

SIZES = np.array(list(GRAPHS))
_MOST_STDERR, _MOST_SHIFT = 0.25, 1.0  # in log Z, for a graph to count as converged
_LARGE = 512  # from here on, the sizes are pooled for the controls
_UNIT = 1e-3


class Setting:
    """All graphs of one degree, at one beta."""

    def __init__(self, records: list[Record], degree: int, column: int) -> None:
        self.degree, self.ratio, self.beta = degree, TENTHS[column] / 10, betas(degree)[column]
        by_size = [[each for each in records if (each["degree"], each["n"]) == (degree, n)] for n in SIZES]
        self.gaps, errors, self.hurried = (
            [np.array([each[name][column] for each in graphs]) for graphs in by_size]
            for name in ("gap", "stderr", "hurried")
        )
        self.converged = [
            (error <= _MOST_STDERR) & (np.abs(hurried - gap) <= _MOST_SHIFT)
            for gap, error, hurried in zip(self.gaps, errors, self.hurried, strict=True)
        ]

    @property
    def converged_gaps(self) -> list[NDArray[np.float64]]:
        return [gaps[kept] for gaps, kept in zip(self.gaps, self.converged, strict=True)]

    def limit_below_threshold(self) -> float:
        """A cycle of length l multiplies Z by 1 + tanh(beta/2)^l, and their number tends to be Poisson."""
        length = np.arange(1, 2000)
        effect = np.tanh(self.beta / 2) ** length
        excess = np.where(effect < 1e-4, 0.5, (effect - np.log1p(effect)) / np.maximum(effect, 1e-4) ** 2)
        return float(((self.degree - 1) * effect[0] ** 2) ** length / (2 * length) @ excess)


def epsilon(gaps: list[NDArray[np.float64]], correction: Callable[[Any], Any] = np.cbrt) -> Fit:
    """From gap = epsilon n + a correction(n) + b. Mean-field glasses are thought to have the cube root."""
    return fit([SIZES * _UNIT, correction(SIZES)], *means(gaps))


def _settings(records: list[Record], degree: int) -> list[Setting]:
    return [Setting(records, degree, column) for column in range(len(TENTHS))]


def tables(records: list[Record]) -> list[str]:
    settings = [_settings(records, degree) for degree in DEGREES]
    return [*map(_growth, settings), _controls(settings), _exact(records)]


def _growth(settings: list[Setting]) -> str:
    rows = []
    for each in settings:
        main, (mean, error) = epsilon(each.gaps), means(each.gaps)
        others = (
            epsilon(each.gaps, np.log),
            epsilon(each.gaps, lambda n: n ** (2 / 3)),
            epsilon(each.hurried),
            epsilon(each.converged_gaps),
        )
        rows.append(
            (
                f"{each.ratio:.1f}",
                with_error(mean[-1], error[-1]),
                with_error(main.value, main.stderr),
                f"{main.misfit:.1f}",
                *(with_error(other.value, other.stderr) for other in others),
                sum((~kept).sum() for kept in each.converged),
            )
        )
    headings = (
        f"d = {settings[0].degree}: beta / beta_r",
        f"Gap at n = {SIZES[-1]:,}",
        "1000 epsilon",
    )
    return table(
        (*headings, "Misfit", "With ln n", "With n^(2/3)", "Hurried", "Converged only", "Unconverged"), rows
    )


def _controls(settings: list[list[Setting]]) -> str:
    rows = []
    for alike in zip(*settings, strict=True):
        if alike[0].ratio < 1:
            rows.append([f"{alike[0].ratio:.1f}"])
            for each in alike:
                (mean,), (error,) = means([np.concatenate(each.gaps[SIZES.searchsorted(_LARGE) :])])
                rows[-1] += with_error(mean, error), f"{each.limit_below_threshold():.3f}"
    return table(["beta / beta_r", *(text for d in DEGREES for text in (f"Gap, d = {d}", "Predicted"))], rows)


def _exact(records: list[Record]) -> str:
    misses: dict[tuple[int, int], list[float]] = {}
    for each in records:
        if "exact" in each:
            misses.setdefault((each["degree"], each["n"]), []).append(each["gap"][-1] - each["exact"])
    rows = [
        (*kind, len(found), with_error(mean, error), f"{np.abs(found).max():.2f}")
        for (kind, found), mean, error in zip(misses.items(), *means(list(misses.values())), strict=True)
    ]
    return table(["d", "n", "Graphs", "Mean error of the coldest gap", "Largest"], rows)


def plot(records: list[Record]) -> Figure:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    *panels, last = figure.subplots(1, len(DEGREES) + 1)
    for degree, panel, style in zip(DEGREES, panels, ("o", "s"), strict=True):
        settings = _settings(records, degree)
        for each in settings[1::2]:
            mean, error = means(each.gaps)
            colour = colormaps["plasma"]((each.ratio - 0.7) / 0.95)
            panel.errorbar(
                SIZES, mean, 2 * error, fmt=".-", color=colour, label=rf"${each.ratio:.1f}\,\beta_r$"
            )
        panel.set(
            xlabel="vertices $n$", ylabel=r"$\log \mathrm{E}\,Z - \mathrm{E} \log Z$", title=f"$d = {degree}$"
        )
        values, errors, _ = np.transpose([epsilon(each.gaps) for each in settings]) * _UNIT
        last.errorbar(TENTHS / 10, values, 2 * errors, fmt=style, markersize=4, label=f"$d = {degree}$")
    last.axhline(0, color="grey", linewidth=0.6)
    last.axvline(1, color="grey", linestyle=":")
    last.set(xlabel=r"$\beta\,/\,\beta_r$", ylabel=r"gap per vertex $\varepsilon$", title="Extrapolated")
    for panel in panels[0], last:
        panel.legend(frameon=False, reverse=True)
    return figure
