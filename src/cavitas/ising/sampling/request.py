"""Checks what `ising.sample` was asked for. Nothing here is slow to import."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cavitas import checks
from cavitas.devices import checked_device
from cavitas.errors import InputError, TooLarge
from cavitas.graphs.graph import Graph
from cavitas.ising.arrays import Signs
from cavitas.ising.magnetization import chosen_k
from cavitas.ising.requests import checked_spins
from cavitas.ising.sampling.result import Samples

DYNAMICS = ("glauber", "plus", "kawasaki", "hybrid")
NAMED_STARTS = ("uniform", "plus", "minus")
DEFAULT_REPLICAS = 512
MAX_REPLICAS, MAX_SPINS, MAX_SWEEPS = 10_000_000, 10**10, 10**12
_DEFAULT_RECORDS, _MAX_RECORDS = 1 << 22, 1 << 28  # replicas times draws
_FEWEST_DEFAULT_DRAWS = 16

Start: TypeAlias = "str | ArrayLike | Samples"


class Space(NamedTuple):
    """The numbers of plus spins that a chain may have."""

    least: int
    most: int


def checked_replicas(n: int, replicas: Any) -> int:
    replicas = checks.integer("replicas", replicas, 1)
    if replicas > MAX_REPLICAS or replicas * n > MAX_SPINS:
        raise TooLarge(
            f"{replicas:,} replicas of {n:,} spins are past the limit of {MAX_REPLICAS:,} replicas "
            f"or {MAX_SPINS:,} spins in all"
        )
    return replicas


def checked_spacing(replicas: int, sweeps: int, every: Any) -> int:
    """The sweeps between draws: by default 1, unless the traces would grow large."""
    if every is None:
        return max(1, -(-sweeps // max(_DEFAULT_RECORDS // replicas, _FEWEST_DEFAULT_DRAWS)))
    every = checks.integer("every", every, 1, max(sweeps, 1))
    if replicas * (sweeps // every) > _MAX_RECORDS:
        raise TooLarge(f"replicas * sweeps / every is past the limit of {_MAX_RECORDS:,}")
    return every


def given_signs(graph: Graph, start: Start) -> Signs | None:
    """Rows of spins; None for a uniform start."""
    if isinstance(start, str):
        if start == "planted":
            raise InputError("for a planted start, pass the spins that ising.planted returns as start")
        checks.choice("start", start, NAMED_STARTS)
        return None if start == "uniform" else np.full((1, graph.n), 1 if start == "plus" else -1, np.int8)
    return checked_spins("start", graph, start)


def checked_space(n: int, dynamics: str, eta: Any, k: Any, given: Signs | None) -> Space:
    checks.choice("dynamics", dynamics, DYNAMICS)
    k = chosen_k(n, eta, k)
    if dynamics != "kawasaki" and k is not None:
        raise InputError(
            f"eta and k fix the magnetization, which needs the dynamics kawasaki, not {dynamics}"
        )
    if dynamics == "glauber":
        return Space(0, n)
    counts = np.empty(0, np.int64) if given is None else np.count_nonzero(given > 0, axis=1)
    if dynamics != "kawasaki":
        space = Space((n + 1) // 2, n)
    elif k is None and given is None:
        raise InputError("the dynamics kawasaki keeps the magnetization: give eta, k, or spins to start from")
    else:
        k = int(counts[0]) if k is None else k
        space = Space(k, k)
    if len(outside := counts[(counts < space.least) | (counts > space.most)]):
        needed = "exactly" if dynamics == "kawasaki" else "at least"
        raise InputError(f"a start has {outside[0]} plus spins, but this chain keeps {needed} {space.least}")
    return space


def check_device(device: str, dynamics: str, sequential: bool, groups: int) -> None:
    if device == "cuda" and not (dynamics == "glauber" or (dynamics == "kawasaki" and sequential)):
        raise InputError(
            "the device cuda runs the dynamics glauber, and kawasaki in sequential order; "
            "the steps of the other chains depend on all earlier ones"
        )
    if device == "cuda" and groups > 1:
        raise InputError("on the device cuda all replicas are one group; use several seeds instead")
    checked_device(device)
