"""Packings in a space too large to map, as lists of words. Random trial points measure the free volume."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.hamming.codes.words import from_integers, limb_count
from cavitas.hamming.geometry import Space
from cavitas.hamming.sampled.resampling import resample
from cavitas.jit import inline, kernel
from cavitas.lanes.scalar import popcount, random_below, random_bits

TRIALS = 16  # for each member and sphere, and again for each of its moves
# Below this mean number of clashes, a tenth of the space is surely free, and estimates stay positive.
_MOST_CONTROLLED = 0.9


class Rule(NamedTuple):
    distance: int
    masks: NDArray[np.int64]  # the places in use in each 64-bit limb of a word
    ball_fraction: float  # v


class Packings(NamedTuple):
    words: NDArray[np.int64]  # [member, limb, sphere]
    free: NDArray[np.float64]  # [member]: an unbiased estimate of the fraction of points that are free
    point: NDArray[np.int64]  # [limb]: the latest trial point
    apart: NDArray[np.int64]  # [sphere]: its distances, in all limbs but the first


def rule_of(space: Space) -> Rule:
    masks = from_integers([space.points - 1], space.length).ravel()
    return Rule(space.radius + 1, masks, space.ball_volume / space.points)


def empty_packings(space: Space, members: int, spheres: int) -> Packings:
    limbs = limb_count(space.length)
    words = np.zeros((members, limbs, spheres), np.int64)
    return Packings(words, np.ones(members), np.empty(limbs, np.int64), np.zeros(spheres, np.int64))


@inline
def _try_point(rule: Rule, packings: Packings, member: int, size: int, rng: np.random.Generator) -> int:
    """Draw a uniform point, and count the spheres that it clashes with."""
    apart, clashes = packings.apart, 0
    for limb in range(len(rule.masks) - 1, -1, -1):
        packings.point[limb] = bits = random_bits(rng) & rule.masks[limb]
        words, kept = packings.words[member, limb], -np.int64(limb < len(rule.masks) - 1)
        if limb:
            for sphere in range(size):
                apart[sphere] = (apart[sphere] & kept) + popcount(words[sphere] ^ bits)
        else:
            for sphere in range(size):
                clashes += apart[sphere] + popcount(words[sphere] ^ bits) < rule.distance
    return clashes


@inline
def _keep_point(packings: Packings, member: int, sphere: int) -> None:
    for limb in range(len(packings.point)):
        packings.words[member, limb, sphere] = packings.point[limb]


@inline
def _measure_and_move(
    rule: Rule, packings: Packings, member: int, size: int, moves: int, rng: np.random.Generator
) -> None:
    for _ in range(moves):  # Metropolis moves: a free point takes the place of a random sphere
        if _try_point(rule, packings, member, size, rng) == 0:
            _keep_point(packings, member, random_below(rng, size))
    # The number of clashes, whose mean is known, is a control variate.
    expected = size * rule.ball_fraction
    control = math.exp(-expected) if expected < _MOST_CONTROLLED else 0.0
    trials, total = TRIALS * (moves + 1), 0.0
    for _ in range(trials):
        clashes = _try_point(rule, packings, member, size, rng)
        total += (clashes == 0) + control * (clashes - expected)
    packings.free[member] = total / trials


@kernel
def grow(
    rule: Rule,
    packings: Packings,
    start: int,
    moves: NDArray[np.int64],
    rng: np.random.Generator,
    parents: NDArray[np.int32],
    offsets: NDArray[np.float64],
    mean_free: NDArray[np.float64],
) -> None:
    """As `lattice.grow`, but `mean_free` gets fractions of the space."""
    members, limbs, _ = packings.words.shape
    for size in range(start, start + len(mean_free)):
        mean_free[size - start] = resample(packings.free, rng, parents, offsets)
        if mean_free[size - start] == 0:
            return
        for member in range(members):
            for limb in range(limbs if parents[member] != member else 0):
                old, new = packings.words[parents[member], limb], packings.words[member, limb]
                for sphere in range(size):
                    new[sphere] = old[sphere]
        for member in range(members):
            while _try_point(rule, packings, member, size, rng):
                pass
            _keep_point(packings, member, size)
            _measure_and_move(rule, packings, member, size + 1, moves[size - start], rng)
