"""Checks that the public functions share. Nothing here is slow to import."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cavitas import checks
from cavitas.errors import TooLarge

MAX_VERTICES = 10_000_000

# One number, one for each vertex, or a mapping from labels, in which a missing vertex has no field.
Field: TypeAlias = ArrayLike | Mapping[Hashable, float]


def check_model_size(n: int) -> None:
    if n > MAX_VERTICES:
        raise TooLarge(f"a model of {n:,} vertices is past the limit of {MAX_VERTICES:,}")


class Effort(NamedTuple):
    tol: float
    rng: np.random.Generator
    threads: int
    seconds: float | None


def checked_effort(tol: float, rng: checks.Seed, threads: int | None, seconds: float | None) -> Effort:
    return Effort(
        checks.positive("tol", tol),
        checks.generator(rng),
        checks.thread_count(threads),
        None if seconds is None else checks.positive("seconds", seconds),
    )
