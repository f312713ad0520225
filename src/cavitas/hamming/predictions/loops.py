"""Loop corrections to the Bethe entropy: the expansion of ln Z in clusters of spheres."""

import math
from functools import lru_cache

from cavitas import checks
from cavitas.hamming.geometry import Space
from cavitas.hamming.mayer import clusters
from cavitas.hamming.predictions.liquid import kirkwood_threshold
from cavitas.wide import Number, Wide, log_ratio, mp, narrowed


@lru_cache(maxsize=32)
def _coefficient(space: Space, size: int) -> Wide:
    """a_m, the m-th difference of ln Z_j at j = 0; -inf if so many spheres do not fit."""
    packings = clusters(space.length, space.distance).packings
    powers = [packings(j) ** math.comb(size, j) for j in range(size, -1, -1)]
    return log_ratio(math.prod(powers[::2]), math.prod(powers[1::2])) if powers[0] else mp.ninf


def loop_order(space: Space, order: int | None) -> int:
    if order is None:
        return clusters(space.length, space.distance).max_order
    return checks.integer("the order", order, 2, 4)


def loop_entropy(space: Space, spheres: int, order: int | None = None) -> Wide:
    """The sum of C(N, m) a_m up to m = order: the Bethe entropy at order 2, and exact for N <= order."""
    sizes = range(1, min(loop_order(space, order), spheres) + 1)
    return mp.fsum(math.comb(spheres, size) * _coefficient(space, size) for size in sizes)


def loop_range(length: int, distance: int, *, order: int | None = None) -> Number:
    """The number of spheres up to which the loop corrections can be expected to improve on Bethe's entropy.

    That is while each term of the expansion is at most a third of the one before, and the liquid is stable.
    """
    space = Space(length, distance)
    order = loop_order(space, order)
    limits = [mp.mpf(kirkwood_threshold(length, distance))]
    for size in range(3, order + 1):
        before, term = _coefficient(space, size - 1), _coefficient(space, size)
        if mp.isinf(term):
            return math.inf  # fewer spheres fit, and their entropies are exact
        limits.append(size - 1 + size * abs(before / term) / 3 if term else mp.inf)
    return narrowed(max(order, min(limits)))
