"""`ising.nishimori`: is the planted state just one more sample of its graph's Ising model?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError
from cavitas.estimate import Estimate, standard_error
from cavitas.graphs.graph import Graph
from cavitas.ising.magnetization import eta_of
from cavitas.ising.planting.api import checked_planting, planted
from cavitas.ising.requests import check_model_size
from cavitas.ising.sampling.request import Space

_REPLICAS = 64
_RELABELLINGS = 20_000


@dataclass(frozen=True)
class Agreement(Displayed):
    """A mean over graphs, for the planted state and for the samples. The identity makes `difference` 0."""

    planted: Estimate[float]
    sampled: Estimate[float]
    difference: Estimate[float]
    p_value: float


@dataclass(frozen=True, eq=False)
class Nishimori(Displayed):
    """Two statistics that the planted state must share with samples.

    Attributes:
        monochromatic: A state's share of monochromatic edges.
        overlap: The mean of (q - eta^2)^2, over its overlaps q with the other states.
        p_value: Of the identity, from both statistics. It is valid for any number of graphs.
    """

    k: int
    graphs: int
    monochromatic: Agreement
    overlap: Agreement
    p_value: float


def nishimori(
    n: int,
    degree: int,
    beta: float,
    eta: float | None = None,
    *,
    k: int | None = None,
    graphs: int = 16,
    sampled_beta: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> Nishimori:
    """Tests the Nishimori identity on planted graphs, with Kawasaki chains that never see the planted spins.

    The first arguments are those of `planted`.

    Args:
        graphs: How many to plant.
        sampled_beta: That of the chains; by default `beta`. Any other breaks the identity.
        seconds: A limit on the sampling of each graph, in place of the default limit on work.

    Raises:
        NotConverged: The chains did not reach equilibrium on some graph.
    """
    n, degree, beta, k = checked_planting(n, degree, beta, eta, k)
    check_model_size(n)
    if k in (0, n):
        raise InputError(f"with k = {k} there is only one state, and nothing to test")
    graphs, generator = checks.integer("graphs", graphs, 2, 100_000), checks.generator(rng)
    sampled_beta = beta if sampled_beta is None else checks.finite("sampled_beta", sampled_beta)
    threads = checks.thread_count(threads)
    seconds = None if seconds is None else checks.positive("seconds", seconds)

    # Imported here because SciPy, and Numba more so, would slow every start of the command line.
    from cavitas.ising.sampling.job import Job

    statistics = np.empty((2, graphs, 1 + _REPLICAS))
    for index in range(graphs):
        graph, spins = planted(n, degree, beta, k=k, rng=generator)
        samples = Job(
            graph=graph,
            beta=sampled_beta,
            name="kawasaki",
            sequential=True,  # which shares words at any k
            space=Space(k, k),
            replicas=_REPLICAS,
            rng=generator,
            threads=threads,
        ).equilibrium_spins(seconds)
        statistics[:, index] = _statistics(graph, np.vstack([spins, samples]), eta_of(n, k))
    shares, overlaps = (_agreement(values, generator) for values in statistics)
    return Nishimori(k, graphs, shares, overlaps, min(1.0, 2 * min(shares.p_value, overlaps.p_value)))


def _statistics(graph: Graph, states: NDArray[np.int8], eta: float) -> NDArray[np.float64]:
    tails, heads = graph.edges.T
    by_vertex, bits = states.T.copy(), np.packbits(states > 0, axis=1)
    shares = (by_vertex[tails] == by_vertex[heads]).sum(axis=0, dtype=np.uint32) / len(tails)
    overlaps = 1 - 2 / graph.n * np.array([np.bitwise_count(row ^ bits).sum(axis=1) for row in bits])
    np.fill_diagonal(overlaps, eta**2)
    return np.array([shares, ((overlaps - eta**2) ** 2).sum(axis=1) / (len(states) - 1)])


def _agreement(values: NDArray[np.float64], rng: np.random.Generator) -> Agreement:
    """For values[graph, state], the planted state first. By the identity, any could take its place."""
    centred = values - values.mean(axis=1, keepdims=True)
    relabelled = sum(rng.choice(row, _RELABELLINGS) for row in centred)
    as_far = np.count_nonzero(np.abs(relabelled) >= abs(centred[:, 0].sum()) * (1 - 1e-9) - 1e-14)
    own, others = values[:, 0], values[:, 1:].mean(axis=1)
    return Agreement(_mean(own), _mean(others), _mean(own - others), float(as_far + 1) / (_RELABELLINGS + 1))


def _mean(values: NDArray[np.float64]) -> Estimate[float]:
    return Estimate(float(values.mean()), float(standard_error(values)), "sampled")
