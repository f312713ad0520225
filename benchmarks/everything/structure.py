"""The planted model, local structure and reconstruction."""

from itertools import islice

from benchmarks.baselines import structure as plain
from benchmarks.everything.case import Case, close, given
from benchmarks.everything.inputs import generator, regular, spins
from cavitas import ising

_BETA, _ETA, _RNG = 0.43, 0.36, generator()
_GRAPHS, _ENOUGH_SWEEPS = 4, 40


def _planted(n, degree):
    graph, sides = ising.planted(n, degree, _BETA, _ETA, rng=_RNG)
    return graph.edges, sides


def _same_cut(*results):
    shares = [(sides[edges[:, 0]] != sides[edges[:, 1]]).mean() for edges, sides in results]
    return close(0, 3 / len(results[0][0]) ** 0.5)(*shares)


def _same_means(first, second):
    """Of the product of the first and the last spin of each broadcast."""
    means = [(each[:, 0] * each[:, -1]).mean() for each in (first, second)]
    return first.shape == second.shape and close(0, 6 / len(first) ** 0.5)(*means)


def _nishimori(n, degree):
    shares = ising.nishimori(n, degree, _BETA, _ETA, graphs=_GRAPHS, rng=1).monochromatic
    return shares.planted.value, shares.sampled.value


def _threshold(degree, eta):
    result = ising.reconstruction_threshold(degree, eta, rng=1)
    return (result.lower[0] + result.upper[0]) / 2


_SIZES = given("n = {:,}, degree {}", (150, 5), (400_000, 7))
_SAMPLES = {
    "5-regular, n = 150, 20 replicas": lambda: (regular(150, 5), spins(20, 150)),
    "7-regular, n = 40,000, 300 replicas": lambda: (regular(40_000, 7), spins(300, 40_000)),
}

CASES = [
    Case(
        "ising.planted",
        _planted,
        {"NumPy": lambda n, degree: plain.planted(n, degree, _BETA, _ETA, _RNG)},
        _SIZES,
        _same_cut,
    ),
    Case(
        "ising.planted_cut",
        lambda n, degree: ising.planted_cut(n, degree, _BETA, k=n // 3).probability,
        {"SciPy": lambda n, degree: plain.cut_law(n, degree, _BETA, n // 3)[1]},
        _SIZES,
    ),
    Case(
        "ising.nishimori",
        _nishimori,
        {"Numba, scalar": lambda n, degree: plain.nishimori(n, degree, _BETA, _ETA, _GRAPHS, _ENOUGH_SWEEPS)},
        given("4 graphs, n = {:,}, degree {}", (150, 5), (2500, 4)),
        close(0, 0.06),
    ),
    Case(
        "ising.broadcast",
        lambda degree, depth, count: ising.broadcast(degree, _BETA, _ETA, depth, replicas=count, rng=_RNG)[1],
        {"NumPy": lambda degree, depth, count: plain.broadcast(degree, _BETA, _ETA, depth, count)},
        given("degree {}, depth {}, {:,} replicas", (4, 3, 50), (5, 6, 3000)),
        _same_means,
    ),
    Case(
        "ising.neighbourhoods",
        lambda graph, states: ising.neighbourhoods(graph, states, _BETA, eta=_ETA).upper.value,
        {"NumPy": lambda graph, states: plain.stars(graph, states, _BETA, _ETA)},
        _SAMPLES,
        close(0, 1e-3),
    ),
    Case(
        "ising.edge_overlap",
        lambda graph, states: ising.edge_overlap(graph, states).matrix.value[0, 0],
        {"NumPy": plain.overlap},
        _SAMPLES,
    ),
    Case(
        "ising.reconstruction",
        lambda degree, beta, depth: ising.reconstruction(
            degree, beta, _ETA, depth=depth, rng=1
        ).distance.value[1:],
        {"NumPy": lambda degree, beta, depth: list(islice(plain.reconstruction(degree, beta, _ETA), depth))},
        given("degree {}, beta {}, depth {}", (4, 1.1, 5), (7, 1.1, 40)),
        close(0, 0.02),
    ),
    Case(
        "ising.reconstruction_threshold",
        _threshold,
        {"NumPy": plain.reconstruction_threshold},
        given("degree {}, eta {}", (4, 0.25), (5, 0.75)),
        close(0.05),
    ),
]
