"""Markov chains: sampling, and how fast they mix."""

from functools import partial

from benchmarks.baselines import mixing
from benchmarks.baselines.arrays import monochromatic, neighbour_table
from benchmarks.baselines.kawasaki import kawasaki_states
from benchmarks.everything.case import Case, close
from benchmarks.everything.inputs import (
    communities,
    generator,
    honeycomb,
    regular,
    scale_free,
    triangular,
    uniform_weights,
)
from benchmarks.peers import samplers
from benchmarks.timing import Timed, once, typical
from cavitas import ising

_PEER_UPDATES = 10_000_000  # a peer runs as many replicas as these allow, and its time is scaled to the rest
_ENOUGH_SWEEPS = 60  # what the peers are told that equilibrium needs


def _sampled(graph, beta, replicas, sweeps, **options):
    seconds, samples = once(
        lambda: ising.sample(graph, beta, replicas=replicas, sweeps=sweeps, rng=1, **options)
    )
    return Timed(seconds, monochromatic(graph, samples.spins[:32]))


def _peer(set_up):
    """`set_up` takes a graph, beta and the most chains, and is free."""

    def peer(graph, beta, replicas, sweeps):
        sweeps = sweeps or _ENOUGH_SWEEPS
        run = set_up(graph, beta, min(replicas, max(1, _PEER_UPDATES // (graph.n * sweeps))))
        seconds, spins = typical(lambda: run(sweeps))
        return Timed(seconds * replicas / len(spins), monochromatic(graph, spins[:32]))

    return peer


def _scalar_kawasaki(graph, beta, replicas, sweeps, k):
    table = neighbour_table(graph)
    peer = _peer(lambda *given: lambda length: kawasaki_states(table, beta, k, given[2], length, generator()))
    return peer(graph, beta, replicas, sweeps)


_SEQUENTIAL = {
    "dwave": _peer(lambda graph, beta, chains: samplers.dwave(graph, beta, chains=chains)),
    "openjij": _peer(lambda graph, beta, _: samplers.openjij(graph, beta)),
}
_THRML = {"thrml": _peer(lambda graph, beta, chains: samplers.thrml(graph, beta, (min(chains, 32),))[0])}
_SAME_ENERGY = close(0, 0.12)  # a peer may have just one sample of a small graph


def _gaps(graph, beta):
    return list(ising.mixing(graph, beta, dynamics=["glauber", "kawasaki"], curves=False).gaps.values())


def _ordering(graph, beta, threshold):
    """The escape from a phase, which the baseline leaves out, gets as long as the ordering."""
    return ising.phase_ordering(graph, beta, threshold=threshold, sweeps=40, rng=1).ordering.median.value


_ENUMERABLE = {
    "scale-free, n = 8, beta 0.65": lambda: (scale_free(8, 2), 0.65),
    "5-regular, n = 18, beta 0.65": lambda: (regular(18, 5), 0.65),
}

CASES = [
    Case(
        "ising.sample: replicas",
        partial(_sampled, order="sequential"),
        _SEQUENTIAL | _THRML,
        {
            "honeycomb, n = 96, 100 x 300 sweeps": lambda: (honeycomb(6, 8), 0.9, 100, 300),
            "scale-free, n = 8,000, 700 x 150 sweeps": lambda: (scale_free(8000, 4), 0.07, 700, 150),
        },
        _SAME_ENERGY,
    ),
    Case(
        "ising.sample: one chain",
        partial(_sampled, order="sequential"),
        _SEQUENTIAL,
        {
            "honeycomb, n = 96, 300 sweeps": lambda: (honeycomb(6, 8), 0.9, 1, 300),
            "weighted scale-free, n = 30,000, 300 sweeps": lambda: (
                uniform_weights(scale_free(30_000, 4)),
                *(0.35, 1, 300),
            ),
        },
        _SAME_ENERGY,
    ),
    Case(
        "ising.sample: equilibrium",
        _sampled,
        _SEQUENTIAL,
        {
            "honeycomb, n = 96, 512 samples": lambda: (honeycomb(6, 8), 0.9, 512, None),
            "weighted communities, n = 2,400, 512 samples": lambda: (
                uniform_weights(communities(6, 400)),
                *(0.5, 512, None),
            ),
        },
        _SAME_ENERGY,
    ),
    Case(
        "ising.sample: kawasaki",
        lambda *given: _sampled(*given[:4], dynamics="kawasaki", k=given[4]),
        {"Numba, scalar": _scalar_kawasaki},
        {
            "n = 150, k = 55, 100 x 300 sweeps": lambda: (regular(150, 5), 0.37, 100, 300, 55),
            "n = 2,520, k = 60, 300 x 50 sweeps": lambda: (triangular(60, 42), 0.27, 300, 50, 60),
            "n = 2,520, k = 900, 700 x 150 sweeps": lambda: (triangular(60, 42), 0.27, 700, 150, 900),
        },
        close(0, 0.02),
    ),
    Case(
        "ising.spectral_gap",
        ising.spectral_gap,
        {"SciPy": partial(mixing.plain_gap, dynamics="glauber")},
        _ENUMERABLE,
    ),
    Case(
        "ising.mixing",
        _gaps,
        {"SciPy": lambda *model: [mixing.plain_gap(*model, chain) for chain in ("glauber", "kawasaki")]},
        _ENUMERABLE,
    ),
    Case(
        "ising.total_variation",
        lambda graph, beta: ising.total_variation(graph, beta, start="plus", sweeps=8).distance[-1],
        {"SciPy": lambda graph, beta: mixing.plain_distance(graph, beta, 8 * graph.n)},
        {
            "scale-free, n = 8, beta 0.65, 8 sweeps": lambda: (scale_free(8, 2), 0.65),
            "scale-free, n = 16, beta 0.35, 8 sweeps": lambda: (scale_free(16, 3), 0.35),
        },
    ),
    Case(
        "ising.projection_chain",
        lambda tree, n: ising.projection_chain(tree, n).gap,
        {"SciPy": mixing.plain_projection_gap},
        {f"degree 7, beta 0.41, n = {n:,}": (ising.RegularTree(7, 0.41), n) for n in (150, 300_000)},
        close(1e-6),
    ),
    Case(
        "ising.phase_ordering",
        _ordering,
        {"NumPy": mixing.plain_ordering},
        {
            "5-regular, n = 70, beta 0.9": lambda: (regular(70, 5), 0.9, 0.8),
            "7-regular, n = 1,300, beta 0.6": lambda: (regular(1300, 7), 0.6, 0.8),
        },
        close(0.15, 1),
    ),
]
