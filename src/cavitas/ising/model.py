"""The Ising model on a graph, reduced to what a count needs."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cavitas import checks
from cavitas.errors import InputError
from cavitas.graphs.graph import Graph
from cavitas.ising.adjacency import symmetric_matrix
from cavitas.ising.requests import Field

_MAX_LOG_WEIGHT = 1e100


@dataclass(frozen=True, eq=False)
class Model:
    """Relative to all minus, the log weight is 2 sum_v fields_v [v plus] - sum_e strengths_e [ends differ].

    Adding `baseline[k]` gives the log weight of a state with k plus spins. It absorbs loops, and as much
    of the field as is uniform.

    Equally, it is `ceiling` + `uniform` * (2k - n), less |strength| for each unsatisfied edge and 2 |field|
    for each spin against its field. That form adds no large terms of opposite sign.
    """

    strengths: scipy.sparse.csr_array  # beta * weight, symmetric, sorted, without zeros or a diagonal
    fields: NDArray[np.float64]
    baseline: NDArray[np.float64]
    uniform: float = 0.0
    ceiling: float = 0.0

    @property
    def n(self) -> int:
        return len(self.fields)

    @property
    def symmetric(self) -> bool:
        """Whether flipping every spin keeps the relative log weight."""
        return not self.fields.any()

    @property
    def magnitude(self) -> float:
        """The most that a state can lie below the ceiling."""
        return float(np.abs(self.strengths.data).sum() / 2 + 2 * np.abs(self.fields).sum())

    def ceiling_at_each_k(self) -> NDArray[np.float64]:
        return self.ceiling + self.uniform * (2.0 * np.arange(self.n + 1) - self.n)

    def aligned_log_weight(self, spin: float) -> float:
        """Of the state in which every spin is this one, relative to the ceiling."""
        return float(
            np.minimum(self.strengths.data, 0).sum() / 2 + np.minimum(2 * spin * self.fields, 0).sum()
        )

    def restricted(self, vertices: NDArray[Any]) -> "Model":
        """To some vertices and the edges among them. Its baseline and ceiling are 0."""
        strengths = self.strengths[vertices][:, vertices].sorted_indices()
        return Model(strengths, self.fields[vertices], np.zeros(len(vertices) + 1))


def build_model(graph: Graph, beta: float, field: Field, *, centred: bool = True) -> Model:
    """Unless `centred`, the fields stay as they are and `uniform` is 0, as a sum over all k needs."""
    n = graph.n
    if isinstance(field, Mapping):
        field = _fields_by_label(graph, field)
    fields = checks.finite_array("field", field, _MAX_LOG_WEIGHT)
    if fields.shape not in ((), (n,)):
        raise InputError(
            f"field must be one number, or one for each of {n} vertices; its shape is {fields.shape}"
        )
    check_strengths(graph, beta)
    uniform = float(np.median(fields)) if centred else 0.0
    fields = np.broadcast_to(fields, n) - uniform

    proper = graph.edges[:, 0] != graph.edges[:, 1]
    strengths = symmetric_matrix(n, graph.edges[proper], graph.weights[proper])
    strengths.data *= beta
    if not strengths.data.all():
        strengths.eliminate_zeros()
    baseline = beta * graph.weights.sum() - fields.sum() + uniform * (2.0 * np.arange(n + 1) - n)
    loops = beta * graph.weights[~proper].sum()
    ceiling = loops + strengths.data.sum(where=strengths.data > 0) / 2 + np.abs(fields).sum()
    return Model(strengths, fields, baseline, uniform, float(ceiling))


def check_strengths(graph: Graph, beta: float) -> None:
    if max(abs(beta), 1) * float(np.abs(graph.weights).max(initial=0)) > _MAX_LOG_WEIGHT:
        raise InputError(
            f"the weights, and beta times the weights, must be below {_MAX_LOG_WEIGHT:g} in size"
        )


def _fields_by_label(graph: Graph, fields: Mapping[Hashable, float]) -> list[float]:
    """Vertices that are not named have no field."""
    known = set(graph.labels)
    for label in fields:
        if label not in known:
            raise InputError(f"field names the vertex {label!r:.60}, which the graph does not have")
    return [fields.get(label, 0.0) for label in graph.labels]
