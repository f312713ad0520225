"""Random linear codes that a cyclic shift of each block of coordinates maps to themselves."""

from functools import cache
from random import Random

import numpy as np
from flint import nmod_poly
from numpy.typing import NDArray

from cavitas.hamming.codes.words import Limbs, echelon, from_integers, span
from cavitas.hamming.search.rounds import Packing, Problem, Round, python_random
from cavitas.jit import kernel
from cavitas.lanes.scalar import lowest_bit, popcount

_TRIALS = 100
_TRIAL_WORK, _LIMB_WORK = 6e4, 2.0
_SLACK = 3  # the blocks may be this much too long, or too short


@kernel
def _first_light_word(basis: Limbs, weight: int, word: NDArray[np.int64]) -> int:
    """Its number in the Gray code, if any word but 0 is lighter than `weight`; otherwise the code's size."""
    for number in range(1, 1 << basis.shape[1]):
        total = 0
        for limb in range(len(word)):
            word[limb] ^= basis[limb, lowest_bit(number)]
            total += popcount(word[limb])
        if total < weight:
            return number
    return 1 << basis.shape[1]


def quasi_cyclic_round(problem: Problem, rng: np.random.Generator) -> Round:
    """Tries for one dimension more than the best code has. The parity bit is added last."""
    random, length = python_random(rng), problem.length - 1
    dimension = problem.best.size.bit_length()
    for _ in range(_TRIALS):
        basis = _random_basis(length, dimension, random)
        limbs = from_integers(basis, length)
        reached = _first_light_word(limbs, problem.distance - 1, np.zeros(len(limbs), np.int64))
        yield _TRIAL_WORK * len(limbs) + _LIMB_WORK * reached * len(limbs)
        if reached == 1 << dimension:
            even = [word << 1 | word.bit_count() & 1 for word in basis]
            yield Packing(span(from_integers(even, problem.length)), "quasi_cyclic")
            dimension += 1
            if reached >= problem.goal:
                return


def _random_basis(length: int, dimension: int, random: Random) -> list[int]:
    """It may have fewer words than were asked for."""
    total = max(length + random.randint(-_SLACK, _SLACK), 1)
    period = random.choice(_divisors(total))
    excess = max(total - length, 0)
    shortened = random.randint(0, excess)  # the rest of the excess is punctured
    rows: list[int] = []
    while len(rows) < dimension + shortened:
        rows += _shifts(period, total // period, dimension + shortened - len(rows), random)
    # Each spare coordinate gets a check on the word's first block, or a random one.
    for _ in range(total, length):
        mask = random.choice([(1 << period) - 1, random.getrandbits(total)])
        rows = [row << 1 | (row & mask).bit_count() & 1 for row in rows]
    if shortened:
        rows = [row for row in echelon(rows) if not row >> (total - shortened)]
    return [row & ((1 << length) - 1) for row in rows[:dimension]]


def _shifts(period: int, blocks: int, wanted: int, random: Random) -> list[int]:
    """Independent shifts of a random word, each of whose blocks lies in one cyclic code."""
    generator, dimension = 1, 0
    factors = _factors(period)
    for factor in random.sample(factors, len(factors)):
        if dimension + (degree := factor.bit_length() - 1) <= wanted + 1 or (
            not dimension and degree < 2 * wanted
        ):
            dimension += degree
        else:
            generator = _product(generator, factor)
    word = sum(
        _product(generator, random.getrandbits(dimension)) << period * block for block in range(blocks)
    )
    firsts = ((1 << period * blocks) - 1) // ((1 << period) - 1)
    shifts = []
    for _ in range(dimension):
        shifts.append(word)
        carried = word >> (period - 1) & firsts
        word = (word ^ carried << (period - 1)) << 1 | carried
    return shifts


def _product(first: int, second: int) -> int:
    """Of polynomials over GF(2), whose coefficients are bits."""
    total = 0
    while second:
        lowest = second & -second
        total, second = total ^ first * lowest, second ^ lowest
    return total


@cache
def _factors(period: int) -> list[int]:
    """The irreducible factors of x^period + 1, with repeats."""
    _, factors = nmod_poly([1, *[0] * (period - 1), 1], 2).factor()
    return sorted(
        sum(int(coefficient) << power for power, coefficient in enumerate(factor.coeffs()))
        for factor, repeats in factors
        for _ in range(repeats)
    )


@cache
def _divisors(number: int) -> list[int]:
    """But for those below 3, unless there is no other."""
    return [divisor for divisor in range(3, number + 1) if number % divisor == 0] or [number]
