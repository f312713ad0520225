"""Hard spheres: geometry, exact and sampled counts, and the predicted entropies."""

from dataclasses import astuple
from functools import partial

import numpy as np
from scipy.special import gammaln

from benchmarks.baselines import geometry
from benchmarks.baselines import spheres as plain
from benchmarks.everything.case import Case, close, equal, given
from benchmarks.peers.cliques import igraph_counts
from benchmarks.timing import Timed, once
from cavitas import hamming

_TOL, _POPULATIONS, _MEMBERS = 0.005, 16, 300


def _fractions(large):
    return {"one delta": (0.23,), f"{large:,} deltas": lambda: (np.linspace(0.01, 0.49, large),)}


def _space(length, distance):
    space = hamming.Space(length, distance)
    return space.pair_overlaps, space.spectrum


def _rates(delta):
    rates = hamming.asymptotic_rates(delta)
    return rates.gilbert_varshamov, rates.hamming, rates.elias, rates.mrrw_first, rates.mrrw_second


def _population(length, distance, spheres):
    """The time is scaled to our error."""
    run = partial(plain.numpy_population, length, distance, spheres, _MEMBERS)
    seconds, logs = once(lambda: np.array([run(seed)[-1] for seed in range(_POPULATIONS)]))
    return Timed(seconds / _POPULATIONS * logs.var(ddof=1) / _TOL**2, logs.mean())


def _from_tables(curve):
    return lambda length, distance, spheres: curve(length, plain.room_tables(length, distance), spheres)


def _compared(length, distance):
    curves = hamming.compare_entropies(length, distance, 5).curves
    return [curves[method].value[3:6] for method in ("exact", "bethe", "chain", "loop")]


def _plain_comparison(length, distance):
    tables, sizes = plain.room_tables(length, distance), np.arange(3, 6)
    return [
        np.log(igraph_counts(length, distance)[3:6]) + gammaln(sizes + 1),
        plain.bethe_entropy(length, distance, sizes),
        plain.chain_curve(length, tables, 5),
        plain.loop_curve(length, tables, 5)[3:],
    ]


_SPACE, _FILLED = "({}, {})", "({}, {}), {:,} spheres"
_LONG, _TABULATED = given(_SPACE, (27, 9), (700, 190)), given(_FILLED, (13, 5, 15), (46, 13, 2000))

CASES = [
    Case(
        "hamming.Space",
        _space,
        {"Python": lambda *space: (geometry.pair_overlaps(*space), geometry.spectrum(*space))},
        _LONG,
        equal,
    ),
    Case("hamming.ball_exponent", hamming.ball_exponent, {"SciPy": geometry.ball_rate}, _fractions(300_000)),
    Case(
        "hamming.omega_exponent",
        lambda delta: hamming.omega_exponent(0.3, 0.305, delta),
        {"SciPy": partial(geometry.omega_rate, 0.3, 0.305)},
        _fractions(300_000),
    ),
    Case(
        "hamming.overlap_exponent",
        hamming.overlap_exponent,
        {"SciPy": geometry.overlap_rate},
        _fractions(300_000),
    ),
    Case(
        "hamming.asymptotic_rates", _rates, {"SciPy": geometry.code_rates}, _fractions(7000), close(0, 1e-4)
    ),
    Case(
        "hamming.clusters",
        lambda *space: hamming.clusters(*space).packings(4),
        {"Python": lambda length, distance: plain.packings(length, plain.room_tables(length, distance))[4]},
        given(_SPACE, (13, 5), (46, 13)),
        equal,
    ),
    Case("hamming.kirkwood_threshold", hamming.kirkwood_threshold, {"Python": plain.kirkwood}, _LONG),
    Case(
        "hamming.max_size_estimates",
        lambda *space: astuple(hamming.max_size_estimates(*space)),
        {"SciPy": plain.landmarks},
        _LONG,
    ),
    Case(
        "hamming.loop_range",
        lambda length, distance, order: hamming.loop_range(length, distance, order=order),
        {"Python": plain.loop_range},
        given("({}, {}), order {}", (13, 5, 4), (700, 190, 3)),
    ),
    Case(
        "hamming.NaiveChain",
        lambda length, distance, spheres: hamming.NaiveChain(length, distance).entropy(spheres),
        {"Python": lambda *given: _from_tables(plain.chain_curve)(*given)[-1]},
        _TABULATED,
    ),
    Case(
        "hamming.count_codes",
        hamming.count_codes,
        {"igraph": igraph_counts},
        given(_SPACE, (8, 5), (9, 5)),
        equal,
    ),
    Case(
        "hamming.entropy: bethe",
        lambda *given: hamming.entropy(*given, method="bethe").value,
        {"Python": plain.bethe_entropy},
        given(_FILLED, (27, 9, 40), (700, 190, 10**9)),
    ),
    Case(
        "hamming.entropy: sampled",
        lambda *given: hamming.entropy(*given, method="sampled", tol=_TOL, rng=1).value,
        {"NumPy": _population},
        given(_FILLED, (9, 3, 18), (11, 4, 17)),
        close(0, 0.15),
    ),
    Case(
        "hamming.entropy_curve: loop",
        lambda *given: hamming.entropy_curve(*given, method="loop").value,
        {"Python": _from_tables(plain.loop_curve)},
        _TABULATED,
    ),
    Case(
        "hamming.compare_entropies",
        _compared,
        {"igraph, Python": _plain_comparison},
        given(_SPACE, (5, 2), (9, 5)),
    ),
]
