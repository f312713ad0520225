"""Cuts by dwave-samplers and KaHIP. Each is set up first, and then run with a seed."""

from collections.abc import Callable

import numpy as np

import cavitas as cv
from benchmarks.baselines.arrays import adjacency
from benchmarks.peers.samplers import model_of


def dwave_max_cut(graph: cv.Graph) -> Callable[..., float]:
    """The best of some reads, with the default schedule."""
    from dwave.samplers import SimulatedAnnealingSampler

    model, sample = model_of(graph), SimulatedAnnealingSampler().sample

    def cut(seed: int, reads: int = 1, sweeps: int = 1000) -> float:
        energy = sample(model, num_reads=reads, num_sweeps=sweeps, seed=seed).first.energy
        return (graph.weights.sum() - energy) / 2

    return cut


def kahip_bisection(graph: cv.Graph) -> Callable[[int], float]:
    """KaHIP strong, at perfect balance. The weights must be whole."""
    import kahip

    lists = adjacency(graph)
    arguments = [[1] * graph.n, lists.indptr.tolist(), np.int64(lists.data).tolist(), lists.indices.tolist()]
    return lambda seed: kahip.kaffpa(*arguments, 2, 0.0, True, seed, kahip.STRONG)[0]
