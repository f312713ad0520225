"""Corollary 1.2 and Theorem 1.6: what samples of cubic graphs look like."""

import numpy as np

from cavitas import ising
from cavitas.figures.exhibit import Check, Exhibit, Panel, Pen, Series, Setting, of_estimates
from cavitas.figures.ising.limits import LOGARITHMIC, STATISTICAL, against_size, graphs_by_size, vanishes
from cavitas.graphs import Graph, random_regular
from cavitas.plots.style import LAST_PREDICTION, MARK, PREDICTION, SECOND_PREDICTION, TRUTH

_DEGREE, _BETA, _GRAPHS = 3, 1.4, 6
_ETA, _DEPTH = 0.25, 2  # between the spinodals, where the tree measure is an unstable fixed point
_WRONG_BETA = 1.0


def corollary_1_2(setting: Setting) -> Exhibit:
    graph = random_regular(256 if setting.quick else 1024, _DEGREE, rng=setting.rng)
    thresholds = ising.RegularTree(_DEGREE, 0)
    betas, grid = np.arange(1, 9) / 5, np.linspace(0, thresholds.beta_reconstruction, 101)
    results = [ising.zdeborova_boettcher(graph, beta, method="sampled", **setting.effort) for beta in betas]
    shares = [
        of_estimates(label, betas, [getattr(result, name) for result in results], Pen(colour, style))
        for name, label, colour, style in (
            ("ferromagnet", r"ferromagnet at $\eta = 0$", TRUTH, "o"),
            ("antiferromagnet", "antiferromagnet", SECOND_PREDICTION, "s"),
            ("total", "their sum", MARK, "D"),
        )
    ]
    limits = [
        Series(
            rf"limit $1\,/\,(1 + e^{{{sign}\beta}})$",
            grid,
            1 / (1 + np.exp(side * grid)),
            Pen(PREDICTION, style),
        )
        for side, sign, style in ((-1, "-", "-"), (1, "", "--"))
    ]

    rows = graphs_by_size(setting, _DEGREE, _GRAPHS)
    misses = [
        [abs(ising.zdeborova_boettcher(each, _BETA, **setting.effort).total.value - 1) for each in row]
        for row in rows
    ]
    distance = against_size(rf"$\beta = {_BETA}$", [row[0].n for row in rows], misses, Pen(TRUTH, "o-"))
    expected = 1 / (1 + np.exp(-betas)), 1 / (1 + np.exp(betas))
    worst = np.abs(np.array([share.y for share in shares[:2]]) - expected).max()
    return Exhibit(
        "Corollary 1.2: the Zdeborová–Boettcher sum at positive temperature",
        "The mean share of monochromatic edges in the ferromagnet at zero magnetization, and in the "
        "antiferromagnet, on cubic graphs. (a) One graph, up to the reconstruction threshold. (b) Means "
        f"over {len(rows[0])} graphs of each size; on the largest, sampling noise is a good part of the "
        "difference.",
        [
            Panel(
                r"$\beta$",
                "share of monochromatic edges",
                [*shares, *limits],
                title=f"$n = {graph.n}$",
            ),
            Panel("vertices $n$", r"$|\mathrm{sum} - 1|$", [distance, LOGARITHMIC.beside(distance)], "xy"),
        ],
        [
            Check(
                "At every β below β_r the shares tend to 1/(1 + exp(∓β)), which add up to 1.",
                f"At n = {graph.n:,} both are within {worst:.2g} of that.",
                f"within {LOGARITHMIC.text}",
                bool(worst < LOGARITHMIC.at(graph.n)),
            ),
            vanishes(f"At β = {_BETA} the sum tends to 1.", "The difference", distance, LOGARITHMIC),
        ],
    )


def theorem_1_6(setting: Setting) -> Exhibit:
    rows = graphs_by_size(setting, _DEGREE, _GRAPHS)
    sizes, looks = [row[0].n for row in rows], [[_look(graph, setting) for graph in row] for row in rows]
    right, wrong, apart = np.array([[distances for _, distances in row] for row in looks]).transpose(2, 0, 1)
    balls = against_size("patterns, from the tree measure", sizes, right, Pen(TRUTH, "o-"))
    overlaps = against_size("edge overlap, from the product law", sizes, apart, Pen(SECOND_PREDICTION, "s-"))
    control = against_size(
        rf"control: patterns, from $\beta = {_WRONG_BETA}$", sizes, wrong, Pen(LAST_PREDICTION, "^--")
    )
    largest, _ = looks[-1][0]
    ends = largest.predicted.min(), largest.predicted.max()
    patterns = [
        Series(
            f"a spin pattern on a ball of radius {_DEPTH}",
            largest.predicted,
            largest.observed,
            Pen(TRUTH, "o", hollow=True),
            "sampled",
        ),
        Series("limit", ends, ends, Pen(PREDICTION)),
    ]
    remaining = float(np.asarray(control.y)[-1])
    return Exhibit(
        "Theorem 1.6: samples look locally like the tree measure",
        f"Kawasaki samples of cubic graphs at β = {_BETA} and η = {_ETA}, where the tree measure is an "
        "unstable fixed point. (a) Spin patterns around the vertices of one graph, up to symmetry; balls "
        "that hold a cycle are left out. (b) Their total-variation distance from the tree's law, noise "
        "included, and the Euclidean distance of the edge overlap. Patterns are averaged over vertices; "
        "that two replicas are independent on a typical edge suggests that the vertices share one law. "
        f"Means over {len(rows[0])} graphs of each size.",
        [
            Panel("probability on the tree", "observed frequency", patterns, "xy", f"$n = {sizes[-1]}$"),
            Panel("vertices $n$", "distance", [balls, overlaps, control, STATISTICAL.beside(balls)], "xy"),
        ],
        [
            vanishes("The law of a ball tends to the tree measure.", "The distance", balls, STATISTICAL),
            vanishes("Two replicas become independent on an edge.", "The distance", overlaps, STATISTICAL),
            Check(
                f"Control: the tree measure of β = {_WRONG_BETA} fails the same test.",
                f"The distance is still {remaining:.2g} at n = {sizes[-1]:,}.",
                f"above {STATISTICAL.text} at the largest size",
                bool(remaining > STATISTICAL.at(sizes[-1])),
                in_paper=False,
            ),
        ],
    )


def _look(graph: Graph, setting: Setting) -> tuple[ising.Neighbourhoods, list[float]]:
    """The patterns, and three distances: theirs from the right and the wrong tree, and the overlap's."""
    samples = ising.sample(graph, _BETA, dynamics="kawasaki", eta=_ETA, order="sequential", **setting.effort)
    right, wrong = (ising.neighbourhoods(graph, samples, beta, depth=_DEPTH) for beta in (_BETA, _WRONG_BETA))
    return right, [
        right.upper.value,
        wrong.upper.value,
        ising.edge_overlap(graph, samples, _BETA).distance.value,
    ]
