"""The inner loops of broadcasting, population dynamics and edge overlaps."""

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats
from cavitas.jit import inline, kernel
from cavitas.lanes.scalar import random_bits

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def scramble(x: np.uint64) -> np.uint64:
    """SplitMix64's bijection. Of multiples of `_GOLDEN` it makes a random stream that loops can vectorize."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inline
def _stream(key: np.uint64, position: int) -> np.uint64:
    return scramble(key + np.uint64(position) * _GOLDEN)


@kernel
def pass_down(
    spins: NDArray[np.int8], parents: NDArray[np.int64], plus_chances: Floats, rng: np.random.Generator
) -> None:
    """`plus_chances` are for a child of a minus parent, for one of a plus parent, and for the root."""
    for row in range(len(spins)):
        key = np.uint64(random_bits(rng))
        for v in range(len(parents)):
            chance = plus_chances[np.uint64((spins[row, np.uint64(parents[v])] > 0) if v else 2)]
            spins[row, v] = 2 * (np.int64(_stream(key, v) >> np.uint64(11)) * 2.0**-53 < chance) - 1


@kernel
def likelihood_ratios(evidence: Floats, matrix: Floats, out: Floats) -> None:
    """Of a plus parent to a minus one, from the evidence about each child."""
    (a, b), (c, d) = (matrix[0, 0], matrix[1, 0]), (matrix[0, 1], matrix[1, 1])
    for index in range(len(evidence)):
        for_plus, for_minus = 1 + evidence[index], 1 - evidence[index]
        out[index] = (a * for_plus + b * for_minus) / (c * for_plus + d * for_minus)


@kernel
def shift_evidence(evidence: Floats, shift: float) -> None:
    """Subtract artanh(shift) from the artanh of each."""
    for index in range(len(evidence)):
        evidence[index] = min(1.0, max(-1.0, (evidence[index] - shift) / (1 - shift * evidence[index])))


@kernel
def add_children(
    totals: Floats,
    messages: Floats,
    picks: NDArray[np.uint32],
    plus_chance: float,
    children: int,
    rng: np.random.Generator,
) -> None:
    """Add so many messages to each total: from the first half with `plus_chance`, or else from the second."""
    size = len(messages) // 2
    # The top 44 bits of a draw choose the half, and the lowest 20 a member; sizes are powers of 2.
    threshold = int(plus_chance * 2.0**44)
    for _ in range(children):
        key = np.uint64(random_bits(rng))
        for index in range(len(picks)):  # this loop vectorizes if it stands alone
            draw = _stream(key, index)
            in_second_half = (threshold - 1 - np.int64(draw >> np.uint64(20))) >> 63
            picks[index] = (size & in_second_half) + (np.int64(draw) & (size - 1))
        for index in range(len(picks)):
            totals[index] += messages[picks[index]]


@kernel
def resample(pool: Floats, sign: float, total: float, offset: float, out: Floats) -> None:
    """Systematic resampling, by the weights 1 + sign * member, which add up to `total`."""
    position, scale = offset, len(out) / total
    first, size = np.uint64(position), np.uint64(len(out))
    for index in range(len(pool)):
        position += scale * (1 + sign * pool[index])
        following = np.uint64(np.int64(position))
        if first < size:
            out[first] = pool[index]  # the next one overwrites it, unless `position` has left this slot
        if following > first + np.uint64(1):
            out[first : min(following, size)] = pool[index]
        first = following


@kernel
def count_edge_types(
    edges: NDArray[np.uint32],
    first: NDArray[np.int8],
    second: NDArray[np.int8],
    types: NDArray[np.uint8],
    counts: NDArray[np.int64],
) -> None:
    """Count edges by four bits, set for minus: the tail and the head in `first`, and then in `second`."""
    for v in range(len(types)):
        types[v] = 4 * (first[v] < 0) + (second[v] < 0)
    for edge in range(len(edges)):  # the rows of `counts` take turns, so that no increment waits for the last
        counts[edge & 3, np.uint64(2 * types[edges[edge, 0]] + types[edges[edge, 1]])] += 1
