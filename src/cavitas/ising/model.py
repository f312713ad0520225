"""The Ising model on a graph, reduced to what a count at fixed magnetization needs."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.errors import InputError
from cavitas.graphs.graph import Graph

_MAX_LOG_WEIGHT = 1e100


@dataclass(frozen=True, eq=False)
class Model:
    """Relative to all minus, the log weight is 2 sum_v fields_v [v plus] - sum_e strengths_e [ends differ].

    Adding `baseline[k]` gives the log weight of a state with k plus spins. It absorbs loops, and as much
    of the field as is uniform.
    """

    strengths: scipy.sparse.csr_array  # beta * weight, symmetric, sorted, without zeros or a diagonal
    fields: NDArray[np.float64]
    baseline: NDArray[np.float64]

    @property
    def n(self) -> int:
        return len(self.fields)

    @property
    def symmetric(self) -> bool:
        """Whether flipping every spin keeps the relative log weight."""
        return not self.fields.any()


def build_model(graph: Graph, beta: float, field: ArrayLike) -> Model:
    n = graph.n
    fields = checks.finite_array("field", field, _MAX_LOG_WEIGHT)
    if fields.shape not in ((), (n,)):
        raise InputError(
            f"field must be one number, or one for each of {n} vertices; its shape is {fields.shape}"
        )
    if max(abs(beta), 1) * float(np.abs(graph.weights).max(initial=0)) > _MAX_LOG_WEIGHT:
        raise InputError(
            f"the weights, and beta times the weights, must be below {_MAX_LOG_WEIGHT:g} in size"
        )
    uniform = float(np.median(fields))
    fields = np.broadcast_to(fields, n) - uniform

    proper = graph.edges[:, 0] != graph.edges[:, 1]
    one_way = scipy.sparse.csr_array(
        (graph.weights[proper], graph.edges[proper].T.astype(np.int32)), shape=(n, n)
    )
    strengths = (one_way + one_way.T) * beta
    strengths.eliminate_zeros()
    strengths.sort_indices()
    baseline = beta * graph.weights.sum() - fields.sum() + uniform * (2.0 * np.arange(n + 1) - n)
    return Model(strengths, fields, baseline)
