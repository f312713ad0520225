"""Balls in Hamming space: their overlaps in Python integers, and their exponential rates."""

import itertools
import math

import numpy as np
from scipy.special import entr


def pascal(length):
    """Rows of binomials, and of their prefix sums."""
    choose = [[1]]
    for _ in range(length):
        choose.append([a + b for a, b in itertools.pairwise([0, *choose[-1], 0])])
    return choose, [list(itertools.accumulate(row)) for row in choose]


def ball_volume(length, distance):
    return sum(math.comb(length, radius) for radius in range(distance))


def pair_overlaps(length, distance):
    """Of two balls, at each distance apart."""
    choose, sums = pascal(length)
    return [
        sum(
            choose[apart][i] * sums[length - apart][min(distance - 1 - max(i, apart - i), length - apart)]
            for i in range(max(0, apart - distance + 1), min(apart, distance - 1) + 1)
        )
        for apart in range(length + 1)
    ]


def spectrum(length, distance):
    """Of the clash matrix: the sum of Krawtchouk's polynomials, each by the recurrence from the last two."""
    slope = length - 2 * np.arange(length + 1).astype(object)
    before, last, total = 0, slope**0, 0
    for degree in range(distance):
        total = total + last
        before, last = last, (slope * last - (length - degree + 1) * before) // (degree + 1)
    return total.tolist()


def omega(length, first, second, apart):
    """[a, b, l]: the points at distances a and b from two that are l apart, as floats."""
    choose = np.zeros((length + 1, 2 * length + 2))
    for n, row in enumerate(pascal(length)[0]):
        choose[n, : 2 * n + 1 : 2] = row
    a, b, between = np.ix_(first, second, apart)
    inside, outside = (np.maximum(twice, -1) for twice in (a - b + between, a + b - between))
    return choose[between, inside] * choose[length - between, outside]


def python_table(length: int, distance: int) -> dict[tuple[int, int, int], int]:
    """Triple overlaps of all triangles, up to order: three loops, and a prefix sum on the fourth block."""
    (choose, sums), table = pascal(length), {}
    for x, y, z in itertools.combinations_with_replacement(range(length + 1), 3):
        if x + y >= distance and x + y + z <= length:
            rest, total = length - x - y - z, 0
            for i, j, k in itertools.product(range(x + 1), range(y + 1), range(z + 1)):
                room = distance - 1 - max(x - i + j + k, y - j + i + k, z - k + i + j)
                if room >= 0:
                    total += choose[x][i] * choose[y][j] * choose[z][k] * sums[rest][min(room, rest)]
            table[x, y, z] = total
    return table


def choose_rate(whole, part):
    return entr(part) + entr(whole - part) - entr(whole)


def ball_rate(delta):
    half = np.minimum(delta, 0.5)
    return entr(half) + entr(1 - half) - math.log(2)


def omega_rate(a, b, apart):
    return choose_rate(apart, (a - b + apart) / 2) + choose_rate(1 - apart, (a + b - apart) / 2)


def overlap_rate(delta):
    return omega_rate(delta, delta, delta) - choose_rate(1.0, delta)


def code_rates(delta):
    """Gilbert-Varshamov, Hamming, Elias and both MRRW, below delta = 1/2. A grid gives the last to 1e-5."""

    def bits(x):
        return (entr(x) + entr(1 - x)) / math.log(2)

    def g(x):
        return bits((1 - np.sqrt(np.maximum(1 - x, 0))) / 2)

    u = np.linspace(0, 1 - 2 * delta, 257)
    second = (1 + g(u**2) - g(u**2 + 2 * delta * (u + 1))).min(axis=0)
    return 1 - bits(delta), 1 - bits(delta / 2), 1 - g(2 * delta), g((1 - 2 * delta) ** 2), second
