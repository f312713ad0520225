"""`ising.neighbourhoods` and `ising.edge_overlap`: samples on a graph beside the tree measure."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError
from cavitas.estimate import Estimate
from cavitas.graphs.graph import GraphLike, as_graph
from cavitas.ising.local.broadcasting import MAX_DEPTH, ball_size
from cavitas.ising.local.samples import average, measure_eta, tree_of
from cavitas.ising.requests import checked_spins
from cavitas.parallel import Task, finish, run_tasks

_BATCHES = 32


@dataclass(frozen=True, eq=False, repr=False)
class Neighbourhoods(Displayed):
    """The spin patterns on balls of a radius `depth`, beside the tree measure of magnetization `eta`.

    Sampling noise inflates a total-variation distance, and the more so the more patterns there are. So the
    distance of the law behind the samples is bracketed, and the two ends meet as replicas are added.

    Attributes:
        upper: The distance of the observed frequencies. On average it is at least that of their law.
        lower: The excess frequency, in half of the replicas, of the patterns that the other half has in
            excess. On average it is at most that distance. None with fewer than 4 replicas.
        tree_like: The share of vertices whose ball is a tree. Only these are counted.
        observed: The frequency of each pattern that was seen, in descending order.
        predicted: Its probability on the tree.
    """

    depth: int
    eta: float
    upper: Estimate[float]
    lower: Estimate[float] | None
    tree_like: float
    observed: NDArray[np.float64]
    predicted: NDArray[np.float64]

    def __repr__(self) -> str:
        least = "" if self.lower is None else f"at least {self.lower} and "
        return f"<Neighbourhoods of depth {self.depth}: distance {least}at most {self.upper}>"


@dataclass(frozen=True, eq=False, repr=False)
class EdgeOverlap(Displayed):
    """Entry (i, j) is the share of edges of type i in one replica and j in another.

    The types are ++, +-, -+ and --, and each edge counts in both directions.

    Attributes:
        matrix: Its mean over the pairs of replicas.
        product: The law of an edge, times itself.
        distance: The mean over pairs of the Euclidean norm of their matrix less `product`. It falls like
            1 / sqrt(n) if the model is replica symmetric and all edges have the same law.
        spread: The mean distance between the matrices of two pairs, over sqrt(2). It falls like that
            under replica symmetry alone, on any graph. None with fewer than 4 replicas.
    """

    _displayed = "distance", "spread"

    matrix: Estimate[NDArray[np.float64]]
    product: NDArray[np.float64]
    distance: Estimate[float]
    spread: Estimate[float] | None

    def __repr__(self) -> str:
        return f"<EdgeOverlap at a distance of {self.distance} from the product law>"


def neighbourhoods(
    graph: GraphLike, spins: Any, beta: float, *, depth: int = 1, eta: float | None = None
) -> Neighbourhoods:
    """The total-variation distance between the pattern around a random vertex and the tree's (Theorem 1.6).

    Args:
        graph: A regular graph without weights.
        spins: One state, independent states in rows, or a result of `ising.sample` at equilibrium.
        beta: That of the tree measure.
        depth: The radius of the balls.
        eta: The magnetization of the tree measure; by default that which all the states have.
    """
    graph, depth = as_graph(graph), checks.integer("depth", depth, 1, MAX_DEPTH)
    tree, spins = tree_of(graph, beta), checked_spins("spins", graph, spins)
    if abs(eta := measure_eta(spins, eta)) == 1:
        raise InputError("eta must be strictly between -1 and 1")

    from cavitas.ising.local import patterns, stars  # loads Numba

    ends, ball = patterns.Ends.of(graph), ball_size(tree.degree, depth)
    counted = (
        finish("finding loops", patterns.tree_like(ends, ball)) if ball <= graph.n else np.zeros(1, bool)
    )
    if not counted.any():
        raise InputError(f"no vertex of this graph has a tree as its ball of depth {depth}")
    batches = np.array_split(spins, min(len(spins), _BATCHES))
    matrix = tree.broadcast_matrix(eta)
    if depth == 1 and tree.degree <= stars.MAX_DEGREE:
        task = stars.count_stars(ends, counted, batches, matrix)
    else:
        task = patterns.count_patterns(ends, counted, batches, depth, matrix)
    counts, is_minus, chances = finish("counting patterns", task)
    predicted, totals = chances * np.where(is_minus, 1 - eta, 1 + eta) / 2, counts.sum(axis=1)

    def excesses(choosing: slice, judging: slice) -> NDArray[np.float64]:
        common = counts[choosing].sum(axis=0) / totals[choosing].sum() > predicted
        return counts[judging].sum(axis=1, where=common) / totals[judging] - predicted[common].sum()

    observed, half = counts.sum(axis=0) / totals.sum(), len(batches) // 2
    upper = average(excesses(slice(None), slice(None)), float(np.maximum(observed - predicted, 0).sum()))
    lower = average(excesses(slice(half), slice(half, None))) if half >= 2 else None
    order = np.argsort(-observed, kind="stable")
    return Neighbourhoods(depth, eta, upper, lower, float(counted.mean()), observed[order], predicted[order])


def edge_overlap(
    graph: GraphLike, spins: Any, beta: float | None = None, *, eta: float | None = None
) -> EdgeOverlap:
    """The 4 by 4 edge overlap of replicas 0 and 1, 2 and 3 and so on, beside the product law.

    With `beta`, that is the product of two tree measures, and the arguments are those of `neighbourhoods`.
    Without it any graph will do, and it is the product of the replicas' own mean law of an edge.
    """
    graph = as_graph(graph)
    spins = checked_spins("spins", graph, spins)
    if len(spins) < 2 or not len(graph.edges):
        raise InputError("an edge overlap needs at least two replicas, and an edge")
    if beta is not None:
        eta = measure_eta(spins, eta)
        law = (tree_of(graph, beta).broadcast_matrix(eta) * [1 + eta, 1 - eta] / 2).ravel()
    elif eta is not None:
        raise InputError("eta names a tree measure, which also needs beta")

    from cavitas.ising.local.kernels import count_edge_types  # loads Numba

    counts = np.zeros((len(spins) // 2, 4, 16), np.int64)

    def count() -> Task:
        edges, types = graph.edges.astype(np.uint32), np.empty(graph.n, np.uint8)
        for pair, table in enumerate(counts):
            count_edge_types(edges, spins[2 * pair], spins[2 * pair + 1], types, table)
            yield pair / len(counts)

    run_tasks("counting edges", [count()], 1)
    one_way, reverse = counts.sum(axis=1).reshape(-1, 4, 4), [0, 2, 1, 3]
    matrices = (one_way + one_way[:, reverse][:, :, reverse]) / (2 * len(graph.edges))
    if beta is None:
        law = (matrices.sum(axis=1) + matrices.sum(axis=2)).mean(axis=0) / 2
    product = np.outer(law, law)
    distances = np.linalg.norm(matrices - product, axis=(1, 2))
    spreads = np.linalg.norm(matrices[1::2] - matrices[:-1:2], axis=(1, 2)) / np.sqrt(2)
    return EdgeOverlap(
        average(matrices), product, average(distances), average(spreads) if len(spreads) else None
    )
