"""Figures 3 and 4."""

import math

import numpy as np

from cavitas import hamming
from cavitas.figures.exhibit import Check, Exhibit, Panel, Pen, Series, Setting
from cavitas.plots.style import LAST_PREDICTION, MARK, PREDICTION, SECOND_PREDICTION, TRUTH

COLOURS = TRUTH, PREDICTION, SECOND_PREDICTION, LAST_PREDICTION, MARK
MARKERS = "osD^v"
_FROZEN = {(8, 4): 10, (10, 4): 10, (12, 4): 10, (16, 6): 8, (20, 6): 7}  # the spheres in each space
_LENGTH, _DISTANCES = 4000, (400, 800, 1200, 1600, 1920)


def figure_3(setting: Setting) -> Exhibit:
    series = []
    for (space, spheres), colour, marker in zip(_FROZEN.items(), COLOURS, MARKERS, strict=True):
        steps = hamming.frozen_deviations(*space, 6 if setting.quick else spheres)
        sizes, deviations = [step.i for step in steps], [step.deviation for step in steps]
        series.append(Series(f"$(n, d) = {space}$", sizes, deviations, Pen(colour, marker + "-")))
    factors = np.concatenate([np.exp(-np.diff(np.log(each.y))) for each in series])
    return Exhibit(
        "Figure 3: a frozen start melts",
        "One sphere is held at the origin, and each message is put on the set of distances that keeps the "
        "next sphere furthest from uniform, as in (98) and (119), but with the weight shared among the "
        "orderings of that set. The spaces are our choice. The decay is built into the ansatz: it occurs "
        "where the true packings are ordered too, so it is no evidence for a liquid.",
        [Panel("sphere $i$", r"largest deviation $\Delta P$", series, "y")],
        [
            Check(
                "The deviation from the uniform solution falls quickly with each sphere.",
                f"Each sphere divides it by {factors.min():.1f} to {factors.max():,.0f}.",
                "by at least 2 at every step",
                bool(factors.min() >= 2),
            )
        ],
    )


def figure_4(_setting: Setting) -> Exhibit:
    curves, counts, misses = [], [], []
    for distance, colour in zip(_DISTANCES, COLOURS, strict=True):
        space, delta = hamming.Space(_LENGTH, distance), distance / _LENGTH
        grid = np.linspace(delta / 2, delta, 101)
        exponent = hamming.overlap_exponent(delta, grid)
        curves.append(Series(rf"$\delta = {delta:g}$", grid, exponent, Pen(colour)))
        for radius in range(distance // 2, distance + 1, distance // 16):
            count = math.log(space.omega(radius, radius, distance)) - math.log(space.ball_volume)
            counts.append((radius / _LENGTH, count / _LENGTH))
            misses.append(abs(counts[-1][1] - hamming.overlap_exponent(delta, radius / _LENGTH)))
    radii, exponents = np.transpose(counts)
    exact = Series(f"counted at $n = {_LENGTH}$", radii, exponents, Pen("black", "o", hollow=True), "exact")
    highest = max(np.max(curve.y) for curve in curves)
    return Exhibit(
        "Figure 4: overlaps are exponentially small",
        "The exponent (144) of the points at distance r′n from each of two touching spheres, relative to "
        "the volume of a ball. It is drawn for r′ up to δ, where a ball ends. Beyond that it can be "
        "positive, although the paper calls it always negative.",
        [Panel("distance $r$′", r"exponent $\ln(o)\,/\,n$", [*curves, exact])],
        [
            Check(
                "The exponent is negative for δ < 1/2.",
                f"Its largest value, for δ up to {_DISTANCES[-1] / _LENGTH:g}, is {highest:.2g}.",
                "below 0",
                bool(highest < 0),
            ),
            Check(
                "It is the limit of exact counts.",
                f"Counts in integers at n = {_LENGTH:,} are within {max(misses):.2g} of it.",
                "within ln(n)/n",
                bool(max(misses) < math.log(_LENGTH) / _LENGTH),
            ),
        ],
    )
