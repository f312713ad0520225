"""What a case is, and how two answers are compared."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.timing import Timed

Agreement = Callable[[Any, Any], bool]


def close(relative: float = 0.0, absolute: float = 0.0) -> Agreement:
    def agree(ours: Any, theirs: Any) -> bool:
        first, second = np.asarray(ours, float), np.asarray(theirs, float)
        return first.shape == second.shape and np.allclose(first, second, relative, absolute)

    return agree


def equal(ours: Any, theirs: Any) -> bool:
    return np.array_equal(ours, theirs)


ROUNDING = close(1e-7, 1e-12)


@dataclass(frozen=True)
class Search:
    """A job with a budget, whose time is that which it needs to do as well as the peer.

    Attributes:
        quality: Takes a budget, a seed and the input. More is better, as is more of the peer's answer.
        least: The first budget. It doubles until the median of three seeds is good enough.
    """

    quality: Callable[..., float]
    least: float = 2.5e-4


@dataclass(frozen=True)
class Sized:
    """A job that is told the peer's answer, and stops there: `run` takes that and the input."""

    run: Callable[..., Any]


@dataclass(frozen=True)
class Case:
    """One job, on several inputs.

    Attributes:
        job: A public name or a command. A variant may follow, after a colon.
        ours: Takes an input's arguments and gives an answer, or a `Timed`. So do the peers.
        peers: By name; the one that comes out best is shown. A peer gives None to decline an input.
        inputs: By description, the smallest first: the arguments, or what makes them.
        agree: Takes our answer and the peer's; None if they cannot be compared.
        is_overhead: The peer does the same work with Cavitas or Matplotlib, so that this is no race.
        work: The part of the job that is not start-up.
    """

    job: str
    ours: Callable[..., Any] | Search | Sized
    peers: Mapping[str, Callable[..., Timed | Any]]
    inputs: Mapping[str, tuple | Callable[[], tuple]]
    agree: Agreement | None = ROUNDING
    is_overhead: bool = False
    work: Callable[..., Any] | None = None

    @property
    def name(self) -> str:
        return self.job.partition(":")[0]


def given(pattern: str, *inputs: tuple) -> dict[str, tuple]:
    """Inputs that are plain numbers, described by formatting them."""
    return {pattern.format(*arguments): arguments for arguments in inputs}
