"""Extended belief propagation on a tree of spheres, equations (19) to (34), solved without any ansatz.

A message tells where the sphere at the root of a branch and all those behind it are. The constraints see
only the set of these centres, so a message is a law on such sets, each a mask of 64 bits.
"""

import math
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError, TooLarge
from cavitas.graphs.graph import Graph, GraphLike, as_graph
from cavitas.hamming.geometry import Space

MAX_LENGTH = 6
_MAX_PAIRS, _PAIRS_AT_ONCE = 2e9, 1 << 24
_MAX_SETS = 5_000_000
_MAX_SPHERES = 64


@dataclass(frozen=True, eq=False)
class ExtendedSolution(Displayed):
    """The unique fixed point.

    Attributes:
        entropy: The node terms less the edge terms, equation (24). It equals ln Z.
        node_terms: Delta S_i for each sphere, equation (25); -inf, like the entropy, if they do not fit.
        edge_terms: Delta S_ij for each edge of the tree, equation (26).
    """

    entropy: float
    node_terms: NDArray[np.float64]
    edge_terms: NDArray[np.float64]


class _Law(NamedTuple):
    centres: NDArray[Any]
    covered: NDArray[Any]  # the union of their balls: the paper's internal message h
    weights: NDArray[Any]

    @property
    def log_total(self) -> float:
        return math.log(self.weights.sum()) if self.weights.size else -math.inf


def _join(first: _Law, second: _Law) -> _Law:
    """The weight of each union of two sets that do not clash."""
    if len(first.centres) * len(second.centres) > _MAX_PAIRS:
        raise TooLarge("the exact messages of this tree are too large; use fewer spheres or a chain")
    joined = _Law(*(column[:0] for column in first))
    step = max(1, _PAIRS_AT_ONCE // max(1, len(second.centres)))
    for start in range(0, len(first.centres), step):
        i, j = np.nonzero(first.covered[start : start + step, None] & second.centres == 0)
        i += start
        unions = np.append(joined.centres, first.centres[i] | second.centres[j])
        centres, representative, position = np.unique(unions, return_index=True, return_inverse=True)
        if len(centres) > _MAX_SETS:
            raise TooLarge("the exact messages of this tree are too large; use fewer spheres")
        covered = np.append(joined.covered, first.covered[i] | second.covered[j])[representative]
        weights = np.bincount(position, np.append(joined.weights, first.weights[i] * second.weights[j]))
        joined = _Law(centres, covered, weights)
    return joined


def extended_bp(length: int, distance: int, tree: GraphLike) -> ExtendedSolution:
    """Solve the extended BP equations on any tree, with one sphere at each of its vertices."""
    space, tree = Space(length, distance), as_graph(tree)
    if space.length > MAX_LENGTH or tree.n > _MAX_SPHERES:
        raise TooLarge(f"exact messages are kept up to length {MAX_LENGTH} and {_MAX_SPHERES} spheres")
    neighbours = _neighbours_in_tree(tree)
    points = np.arange(space.points, dtype=np.uint64)
    balls = (np.bitwise_count(points[:, None] ^ points) <= space.radius) @ (1 << points)
    anywhere = _Law(1 << points, balls, np.ones(space.points))

    def gather(sphere: int, left_out: int | None) -> _Law:
        incoming = (message(other, sphere) for other in neighbours[sphere] if other != left_out)
        return reduce(_join, incoming, anywhere)

    @cache
    def message(source: int, target: int) -> _Law:
        law = gather(source, target)
        return law._replace(weights=law.weights / (law.weights.sum() or 1))

    nodes = np.array([gather(sphere, None).log_total for sphere in range(tree.n)])
    edges = np.array([_join(message(u, v), message(v, u)).log_total for u, v in tree.edges.tolist()])
    return ExtendedSolution(
        float(nodes.sum() - edges.sum()) if np.isfinite(nodes).all() else -math.inf, nodes, edges
    )


def chain_bp(length: int, distance: int, spheres: int) -> ExtendedSolution:
    """The same on a chain, equations (27) to (34)."""
    spheres = checks.integer("the number of spheres", spheres, 1, _MAX_SPHERES)
    return extended_bp(length, distance, Graph(spheres, [(i - 1, i) for i in range(1, spheres)]))


def _neighbours_in_tree(tree: Graph) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in range(tree.n)]
    component = list(range(tree.n))
    for u, v in tree.edges.tolist():
        neighbours[u].append(v)
        neighbours[v].append(u)
        component = [component[u] if label == component[v] else label for label in component]
    if len(tree.edges) != tree.n - 1 or len(set(component)) > 1:
        raise InputError("the interaction graph must be a tree: connected, with no cycle")
    return neighbours
