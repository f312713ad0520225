"""Theorem 1.7: Glauber dynamics is fast from a uniform start, and slow from all plus."""

from collections.abc import Sequence

import numpy as np

from cavitas import ising
from cavitas.errors import NotConverged
from cavitas.figures.exhibit import Check, Exhibit, Panel, Pen, Series, Setting, of_estimates
from cavitas.graphs import random_regular
from cavitas.plots.style import PREDICTION, SECOND_PREDICTION, TRUTH

# The theorem needs beta < 1 / (4 sqrt(d - 1)) = 0.02513, and there are two phases from beta_c = 0.0202 on.
_DEGREE, _BETA = 100, 0.025
_LONGEST_ESCAPE, _LONGEST_ORDERING = 10**6, 100  # sweeps


def theorem_1_7(setting: Setting) -> Exhibit:
    small, large = ((104, 144), (1024,)) if setting.quick else (range(104, 225, 24), (512, 2048, 8192, 32768))
    results = [
        ising.phase_ordering(
            random_regular(n, _DEGREE, rng=setting.rng), _BETA, sweeps=sweeps, **setting.effort
        )
        for sizes, sweeps in ((small, _LONGEST_ESCAPE), (large, _LONGEST_ORDERING))
        for n in sizes
    ]
    both, uniform = results[: len(small)], "from a uniform start into a phase"
    escape = _medians(both, "escape", "from all plus into the minus phase", SECOND_PREDICTION, "s")
    ordering = _medians(results, "ordering", uniform, TRUTH, "o")

    rate, sizes = float(ising.RegularTree(_DEGREE, _BETA).rate(0)), np.array(small)
    log_escapes, orderings = np.log(escape.y), np.asarray(ordering.y)
    growth = np.polyfit(sizes, log_escapes, 1)[0]
    guide = np.exp(log_escapes.mean() + rate * (sizes - sizes.mean()))
    exponent = np.polyfit(np.log(ordering.x), np.log(orderings), 1)[0]
    times = [
        escape,
        Series("growth $e^{n I(0)}$, at a fitted height", sizes, guide, Pen(PREDICTION)),
        _medians(both, "ordering", uniform, TRUTH, "o"),
    ]
    return Exhibit(
        "Theorem 1.7: fast from a uniform start, slow from the worst one",
        f"Glauber dynamics at d = {_DEGREE} and β = {_BETA}, which has two phases and lies within the "
        "theorem's range. Each point is the median over 512 runs on one graph of the time until |η| reaches "
        "0.9 η* or, from all plus, until η falls to −0.9 η*. A sweep is n steps. Escapes are seen only on "
        "graphs so small that they are dense, and nothing like trees. Ordering is the slow part of mixing "
        "from a uniform start, but its time is no bound on the mixing time.",
        [
            Panel("vertices $n$", "median time, in sweeps", times, "y"),
            Panel("vertices $n$", "median time, in sweeps", [ordering], "x"),
        ],
        [
            Check(
                "From a uniform start the time grows more slowly than any exponential.",
                f"It goes from {orderings[0]:.0f} sweeps at n = {small[0]} to {orderings[-1]:.0f} at n = "
                f"{large[-1]:,}; the slope on logarithmic axes is {exponent:.2f}.",
                "a slope below 1/2",
                bool(exponent < 0.5),
            ),
            Check(
                f"From all plus it grows exponentially, at about the predicted rate I(0) = {rate:.4f}.",
                f"It grows like exp({growth:.4f} n), to about {np.exp(log_escapes[-1]).round(-2):,.0f} "
                f"sweeps at n = {small[-1]}.",
                "a rate within a third of I(0)",
                bool(abs(growth / rate - 1) < 1 / 3),
                in_paper=False,
            ),
        ],
    )


def _medians(
    results: Sequence[ising.PhaseOrdering], name: str, label: str, colour: str, style: str
) -> Series:
    medians = [getattr(result, name).median for result in results]
    if None in medians:
        raise NotConverged(f"too few runs arrived for a median time {label}")
    return of_estimates(label, [result.n for result in results], medians, Pen(colour, style))
