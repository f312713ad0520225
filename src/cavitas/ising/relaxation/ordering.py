"""`ising.phase_ordering`: Glauber dynamics from a uniform start, and from all plus (Theorem 1.7)."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError
from cavitas.estimate import Estimate, standard_error
from cavitas.graphs.graph import Graph, GraphLike
from cavitas.ising.bethe.api import belief_propagation
from cavitas.ising.relaxation.projected.escape import log_escape_sweeps
from cavitas.ising.requests import checked_model
from cavitas.ising.sampling.api import sample
from cavitas.ising.sampling.result import Samples
from cavitas.ising.theory.tree import tree_for

_GROUPS, _SMALL = 8, 1000
_SHARE_OF_PHASE, _WEAKEST_PHASE = 0.9, 0.02
_ENOUGH = 0.6  # so many arrivals fix the median, also without any one group
_WORK, _SWEEP_WORK = 5e7, 500  # by default; a sweep costs that, plus 4 for a vertex and 2 for an edge
_ORDERING_SWEEPS, _LEAST_SWEEPS = 1000, 16
_CHUNK_RECORDS = 2**21


@dataclass(frozen=True, eq=False, repr=False)
class Passage(Displayed):
    """The first whole sweep after which a replica is in the phase that it heads for.

    Attributes:
        median: Over replicas, in sweeps. None if too few arrived to tell.
        sweeps: How long the replicas ran. That ends once 60% have arrived.
        times: For each replica; infinite if it had not arrived by then.
    """

    _displayed = "median", "sweeps", "arrived"

    median: Estimate[float] | None
    sweeps: int
    times: NDArray[np.float64]

    @property
    def arrived(self) -> float:
        """The share of the replicas."""
        return float(np.isfinite(self.times).mean())

    def __repr__(self) -> str:
        known = f"median {self.median} sweeps"
        return (
            f"<Passage: {known if self.median else f'{self.arrived:.0%} arrived in {self.sweeps:,} sweeps'}>"
        )


@dataclass(frozen=True, eq=False)
class PhaseOrdering(Displayed):
    """Two times of the paper's Glauber chain on one graph.

    Attributes:
        threshold: A state is in a phase if |eta| is at least this.
        ordering: From uniformly random spins into either phase.
        escape: From all plus into the minus phase.
        log_predicted_escape: For a regular graph with two phases, the log of the median sweeps that the
            tree measures predict. It grows like n I(0), and is off by a term of order 1. Otherwise None.
    """

    n: int
    threshold: float
    ordering: Passage
    escape: Passage
    log_predicted_escape: float | None


def phase_ordering(
    graph: GraphLike,
    beta: float,
    *,
    threshold: float | None = None,
    replicas: int = 512,
    sweeps: int | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
) -> PhaseOrdering:
    """The time that Glauber dynamics takes to pick a phase, beside the time that it takes to leave one.

    Args:
        graph: A Graph, a NetworkX graph or a SciPy sparse matrix.
        beta: The inverse temperature.
        threshold: The |eta| at which a phase begins. By default 0.9 times the magnetization that belief
            propagation predicts, which is eta* on a regular graph.
        replicas: For each start, in 8 or more independent groups; at least 32.
        sweeps: The longest wait for either passage. By default, a few seconds' worth, or more if ordering
            needs up to 1,000.
        rng: A seed or a NumPy generator.
        threads: By default, as many as this process has cores. The result does not depend on it.
    """
    graph, beta = checked_model(graph, beta)
    replicas, generator = checks.integer("replicas", replicas, 4 * _GROUPS), checks.generator(rng)
    sweeps = None if sweeps is None else checks.integer("sweeps", sweeps, 1, 10**12)
    tree = tree_for(graph, beta)
    if threshold is not None:
        threshold = checks.positive("threshold", checks.finite("threshold", threshold, 1))
    else:
        phase = tree.eta_star if tree else belief_propagation(graph, beta, start="plus").magnetizations.mean()
        if phase < _WEAKEST_PHASE:
            raise InputError(
                f"no magnetized phase is predicted at beta = {beta:g}; raise it, or give a threshold"
            )
        threshold = _SHARE_OF_PHASE * float(phase)

    patience = int(_WORK / (_SWEEP_WORK + 4 * graph.n + 2 * len(graph.edges)))
    passage = partial(_passage, graph, beta, threshold, replicas, generator, threads)
    ordering = passage("uniform", sweeps or max(patience, _ORDERING_SWEEPS))
    escape = passage("plus", sweeps or max(patience, ordering.sweeps))
    predicted = log_escape_sweeps(tree, graph.n, threshold) if tree and tree.eta_star else None
    return PhaseOrdering(graph.n, threshold, ordering, escape, predicted)


def _passage(
    graph: Graph,
    beta: float,
    threshold: float,
    replicas: int,
    rng: np.random.Generator,
    threads: int | None,
    start: str,
    limit: int,
) -> Passage:
    state: str | Samples = start
    # The sites that a group shares matter most in short runs on small graphs, where more groups are cheap.
    groups = _GROUPS * (4 if start == "uniform" and graph.n <= _SMALL else 1)
    times, done = np.full(replicas, np.inf), 0
    while done < limit and np.isfinite(times).mean() < _ENOUGH:
        more = min(limit - done, max(_LEAST_SWEEPS, min(done // 4, _CHUNK_RECORDS // replicas)))
        state = sample(
            graph,
            beta,
            replicas=replicas,
            sweeps=more,
            every=1,
            groups=groups,
            start=state,
            rng=rng,
            threads=threads,
        )
        eta = state.traces["magnetization"]
        inside = (-eta if start == "plus" else np.abs(eta)) >= threshold - 1e-12
        times = np.minimum(times, np.where(inside.any(axis=1), state.times[inside.argmax(axis=1)], np.inf))
        done += more
    assert isinstance(state, Samples)
    # The jackknife: leave out each of 8 sets of whole groups in turn.
    sets = state.groups * _GROUPS // (state.groups.max() + 1)
    medians = np.array([_median(times[sets != left_out]) for left_out in range(_GROUPS)])
    if not np.isfinite(medians).all():
        return Passage(None, done, times)
    return Passage(
        Estimate(_median(times), float((_GROUPS - 1) * standard_error(medians)), "sampled"), done, times
    )


def _median(times: NDArray[np.float64]) -> float:
    """With the arrivals of each sweep spread evenly over it."""
    middle = np.sort(times)[(len(times) - 1) // 2]
    if middle == math.inf:
        return math.inf
    return float(middle - 1 + (len(times) / 2 - np.sum(times < middle)) / np.sum(times == middle))
