"""Packings in a small space, each with a map of every point: the free volume is known exactly.

A byte for each point counts the balls that cover it. A block of 64 points, which differ in the lowest six
places, is one `Word`.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.hamming.geometry import Space
from cavitas.hamming.sampled.resampling import resample
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import vectors, zeros
from cavitas.lanes.scalar import nth_bit, popcount, random_below
from cavitas.lanes.vector import PARTS, zero_bytes

MAX_LENGTH = 20
_BLOCK_BITS = 6
_GROUP_BITS = 6  # free points are also counted for each 64 blocks, so that one is found quickly


class Ball(NamedTuple):
    blocks: NDArray[np.uint32]  # those that the ball around 0 reaches
    radii: NDArray[np.uint8]  # what is left of its radius in each
    shapes: NDArray[np.uint64]  # [centre in its block, radius]: a word with a 1 in each byte covered


class Packings(NamedTuple):
    covers: NDArray[np.uint64]  # [member, block, part]
    free_in_group: NDArray[np.int32]  # [member, group]
    words: NDArray[np.int32]  # [member, sphere]
    free: NDArray[np.float64]  # [member]


@lru_cache(maxsize=4)
def ball_of(space: Space) -> Ball:
    blocks = np.arange(max(1, space.points >> _BLOCK_BITS), dtype=np.uint32)
    blocks = blocks[np.bitwise_count(blocks) <= space.radius]
    points = np.arange(1 << _BLOCK_BITS)
    shapes = zeros((len(points), 8, PARTS))
    shapes.view(np.uint8)[:] = np.bitwise_count(points[:, None, None] ^ points) <= np.arange(8)[:, None]
    return Ball(blocks, np.minimum(space.radius - np.bitwise_count(blocks), _BLOCK_BITS), shapes)


def empty_packings(space: Space, members: int, spheres: int) -> Packings:
    blocks = max(1, space.points >> _BLOCK_BITS)
    groups = max(1, blocks >> _GROUP_BITS)
    covers = zeros((members, blocks, PARTS))
    covers.view(np.uint8)[:, 0, space.points :] = 1  # a space shorter than a block has no such points
    free_in_group = np.full((members, groups), space.points // groups, np.int32)
    return Packings(
        covers, free_in_group, np.empty((members, spheres), np.int32), np.full(members, float(space.points))
    )


@inline
def _cover(ball: Ball, packings: Packings, member: int, centre: int, adding: bool) -> None:
    """Add or remove the ball around a point."""
    covers, shapes = vectors(packings.covers[member]), vectors(ball.shapes[centre & 63])
    free_in_group, change = packings.free_in_group[member], 0
    for index in range(len(ball.blocks)):
        block = ball.blocks[index] ^ (centre >> _BLOCK_BITS)
        before, shape = covers[block], shapes[ball.radii[index]]
        covers[block] = after = before + shape if adding else before - shape
        freed = popcount(zero_bytes(after)) - popcount(zero_bytes(before))
        free_in_group[np.uint64(block >> _GROUP_BITS)] += freed
        change += freed
    packings.free[member] += change


@inline
def _place(ball: Ball, packings: Packings, member: int, sphere: int, rank: int) -> None:
    """Put a sphere on the free point that has `rank` free points before it."""
    covers, free_in_group, group = vectors(packings.covers[member]), packings.free_in_group[member], 0
    while rank >= free_in_group[group]:
        rank -= free_in_group[group]
        group += 1
    block = group << _GROUP_BITS
    free = zero_bytes(covers[block])
    while rank >= popcount(free):
        rank -= popcount(free)
        block += 1
        free = zero_bytes(covers[block])
    packings.words[member, sphere] = centre = (block << _BLOCK_BITS) + nth_bit(free, rank)
    _cover(ball, packings, member, centre, True)


@inline
def _move(ball: Ball, packings: Packings, member: int, size: int, rng: np.random.Generator) -> None:
    """Lift a random sphere and put it on a uniform free point, which may be its own."""
    sphere = random_below(rng, size)
    _cover(ball, packings, member, packings.words[member, sphere], False)
    _place(ball, packings, member, sphere, random_below(rng, int(packings.free[member])))


@inline
def _copy(packings: Packings, source: int, target: int, size: int) -> None:
    old, new = vectors(packings.covers[source]), vectors(packings.covers[target])
    for block in range(packings.covers.shape[1]):
        new[block] = old[block]
    for group in range(packings.free_in_group.shape[1]):
        packings.free_in_group[target, group] = packings.free_in_group[source, group]
    old_words, new_words = packings.words[source], packings.words[target]
    for sphere in range(size):
        new_words[sphere] = old_words[sphere]
    packings.free[target] = packings.free[source]


@kernel
def grow(
    ball: Ball,
    packings: Packings,
    start: int,
    moves: NDArray[np.int64],
    rng: np.random.Generator,
    parents: NDArray[np.int32],
    offsets: NDArray[np.float64],
    mean_free: NDArray[np.float64],
) -> None:
    """From `start` spheres on, record the mean free volume and add a sphere, until `mean_free` is full."""
    members = len(packings.free)
    for size in range(start, start + len(mean_free)):
        mean_free[size - start] = resample(packings.free, rng, parents, offsets)
        if mean_free[size - start] == 0:
            return
        for member in range(members):
            if parents[member] != member:
                _copy(packings, parents[member], member, size)
        for member in range(members):
            # The draw that chose the parent also chooses among its free points, each of weight 1.
            _place(ball, packings, member, size, int(min(offsets[member], packings.free[member] - 1)))
            for _ in range(moves[size - start]):
                _move(ball, packings, member, size + 1, rng)
