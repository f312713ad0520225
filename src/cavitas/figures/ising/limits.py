"""The Ising paper's theorems say that something vanishes as n grows. This measures how it does."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cavitas.estimate import standard_error, with_error
from cavitas.figures.exhibit import Check, Pen, Series, Setting, measured
from cavitas.graphs import Graph, random_regular
from cavitas.plots.style import MARK

SHADES = "#9ECAE1", "#4292C6", "#08306B"  # for growing graphs


class Allowance(NamedTuple):
    """What a finite graph may show if the limit is 0. The constants are ours: the paper gives no rates."""

    text: str
    label: str
    at: Callable[[Any], Any]

    def beside(self, series: Series) -> Series:
        grid = np.geomspace(np.min(series.x), np.max(series.x), 41)
        return Series(f"allowed by the test: {self.label}", grid, self.at(grid), Pen(MARK, ":"), "allowance")


# log Z_k lies about ln(n)/2 below n f(eta), and a mean over n vertices fluctuates like 1/sqrt(n).
LOGARITHMIC = Allowance("2 ln(n)/n", r"$2\,\ln(n)\,/\,n$", lambda n: 2 * np.log(n) / n)
STATISTICAL = Allowance("2/√n", r"$2\,/\sqrt{n}$", lambda n: 2 / np.sqrt(n))


def graphs_by_size(setting: Setting, degree: int, count: int) -> list[list[Graph]]:
    sizes, count = ((64, 256), 3) if setting.quick else ((64, 256, 1024, 4096, 16384), count)
    return [[random_regular(n, degree, rng=setting.rng) for _ in range(count)] for n in sizes]


def against_size(label: str, sizes: Sequence[int], values: Any, pen: Pen) -> Series:
    """The mean of values[size][graph], with the error from the scatter between graphs."""
    by_graph = np.transpose(values)
    return measured(label, sizes, by_graph.mean(axis=0), standard_error(by_graph), pen)


def vanishes(expected: str, quantity: str, series: Series, allowance: Allowance) -> Check:
    sizes, means, errors = np.asarray(series.x), np.asarray(series.y), np.asarray(series.stderr)
    first, last = (f"{with_error(means[i], errors[i])} at n = {sizes[i]:,}" for i in (0, -1))
    slope = np.polyfit(np.log(sizes), np.log(means), 1)[0]
    return Check(
        expected,
        f"{quantity} goes from {first} to {last}; the slope on logarithmic axes is {slope:.2f}.",
        f"below {allowance.text} at every size",
        bool((means < allowance.at(sizes)).all()),
    )
