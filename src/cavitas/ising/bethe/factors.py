"""Cholesky's factorization of the matrix A of `stability`.

Vertices of low degree are eliminated one by one, which is cheap while the matrix stays sparse. LAPACK takes
the dense rest: a fifth of a random cubic graph, and half of one of degree 10.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dsymv, dsyr2, dtrsv
from scipy.linalg.lapack import dpotrf

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.network import Network
from cavitas.ising.bethe.stability import hessian_entries
from cavitas.jit import kernel

_DENSE = 1 / 6  # from this share of the remaining vertices as neighbours, LAPACK is faster
_LEAST_PIVOT = 0.01  # of its diagonal entry. A may be indefinite, so a smaller one could amplify rounding.


class Factors:
    def __init__(self, network: Network) -> None:
        n, self._network = network.n, network
        linked = np.zeros((n, n), np.bool_)
        linked[network.owners, network.neighbours] = True
        self._places = np.full(n, -1)
        self._sparse = _order(linked, network.degrees.astype(np.int64), np.empty(n, np.uint32), self._places)
        self._places[self._places < 0] = np.arange(self._sparse, n)

    def log_det(self, coefficients: Floats) -> float | None:
        """None unless A is positive definite."""
        log_pivots, rest, _ = self._reduce(coefficients, np.zeros(self._network.n))
        factor, failed = dpotrf(rest, lower=True, clean=False, overwrite_a=True)
        return None if failed else log_pivots + 2 * np.log(factor.diagonal()).sum()

    def across(self, coefficients: Floats, direction: Floats) -> tuple[float, float] | None:
        """log(det(A) u . A^-1 u) and 1 / (u . A^-1 u). None unless A is positive definite across u."""
        log_pivots, rest, direction = self._reduce(coefficients, direction)
        square = direction @ direction
        direction /= math.sqrt(square)
        pull = dsymv(1.0, rest, direction, lower=True)
        along = direction @ pull
        # This makes the direction an eigenvector of eigenvalue 1, and keeps the block across it.
        rest = dsyr2(
            -1.0, pull - (along + 1) / 2 * direction, direction, a=rest, lower=True, overwrite_a=True
        )
        factor, failed = dpotrf(rest, lower=True, clean=False, overwrite_a=True)
        if failed:
            return None
        beside = dtrsv(factor, pull - along * direction, lower=True)
        log_det = log_pivots + 2 * np.log(factor.diagonal()).sum() + math.log(square)
        return log_det, float((along - beside @ beside) / square)

    def _reduce(self, coefficients: Floats, direction: Floats) -> tuple[float, Floats, Floats]:
        """The log of the sparse pivots' product, and the lower triangle and the direction that they leave.

        A last row, of the identity, stands for the eliminated vertices. With it the rest has the same
        u . A^-1 u as A has, and as many negative eigenvalues.
        """
        network, size = self._network, self._network.n + 1
        matrix, (diagonal, beside) = np.zeros((size, size)), hessian_entries(network, coefficients)
        _fill(network.offsets, network.neighbours, self._places, diagonal, beside, matrix)
        vector, least = np.zeros(size), _LEAST_PIVOT * matrix.diagonal()[: self._sparse]
        vector[self._places] = direction
        done, log_pivots = _eliminate(matrix, vector, least, np.empty(size, np.uint32))
        return log_pivots, matrix[done:, done:].copy().T, vector[done:]


@kernel
def _order(
    linked: NDArray[np.bool_],
    degrees: NDArray[np.int64],
    others: NDArray[np.uint32],
    places: NDArray[np.int64],
) -> int:
    """Give places to vertices of least degree in turn, until the rest is dense. Returns how many got one."""
    n = len(places)
    for place in range(n):
        vertex = 0
        for other in range(n):
            if degrees[other] < degrees[vertex]:
                vertex = other
        if degrees[vertex] > _DENSE * (n - place):
            return place
        places[vertex], degrees[vertex], count = place, n, 0
        for other in range(n):
            if linked[vertex, other] and places[other] < 0:
                others[count] = other
                count += 1
        for first in others[:count]:
            gained = -1
            for second in others[:count]:
                gained += (first != second) & (not linked[first, second])
                linked[first, second] = True
            degrees[first] += gained
    return n


@kernel
def _fill(
    offsets: NDArray[np.uint32],
    neighbours: NDArray[np.uint32],
    places: NDArray[np.int64],
    diagonal: Floats,
    beside: Floats,
    matrix: Floats,
) -> None:
    for vertex in range(len(places)):
        matrix[places[vertex], places[vertex]] = diagonal[vertex]
        for entry in range(offsets[vertex], offsets[vertex + 1]):
            if places[neighbours[entry]] > places[vertex]:
                matrix[places[vertex], places[neighbours[entry]]] = beside[entry]
    matrix[-1, -1] = 1


@kernel
def _eliminate(
    matrix: Floats, vector: Floats, least: Floats, others: NDArray[np.uint32]
) -> tuple[int, float]:
    """In the upper triangle, until a pivot is below its `least`. Returns their number and log product."""
    done, log_pivots, response = 0, 0.0, 0.0
    while done < len(least) and matrix[done, done] >= least[done]:
        row, pivot, count = matrix[done], matrix[done, done], 0
        for other in range(np.uint32(done + 1), np.uint32(len(row))):
            if row[other]:
                others[count] = other
                count += 1
        for index in range(count):
            target, share = matrix[others[index]], row[others[index]] / pivot
            vector[others[index]] -= share * vector[done]
            for other in others[index:count]:
                target[other] -= share * row[other]
        log_pivots += math.log(pivot)
        response += vector[done] ** 2 / pivot
        done += 1
    vector[-1] = math.sqrt(response)
    return done, log_pivots
