"""Validation of the arguments that users pass. Each function returns the clean value."""

import math
import numbers
import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas.errors import InputError

Seed: TypeAlias = "int | np.random.Generator | np.random.SeedSequence | None"


def integer(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """A whole number in a range; a float such as 1e6 will do."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and abs(value) < math.inf and value % 1 == 0):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    whole = int(value)
    if not least <= whole <= most:
        allowed = f"at least {least}" if most == math.inf else f"between {least} and {most}"
        raise InputError(f"{name} must be {allowed}, not {whole}")
    return whole


def finite_array(name: str, values: ArrayLike, bound: float = math.inf) -> NDArray[np.float64]:
    """A new array of finite numbers, none larger in size than the bound."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO" or values is None:
            raise TypeError
        array = given.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold real numbers, not {values!r:.60}") from None
    if not (finite := np.isfinite(array)).all():
        raise InputError(f"{name} must be finite, not {array[~finite][0]}")
    if (outside := np.abs(array) > bound).any():
        raise InputError(f"{name} must be between {-bound:g} and {bound:g}, not {array[outside][0]}")
    return array


def same_shape(names: str, *arrays: NDArray[Any]) -> None:
    """After broadcasting."""
    try:
        np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        raise InputError(f"{names} must have matching shapes") from None


def finite(name: str, value: Any, bound: float = math.inf) -> float:
    array = finite_array(name, value, bound)
    if array.ndim:
        raise InputError(f"{name} must be a single number")
    return float(array)


def positive(name: str, value: Any) -> float:
    if (number := finite(name, value)) <= 0:
        raise InputError(f"{name} must be positive, not {number:g}")
    return number


def choice(name: str, value: Any, allowed: tuple[str, ...]) -> str:
    if not (isinstance(value, str) and value in allowed):
        raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
    return value


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(f"a seed must be a non-negative integer or a NumPy generator, not {rng!r}") from None


def thread_count(threads: int | None) -> int:
    """By default, the number of cores that this process may use."""
    if threads is not None:
        return integer("threads", threads, 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
