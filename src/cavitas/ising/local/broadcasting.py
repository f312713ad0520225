"""`ising.broadcast`: exact samples of the tree measure."""

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.errors import TooLarge
from cavitas.graphs.graph import Graph, check_size
from cavitas.ising.theory.tree import RegularTree

_MAX_SPINS = 4 * 10**9
MAX_DEPTH = 30
_CHUNK = 2**16  # spins drawn at once


def broadcast(
    degree: int, beta: float, eta: float, depth: int, *, replicas: int = 1, rng: checks.Seed = None
) -> tuple[Graph, NDArray[np.int8]]:
    """The ball of the regular tree around vertex 0, and spins on it from the measure of magnetization eta.

    The root is plus with probability (1 + eta) / 2, and each child follows its parent by the broadcast
    matrix. Vertices are numbered level by level; row v - 1 of the edges is (the parent of v, v). The spins
    have shape (replicas, vertices), with independent rows.
    """
    tree, eta = RegularTree(degree, beta), checks.finite("eta", eta, 1)
    depth, replicas = checks.integer("depth", depth, 0, MAX_DEPTH), checks.integer("replicas", replicas, 1)
    degree, generator = tree.degree, checks.generator(rng)
    check_size(n := ball_size(degree, depth))
    if n * replicas > _MAX_SPINS:
        raise TooLarge(f"{n * replicas:,} spins are more than the limit of {_MAX_SPINS:,}")
    parents = np.maximum((np.arange(n) - 2) // (degree - 1), 0)

    from cavitas.ising.local.kernels import pass_down  # loads Numba

    spins = np.empty((replicas, n), np.int8)
    plus_chances = np.append(tree.broadcast_matrix(eta)[0, ::-1], (1 + eta) / 2)
    rows = max(1, _CHUNK // n)
    for first in range(0, replicas, rows):
        pass_down(spins[first : first + rows], parents, plus_chances, generator)
    return Graph(n, np.column_stack([parents[1:], np.arange(1, n)])), spins


def ball_size(degree: int, depth: int) -> int:
    return 1 + degree * sum((degree - 1) ** level for level in range(depth))
