"""Makes a contraction tree cheaper, by simulated annealing over rotations ((A, B), C) -> ((A, C), B)."""

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.adjacency import owners_of
from cavitas.ising.arrays import Indices
from cavitas.ising.exact.tree import Tree
from cavitas.jit import inline, kernel
from cavitas.lanes.scalar import popcount

# Nominal nanoseconds, beside 1 for a product of two numbers: to write one, and for a term of a polynomial.
ENTRY_WORK, TERM_WORK = 1.0, 0.06
ROW_WORK = 2.0  # to start on a row of terms

# A rotation that costs r times more is taken with the chance r^-coldness. Only a long run gains by melting.
_QUENCH, _MELT, _LONG_RUN = (5.0, 14.0), (2.0, 10.0), 1500
_STAGES, _THRESHOLDS = 8, 256
_OVERSIZE_PENALTY = 200.0  # for each entry by which a table is larger than is wanted


def sweep_work(tree: Tree, n: int) -> float:
    """In nominal nanoseconds."""
    return len(tree.factors) * (14.0 + 2.0 * _words(n))


def _words(n: int) -> int:
    return (n + 63) // 64


def anneal(tree: Tree, n: int, polynomial: bool, largest: float, sweeps: int) -> Indices:
    """The factors of a new tree. Tables of more than `largest` numbers are avoided."""
    members = np.zeros((len(tree.summed), _words(n)), np.uint64)
    owners = owners_of(tree.starts)
    np.bitwise_or.at(
        members, (owners, tree.scopes >> 6), np.uint64(1) << (tree.scopes & 63).astype(np.uint64)
    )
    factors, lengths = tree.factors.copy(), tree.summed.astype(np.float64) + 1
    chances = (np.arange(_THRESHOLDS) + 0.5) / _THRESHOLDS
    thresholds = chances ** (-1 / np.linspace(*(_MELT if sweeps >= _LONG_RUN else _QUENCH), _STAGES)[:, None])
    powers = 2.0 ** np.minimum(np.arange(64 * _words(n) + 1), 900)
    _rotate(factors, members, lengths, powers, polynomial, largest, thresholds, sweeps)
    return factors


@inline
def _count(word: np.uint64) -> int:
    return popcount(np.int64(word))


@inline
def _product_work(polynomial: bool, first: float, second: float) -> float:
    return min(first, second) * (ROW_WORK + TERM_WORK * max(first, second)) if polynomial else 1.0


@inline
def _table_work(entries: float, largest: float) -> float:
    return ENTRY_WORK * entries + _OVERSIZE_PENALTY * max(entries - largest, 0.0)


@kernel
def _rotate(
    factors: Indices,
    members: NDArray[np.uint64],
    lengths: NDArray[np.float64],
    powers: NDArray[np.float64],
    polynomial: bool,
    largest: float,
    thresholds: NDArray[np.float64],
    sweeps: int,
) -> None:
    """`members` holds each table's scope as a set of bits, and `lengths` the terms of its polynomials."""
    leaves, state = len(factors) + 1, np.uint64(sweeps)  # of a linear congruential generator
    for sweep in range(sweeps):
        stage = sweep * len(thresholds) // sweeps
        for step in range(len(factors)):
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            draw = np.int64(state >> np.uint64(40))
            side, inner_side = draw >> 23, (draw >> 22) & 1
            side ^= factors[step, side] < leaves
            inner = np.uint32(factors[step, side])
            if inner < leaves:
                continue
            a = np.uint32(factors[inner - leaves, inner_side])
            b = np.uint32(factors[inner - leaves, 1 - inner_side])
            c, outer = np.uint32(factors[step, 1 - side]), np.uint32(leaves + step)

            ab = ac = old_outer = new_outer = old_width = new_width = 0
            for word in range(members.shape[1]):
                in_a, in_b, in_c = members[a, word], members[b, word], members[c, word]
                kept = (in_a | in_c) & (in_b | members[outer, word])
                ab += _count(in_a | in_b)
                ac += _count(in_a | in_c)
                old_outer += _count(members[inner, word] | in_c)
                new_outer += _count(kept | in_b)
                old_width += _count(members[inner, word])
                new_width += _count(kept)
            length = lengths[a] + lengths[c] - 1 + ac - new_width
            old = (
                powers[ab] * _product_work(polynomial, lengths[a], lengths[b])
                + powers[old_outer] * _product_work(polynomial, lengths[inner], lengths[c])
                + _table_work(powers[old_width] * (lengths[inner] if polynomial else 1.0), largest)
            )
            new = (
                powers[ac] * _product_work(polynomial, lengths[a], lengths[c])
                + powers[new_outer] * _product_work(polynomial, length, lengths[b])
                + _table_work(powers[new_width] * (length if polynomial else 1.0), largest)
            )
            if new <= old * thresholds[stage, draw & (_THRESHOLDS - 1)]:
                factors[inner - leaves, 1 - inner_side], factors[step, 1 - side] = c, b
                lengths[inner] = length
                for word in range(members.shape[1]):
                    members[inner, word] = (members[a, word] | members[c, word]) & (
                        members[b, word] | members[outer, word]
                    )
