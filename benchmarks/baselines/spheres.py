"""The entropy of hard spheres: sampled by a population, and predicted from the paper's formulas."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq
from scipy.special import comb, logsumexp

from benchmarks.baselines.geometry import ball_volume, pair_overlaps, python_table, spectrum


def numpy_population(length: int, distance: int, spheres: int, members: int, seed: int) -> np.ndarray:
    """ln Z_1 .. ln Z_spheres: resample by free volume, then add a sphere on a uniform free point."""
    rng, points = np.random.default_rng(seed), np.arange(1 << length)
    clear = np.bitwise_count(points[:, None] ^ points) >= distance
    free, logs = np.ones((members, len(points)), bool), []
    narrow = np.min_scalar_type(len(points))
    for _ in range(spheres):
        volumes = free.sum(axis=1)
        logs.append(np.log(volumes.mean()))
        parents = rng.choice(members, members, p=volumes / volumes.sum())
        free, ranks = free[parents], rng.integers(volumes[parents])
        free &= clear[(free.cumsum(axis=1, dtype=narrow) > ranks[:, None].astype(narrow)).argmax(axis=1)]
    return np.cumsum(logs)


def room_tables(length, distance, order=4):
    """Around two spheres, and for order 4 around three: each way to lie, as (its number, the free points)."""
    points, ball, shared = 2**length, ball_volume(length, distance), pair_overlaps(length, distance)
    tables = [[(math.comb(length, a), points - 2 * ball + shared[a]) for a in range(distance, length + 1)]]
    if order == 4:
        tables.append([])
        for (x, y, z), triple in python_table(length, distance).items():
            ways = math.comb(length, x) * math.comb(length - x, y) * math.comb(length - x - y, z)
            room = points - 3 * ball + shared[x + y] + shared[x + z] + shared[y + z] - triple
            tables[1].append(((1, 3, 6)[len({x, y, z}) - 1] * ways, room))
    return tables


def packings(length, tables):
    """Z_0, Z_1 and so on, as far as the tables go."""
    totals = [sum(ways * room for ways, room in table) for table in tables]
    return [1, *(2**length * count for count in (1, sum(ways for ways, _ in tables[0]), *totals))]


def cluster_terms(counts):
    """The differences of ln Z_j at j = 0, from the first on."""
    ratios, terms = list(map(Fraction, counts)), []
    while len(ratios) > 1:
        ratios = [b / a for a, b in pairwise(ratios)]
        terms.append(math.log1p(ratios[0] - 1))
    return terms


def loop_curve(length, tables, spheres):
    terms = cluster_terms(packings(length, tables))
    return sum(term * comb(np.arange(spheres + 1), size) for size, term in enumerate(terms, 1))


def chain_curve(length, tables, spheres):
    """The naive chain's entropy from 3 spheres on."""
    _, _, two, three, _ = packings(length, tables)
    powers, means = np.arange(1, spheres - 2)[:, None], []
    for table in tables:
        ways, room = np.array([row for row in table if row[1]], float).T
        total = float(sum(ways for ways, _ in table))
        means.append(logsumexp(powers * np.log(room), b=ways / total, axis=1))
    return math.log(three) + np.append(0, np.cumsum(math.log(three / two) + means[1] - means[0]))


def bethe_entropy(length, distance, spheres):
    avoid = math.log1p(-ball_volume(length, distance) / 2**length)
    return spheres * length * math.log(2) + spheres * (spheres - 1) / 2 * avoid


def kirkwood(length, distance):
    values = spectrum(length, distance)
    return 2 - (2**length - values[0]) / min(values)


def loop_range(length, distance, order):
    terms = cluster_terms(packings(length, room_tables(length, distance, order)))
    limits = [size - 1 + size * abs(terms[size - 2] / terms[size - 1]) / 3 for size in range(3, order + 1)]
    return max(order, min(kirkwood(length, distance), *limits))


def landmarks(length, distance):
    """Those of `max_size_estimates`."""
    share, nats = ball_volume(length, distance) / 2**length, length * math.log(2)
    avoid = math.log1p(-share)
    labelled = 1 - 2 * nats / avoid
    single = brentq(lambda n: nats + (n - 1) / 2 * avoid - math.lgamma(n + 1) / n, 1, labelled)
    return 1 / share, labelled, 2 * nats / share, single, kirkwood(length, distance)
