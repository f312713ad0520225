"""Small Hamming spaces by their definitions."""

import numpy as np
from hypothesis import strategies as st

from tests.support import reference_cases


def cases(name):
    return reference_cases("hamming", name)


def spaces(most):
    """Lengths from 0, and distances up to past the length."""
    return st.integers(0, most).flatmap(lambda n: st.tuples(st.just(n), st.integers(1, n + 2)))


def distances(n):
    points = np.arange(2**n)
    return np.bitwise_count(points[:, None] ^ points).astype(int)


def codes_by_size(n, d):
    """By listing every code."""
    far = [sum(1 << v for v in np.flatnonzero(row >= d).tolist()) for row in distances(n)]
    counts = [0] * (2**n + 1)

    def extend(candidates, size):
        counts[size] += 1
        while candidates:
            word = candidates.bit_length() - 1
            candidates ^= 1 << word
            extend(candidates & far[word], size + 1)

    extend(2**2**n - 1, 0)
    return [count for count in counts if count]
