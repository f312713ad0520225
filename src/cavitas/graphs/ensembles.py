"""Random graphs."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.errors import InputError
from cavitas.graphs.graph import Graph, check_size

# Rejection sampling may expect to draw this many edges: about half a second.
_REJECTION_EDGES = 5e7


def random_regular(n: int, degree: int, *, rng: checks.Seed = None) -> Graph:
    """A random simple graph in which every vertex has the given degree, from 0 to n - 1.

    It is exactly uniform if `is_exactly_uniform(n, degree)`, and otherwise asymptotically so: the few
    loops and repeated edges of a random pairing are removed by random switchings.
    """
    n, degree = _regular_size(n, degree)
    generator = checks.generator(rng)

    from cavitas.graphs import pairing  # loads Numba

    sparse = min(degree, n - 1 - degree)
    draw = pairing.by_rejection if is_exactly_uniform(n, degree) else pairing.by_switching
    edges = draw(n, sparse, generator)
    return Graph(n, edges if sparse == degree else _complement(n, edges))


def is_exactly_uniform(n: int, degree: int) -> bool:
    """Whether `random_regular` can afford to draw pairings until one is simple.

    That is so for every n up to degree 3, and for ever smaller n up to degree 7; and for the complements.
    """
    n, degree = _regular_size(n, degree)
    degree = min(degree, n - 1 - degree)
    if degree <= 3:
        return True
    # A pairing is simple with probability exp(-defects), and is dropped at its first defect.
    defects = (degree**2 - 1) / 4 + degree**3 / (12 * n)
    return defects + math.log(n * degree / 2 / defects) <= math.log(_REJECTION_EDGES)


def configuration_model(n: int, degree: ArrayLike, *, rng: checks.Seed = None) -> Graph:
    """A uniform pairing of edge ends, with its loops and parallel edges kept.

    `degree` is one number, or one for each vertex.
    """
    n = _vertex_count(n)
    degrees = checks.finite_array("degree", degree, 1e18)
    if degrees.shape not in ((), (n,)) or (degrees < 0).any() or (degrees % 1).any():
        raise InputError(f"degree must be a whole number from 0 up, or {n} such numbers")
    check_edge_ends(n, int(degrees.sum()) if degrees.ndim else n * int(degrees))
    ends = np.arange(n, dtype=np.int32).repeat(degrees.astype(np.int64))
    checks.generator(rng).shuffle(ends)
    first, second = ends[::2], ends[1::2]
    return Graph(n, np.column_stack([np.minimum(first, second), np.maximum(first, second)]))


def erdos_renyi(n: int, degree: float, *, rng: checks.Seed = None) -> Graph:
    """G(n, p) with the given mean degree: each pair is an edge with probability degree / (n - 1)."""
    n = _vertex_count(n)
    degree = checks.finite("degree", degree)
    if not 0 <= degree <= n - 1:
        raise InputError(f"the mean degree must be between 0 and {n - 1}, not {degree:g}")
    expected, pairs = n * degree / 2, n * (n - 1) // 2
    check_size(n, expected)
    generator = checks.generator(rng)
    if not degree or not expected / pairs:
        return Graph(n, [])
    # Number the pairs u < v as v (v - 1) / 2 + u. The gaps between edges are geometric.
    chosen = np.array([-1])
    while chosen[-1] < pairs:
        gaps = generator.geometric(expected / pairs, int(expected + 4 * math.sqrt(expected)) + 1)
        chosen = np.append(chosen, chosen[-1] + np.minimum(gaps, pairs + 1).cumsum())
    chosen = chosen[1 : np.searchsorted(chosen, pairs)]
    larger = np.sqrt(2.0 * chosen).astype(np.int64) + 1
    larger -= larger * (larger - 1) // 2 > chosen
    return Graph(n, np.column_stack([chosen - larger * (larger - 1) // 2, larger]))


# By the names that commands and studies use.
ENSEMBLES: dict[str, Callable[..., Graph]] = {
    "regular": random_regular,
    "configuration": configuration_model,
    "erdos-renyi": erdos_renyi,
}


def _vertex_count(n: int) -> int:
    n = checks.integer("the number of vertices", n, 1)
    check_size(n)
    return n


def _regular_size(n: int, degree: int) -> tuple[int, int]:
    n = _vertex_count(n)
    degree = checks.integer("the degree of a simple graph", degree, 0, n - 1)
    check_edge_ends(n, n * degree)
    return n, degree


def check_edge_ends(n: int, ends: int) -> None:
    check_size(n, ends // 2)
    if ends % 2:
        raise InputError(f"no graph has these degrees: their sum over {n} vertices is {ends}, which is odd")


def _complement(n: int, edges: NDArray[np.int32]) -> NDArray[np.int64]:
    absent = ~np.tri(n, dtype=bool)
    absent[edges[:, 0], edges[:, 1]] = False
    return np.argwhere(absent)
