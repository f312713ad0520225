"""`count_codes`: closed forms where there are any, and otherwise the count by symmetry classes."""

import math

from cavitas import checks
from cavitas.errors import TooLarge
from cavitas.hamming.geometry import Space, binomials
from cavitas.hamming.mayer import clusters
from cavitas.hamming.predictions.loops import loop_entropy
from cavitas.hamming.proved.api import size_limit
from cavitas.wide import log_factorial

MAX_SCANNED_LENGTH = 24
_MAX_BINOMIAL_BITS, _MAX_BITS_IN_ALL = 300_000, 1 << 28
_CLASS_WORK = 4000  # for each symmetry class of codes, beside a scan of the space
# Limits on `counting_work`: about two seconds, and a quarter of an hour.
QUICK_WORK, _MAX_WORK = 2e9, 1e12


def counting_work(space: Space, most: int) -> float:
    """A rough cost of the counts up to `most` words, in nanoseconds; infinite if they are out of reach."""
    most = min(most, size_limit(space))
    if most <= clusters(space.length, space.distance).max_order:
        return 0
    if space.distance == 1:
        bits = min(most * space.length, space.points)  # of the largest binomial
        return 0 if bits <= _MAX_BINOMIAL_BITS and most * bits <= _MAX_BITS_IN_ALL else math.inf
    if space.length > MAX_SCANNED_LENGTH:
        return math.inf
    log_classes = _log_codes(space, most - 1) - math.lgamma(space.length + 1) - math.log(space.points)
    return (space.points + _CLASS_WORK) * (space.length**2 + math.exp(min(log_classes, 100)))


def _log_codes(space: Space, most: int) -> float:
    """Of the most numerous size up to `most`: by the loop expansion, or in one parity class."""
    liquid = max(
        float(loop_entropy(space, size, 3) - log_factorial(size)) for size in range(min(most, 200) + 1)
    )
    if space.distance % 2:
        return liquid
    return max(liquid, math.log(2) + _log_codes(Space(space.length - 1, space.distance - 1), most))


def count_codes(
    length: int, distance: int, *, max_size: int | None = None, threads: int | None = None
) -> list[int]:
    """Binary codes by size: entry N counts the sets of N words that are at least `distance` apart.

    The list runs from N = 0 to the largest code, or to `max_size` if that is less.

    Raises:
        TooLarge: The count is unaffordable.
    """
    space = Space(length, distance)
    most = size_limit(space)
    if max_size is not None:
        most = min(most, checks.integer("max_size", max_size, 0))
    work = counting_work(space, most)
    if work > _MAX_WORK:
        raise TooLarge(
            f"the codes of length {length} and distance {distance} are too many to count exactly; "
            "use the method 'sampled' for their entropy, or count up to a smaller size"
        )
    threads = checks.thread_count(threads)
    if space.distance == 1:
        return binomials(space.points, most)
    if work:
        from cavitas.hamming.exact.levels import count_packings  # loads Numba

        packings = count_packings(space, most, threads)
    else:
        packings = [
            count
            for size in range(most + 1)
            if (count := clusters(space.length, space.distance).packings(size))
        ]
    return [count // math.factorial(size) for size, count in enumerate(packings)]
