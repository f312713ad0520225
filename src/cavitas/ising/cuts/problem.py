"""What every search solves: two sides for the vertices, with the least weight between them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from cavitas.graphs.graph import Graph
from cavitas.ising.adjacency import owners_of
from cavitas.ising.arrays import Indices

Sides: TypeAlias = NDArray[np.bool_]

_CACHED_VERTICES, _MISS_WORK = 50_000, 4.0
_ROUNDING = 2.0**-50
_UNITS_IN_LARGEST, _UNITS_IN_SMALLEST = 2**24, 2**8  # weight, at most
_WIDEST_RATIO = 2.0**40


class Lists(NamedTuple):
    """Adjacency lists, as kernels read them."""

    offsets: Indices
    neighbours: Indices
    weights: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Problem:
    """A maximum cut has negated weights. A bisection has `sizes`, and the sides' sums differ by at most 1."""

    n: int
    tails: Indices  # each edge once, with tail < head and a weight that is not 0
    heads: Indices
    weights: NDArray[np.float64]
    sizes: NDArray[np.float64] | None = None

    @classmethod
    def of(
        cls,
        n: int,
        tails: NDArray[np.integer],
        heads: NDArray[np.integer],
        weights: NDArray[np.float64],
        sizes: NDArray[np.float64] | None = None,
    ) -> "Problem":
        """From edges that may be loops or parallel."""
        ends = np.minimum(tails, heads).astype(np.int32), np.maximum(tails, heads).astype(np.int32)
        upper = scipy.sparse.csr_array((weights * (tails != heads), ends), shape=(n, n))
        upper.eliminate_zeros()
        return cls(n, owners_of(upper.indptr), upper.indices, upper.data, sizes)

    @cached_property
    def adjacency(self) -> scipy.sparse.csr_array:
        upper = self._upper(slice(None))
        return upper + upper.T

    @property
    def lists(self) -> Lists:
        return Lists(self.adjacency.indptr, self.adjacency.indices, self.adjacency.data)

    @property
    def entries(self) -> int:
        """The numbers that one pass through the graph reads."""
        return self.n + 2 * len(self.weights)

    @cached_property
    def scattered_entries(self) -> float:
        """The same, weighted for a walk along the edges, in which distant vertices are not in the cache."""
        sample = slice(None, None, len(self.weights) // 1000 + 1)
        is_distant = self.heads[sample] - self.tails[sample] > _CACHED_VERTICES
        return self.entries * (1 + _MISS_WORK * is_distant.sum() / max(len(is_distant), 1))

    def is_cut(self, sides: Sides) -> NDArray[np.bool_]:
        return sides.take(self.tails) != sides.take(self.heads)

    def cost(self, sides: Sides) -> float:
        return float((self.weights * self.is_cut(sides)).sum())

    def is_perfect(self, sides: Sides) -> bool:
        """Whether every negative edge is cut, and no other. Nothing can be better."""
        return bool((self.is_cut(sides) == (self.weights < 0)).all())

    def clusters(self, bonds: NDArray[np.bool_]) -> Indices:
        """A label for each vertex: its component, if only some edges join."""
        return connected_components(self._upper(bonds), directed=False)[1]

    def contracted(self, sides: Sides, clusters: Indices) -> "Problem":
        """Which clusters should change sides? Its answer `moved` stands for `sides ^ moved[clusters]`."""
        tails, heads = clusters.take(self.tails), clusters.take(self.heads)
        between = np.flatnonzero(tails != heads)
        is_cut = sides[self.tails[between]] != sides[self.heads[between]]
        weights = self.weights[between] * (1 - 2.0 * is_cut)
        signs = 1 - 2.0 * sides
        sizes = None if self.sizes is None else np.bincount(clusters, signs * self.sizes).astype(float)
        return Problem.of(int(clusters.max()) + 1, tails[between], heads[between], weights, sizes)

    def _upper(self, kept: NDArray[np.bool_] | slice) -> scipy.sparse.csr_array:
        offsets = np.zeros(self.n + 1, np.int32)
        np.cumsum(np.bincount(self.tails[kept], minlength=self.n), out=offsets[1:])
        return scipy.sparse.csr_array((self.weights[kept], self.heads[kept], offsets), shape=(self.n, self.n))


def problem_of(graph: Graph, sign: int, sizes: NDArray[np.float64] | None = None) -> Problem:
    tails, heads = graph.edges.T
    return Problem.of(graph.n, tails, heads, sign * without_scale(graph.weights * (tails != heads)), sizes)


def renumbered(labels: NDArray[np.integer]) -> Indices:
    """The same classes, with the labels 0, 1, 2, ..."""
    return (np.bincount(labels) > 0).cumsum(dtype=np.int32)[labels] - 1


def without_scale(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same numbers for all multiples of these: coprime integers if there are such, so ties are exact."""
    sizes = np.abs(weights[weights != 0])
    if not sizes.size or sizes.min() == sizes.max():
        return np.sign(weights)
    if sizes.max() < 2**53 and (sizes == np.rint(sizes)).all():
        return weights / np.gcd.reduce(sizes.astype(np.int64))
    fractions = weights / sizes.max()
    integers = _whole_multiples(fractions, _UNITS_IN_LARGEST)
    if integers is None and sizes.max() / _WIDEST_RATIO <= sizes.min():  # penalties beside small weights
        integers = _whole_multiples(weights / sizes.min(), _UNITS_IN_SMALLEST)
    return fractions if integers is None else integers


def _whole_multiples(ratios: NDArray[np.float64], most: int) -> NDArray[np.float64] | None:
    """The ratios times their least common denominator, if up to rounding they have one of at most `most`."""
    multiple = 1
    while True:
        scaled = ratios * multiple
        is_off = np.abs(scaled - np.rint(scaled)) > _ROUNDING * np.abs(scaled)
        if not is_off.any():
            return np.rint(scaled)
        denominator = Fraction(scaled[is_off.argmax()]).limit_denominator(most // multiple).denominator
        if denominator == 1:
            return None
        multiple *= denominator
