"""What the searches have in common."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from cavitas.hamming.codes.words import Limbs


class Packing(NamedTuple):
    words: Limbs
    method: str

    @property
    def size(self) -> int:
        return self.words.shape[1]


class Problem(NamedTuple):
    length: int
    distance: int
    best: Packing
    goal: int  # no larger code is sought


class Outcome(NamedTuple):
    best: Packing
    ending: str  # why it stopped, if that was short of the goal


INTERRUPTED = "Ctrl-C was pressed"

# One attempt, in short steps. Each yields its work, in nanoseconds of a nominal core, or a packing.
Round: TypeAlias = Iterator[float | Packing]


def python_random(rng: np.random.Generator) -> Random:
    """For choices among objects, and for words longer than NumPy's integers."""
    return Random(int(rng.integers(2**63)))
