"""Measuring and finding codes of up to 64 bits."""

import numpy as np


def packed(bits):
    """One integer for each row."""
    rows = np.zeros((len(bits), 8), np.uint8)
    rows[:, : -(-bits.shape[1] // 8)] = np.packbits(bits, axis=1)
    return rows.view(np.uint64).ravel()


def numpy_distance(words, rows, columns):
    """Of 64-bit words, with no allocation in the inner loop."""
    sums, counts, least = np.empty((rows, columns), np.uint64), np.empty((rows, columns), np.uint8), 64
    for start in range(0, len(words), rows):
        band = words[start : start + rows, None]
        least = min(least, np.bitwise_count(band ^ band.T)[np.triu_indices(len(band), 1)].min(initial=64))
        for first in range(0, start, columns):
            others = words[first : min(first + columns, start)]
            used = np.s_[: len(band), : len(others)]
            np.bitwise_xor(band, others, out=sums[used])
            least = min(least, np.bitwise_count(sums[used], out=counts[used]).min())
    return least


def numpy_pairs(words, length, rows=16):
    """The number of pairs at each distance."""
    counts = np.zeros(length + 1, np.int64)
    for start in range(0, len(words), rows):
        band = words[start : start + rows, None]
        counts += np.bincount(np.bitwise_count(band ^ band.T).ravel(), minlength=length + 1)
        counts += 2 * np.bincount(np.bitwise_count(band ^ words[:start]).ravel(), minlength=length + 1)
    counts[0] -= len(words)
    return counts // 2


def lexicode(length, distance):
    """It is linear, so each new generator doubles the code, and the set that the code covers."""
    points = np.arange(1 << length, dtype=np.int32)
    words, free = points[:1], np.bitwise_count(points) >= distance
    while free[word := free.argmax()]:
        words = np.append(words, words ^ word)
        free &= free[points ^ word]
    return words


def tabu_size(length, distance, steps):
    """The largest code on a walk from the lexicode: add a word with the fewest clashes, and drop those."""
    rng, points = np.random.default_rng(1), np.arange(1 << length, dtype=np.int32)
    words = lexicode(length, distance).tolist()

    def ball(word):
        return (np.bitwise_count(points ^ word) < distance).view(np.uint8)

    clashes, best, dropped = sum(map(ball, words)), len(words), []
    for _ in range(steps):
        costs = clashes.copy()
        costs[words + dropped[-7:]] = 255
        new = int(rng.choice(np.flatnonzero(costs == costs.min())))
        for word in [word for word in words if (word ^ new).bit_count() < distance]:
            words.remove(word)
            dropped.append(word)
            clashes -= ball(word)
        words.append(new)
        clashes += ball(new)
        best = max(best, len(words))
    return best
