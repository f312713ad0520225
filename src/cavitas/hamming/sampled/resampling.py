"""Choosing the next generation of a population."""

import numpy as np
from numpy.typing import NDArray

from cavitas.jit import inline


@inline
def resample(
    weights: NDArray[np.float64],
    rng: np.random.Generator,
    parents: NDArray[np.int32],
    offsets: NDArray[np.float64],
) -> float:
    """Stratified resampling. Returns the mean weight; if that is 0, nothing else is set.

    Each member with offspring keeps its place, so that only extra offspring need to be copied: member j
    becomes a copy of parents[j]. offsets[j] is where its draw fell within the parent's weight.
    """
    size, total, last = len(weights), 0.0, 0
    for member in range(size):
        total += weights[member]
        last = member if weights[member] > 0 else last
        parents[member] = -1
    if total == 0:
        return 0.0
    # Draws are kept in the second half of the arrays until the places of the childless are known.
    parent, passed, extras = 0, 0.0, size
    for stratum in range(size):
        draw = (stratum + rng.random()) * (total / size)
        while parent < last and draw >= passed + weights[parent]:
            passed += weights[parent]
            parent += 1
        is_extra = parents[parent] >= 0
        place = extras if is_extra else parent
        extras += is_extra
        parents[place], offsets[place] = parent, draw - passed
    for member in range(size):
        childless = parents[member] < 0
        extras -= childless
        source = extras if childless else member
        parents[member], offsets[member] = parents[source], offsets[source]
    return total / size
