"""A uniform pairing of edge ends among those with a given number of bichromatic edges."""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import NotConverged
from cavitas.graphs.pairing import is_defect_among_last, take_free_end
from cavitas.jit import inline, kernel
from cavitas.lanes.scalar import random_below
from cavitas.parallel import finish

_STEP = 2_000_000  # edges drawn in one call, unless one graph has more
_MAX_DRAWN = 2 * 10**9  # edges, in search of a simple graph


def draw_edges(
    is_plus: NDArray[np.bool_],
    degree: int,
    cuts: NDArray[np.int64],
    law: NDArray[np.float64],
    simple: bool,
    rng: np.random.Generator,
) -> NDArray[np.int32]:
    """Rows (u, v) with u <= v, by ascending u, so that their order does not give the spins away.

    Each attempt at a simple graph draws a new cut; keeping the old one would change the law.
    """
    members = np.concatenate([np.flatnonzero(~is_plus), np.flatnonzero(is_plus)]).astype(np.int32)
    edges = np.empty((len(is_plus) * degree // 2, 2), np.int32)
    free = np.empty(len(edges) // 32 + 1, np.int64)
    attempts = 1 + simple * min(1000, _STEP // len(edges))
    minus = int(np.count_nonzero(~is_plus))
    limit = min(_MAX_DRAWN, 10**5 * len(edges) * degree)

    def draw() -> Generator[float, None, NDArray[np.int32]]:
        drawn = 0
        while drawn < limit:
            yield 0.0
            tried = rng.choice(cuts, attempts, p=law)
            wasted = _attempt(edges, free, is_plus, minus, degree, tried, simple, rng)
            if wasted < 0:
                _rename(edges.ravel(), members)
                return edges
            drawn += wasted + attempts * len(edges) // 32
        raise NotConverged("simple graphs are too rare in this planted model; take the multigraph instead")

    return finish("planting a graph", draw())


@kernel
def _rename(vertices: NDArray[np.int32], names: NDArray[np.int32]) -> None:
    for index in range(len(vertices)):
        vertices[index] = names[np.uint32(vertices[index])]


@kernel
def _attempt(
    edges: NDArray[np.int32],
    free: NDArray[np.int64],
    is_plus: NDArray[np.bool_],
    minus: int,
    degree: int,
    cuts: NDArray[np.int64],
    simple: bool,
    rng: np.random.Generator,
) -> int:
    """One attempt for each cut. Returns -1 at the first success, or else the number of edges drawn."""
    wasted = 0
    for cut in cuts:
        count = _pair(edges, free, is_plus, minus, degree, cut, simple, rng)
        if count == len(edges):
            return -1
        wasted += count + 1
    return wasted


@inline
def _pair(
    edges: NDArray[np.int32],
    free: NDArray[np.int64],
    is_plus: NDArray[np.bool_],
    minus: int,
    degree: int,
    cut: int,
    simple: bool,
    rng: np.random.Generator,
) -> int:
    """Join each free end in turn to a uniform later one. With `simple`, stop at the first defect.

    Vertices and their ends are numbered minus first and plus last; `free` has a bit for each end.
    An end crosses over with probability (crossings left) / (free ends on its side).
    """
    for index in range(len(free)):
        free[index] = -1
    border, ends, count = minus * degree, 2 * len(edges), 0
    next_minus, next_plus, free_plus = 0, border, ends - border
    for vertex in range(len(is_plus)):
        plus = int(is_plus[vertex])
        u = int(np.uint32(next_plus if plus else next_minus) // np.uint32(degree))
        for _ in range(degree):
            end = next_plus if plus else next_minus
            next_plus += plus
            next_minus += 1 - plus
            if not free[end >> 6] >> (end & 63) & 1:
                continue
            crosses = int(random_below(rng, free_plus if plus else ends - 2 * count - free_plus) < cut)
            to_plus = plus ^ crosses
            mate = take_free_end(free, next_plus if to_plus else next_minus, ends if to_plus else border, rng)
            v = int(np.uint32(mate) // np.uint32(degree))
            if simple and is_defect_among_last(edges, count, degree, u, v):
                return count
            edges[count, 0], edges[count, 1] = u, v
            count += 1
            cut -= crosses
            free_plus -= plus + to_plus
    return count
