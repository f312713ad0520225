"""What the comparisons with the tree share: the measure to compare with, and averages over replicas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.errors import InputError
from cavitas.estimate import Estimate, standard_error
from cavitas.graphs.graph import Graph
from cavitas.ising.magnetization import eta_of
from cavitas.ising.theory.tree import MAX_BETA, RegularTree, tree_for


def tree_of(graph: Graph, beta: float) -> RegularTree:
    if not (tree := tree_for(graph, checks.finite("beta", beta, MAX_BETA))):
        raise InputError("the tree measure needs a regular graph of degree 3 or more, without weights")
    return tree


def measure_eta(spins: NDArray[np.int8], eta: float | None) -> float:
    """The magnetization of the tree measure to compare with."""
    if eta is not None:
        return checks.finite("eta", eta, 1)
    counts = {int(np.count_nonzero(row > 0)) for row in spins}
    if len(counts) > 1:
        raise InputError("the replicas differ in magnetization, so give the eta of the tree measure")
    return eta_of(spins.shape[1], counts.pop())


def average(rows: NDArray[np.float64], value: Any = None) -> Estimate[Any]:
    """Over independent rows. The error of one alone is NaN."""
    value = rows.mean(axis=0) if value is None else value
    return Estimate(value, standard_error(rows) if len(rows) > 1 else rows[0] * np.nan, "sampled")
