"""A model in each of the forms that some kernel reads. Each is built when it is first needed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cavitas.ising.adjacency import component_labels, edges_once
from cavitas.ising.chains.clusters import ComponentLists
from cavitas.ising.chains.couplings import Couplings, couplings_of
from cavitas.ising.chains.pulls import WeightedLists, neighbour_filters
from cavitas.ising.chains.traces import Edges, edges_of
from cavitas.ising.model import Model

_MAX_RUNGS, _MAX_TEMPERED_VERTICES = 96, 4096


@dataclass(frozen=True, eq=False)
class System:
    """Weights and beta stay apart, since the energy is measured even at beta = 0."""

    weights: scipy.sparse.csr_array  # as `Model.strengths` at beta = 1
    beta: float
    fields: NDArray[np.float64]
    scales_field: bool = False  # whether tempering weakens a uniform field too, which is slower

    @property
    def n(self) -> int:
        return len(self.fields)

    @cached_property
    def uniform(self) -> float:
        """The field, if it is the same everywhere and tempering leaves it alone; otherwise 0."""
        return 0.0 if self.scales_field or np.ptp(self.fields) else float(self.fields[0])

    @cached_property
    def typical_weight(self) -> float:
        return float(np.abs(self.weights.data).mean()) if self.weights.nnz else 1.0

    def tempering_scales(self) -> NDArray[np.float64] | None:
        """From 0 to 1, about one standard deviation of the log weight apart. None if that takes too many."""
        if self.n > _MAX_TEMPERED_VERTICES:
            return None
        terms = np.abs(np.append(self.beta * self.edges.weights, 2 * (self.fields - self.uniform)))
        scales = [0.0]
        while scales[-1] < 1 and len(scales) <= _MAX_RUNGS:
            # A term is taken to freeze at half the rate of a lone one, since others may work against it.
            spread = np.linalg.norm(terms / 2 / np.cosh(np.minimum(scales[-1] * terms / 4, 300)))
            step = 1 / max(float(spread), 1)
            scales.append(scales[-1] + (min(step, scales[-1] / 2) if scales[-1] * terms.max() > 4 else step))
        return np.array(scales) / scales[-1] if len(scales) <= _MAX_RUNGS else None

    @cached_property
    def couplings(self) -> Couplings:
        """Without the uniform field."""
        strengths = self.weights * self.beta
        strengths.eliminate_zeros()
        return couplings_of(Model(strengths, self.fields - self.uniform, np.empty(0)))

    @cached_property
    def edges(self) -> Edges:
        return edges_of(*edges_once(self.weights))

    @cached_property
    def weighted_lists(self) -> WeightedLists:
        weights = self.weights.data
        octets = weights.clip(-127, 127).astype(np.int8)
        return WeightedLists(
            self.weights.indptr.astype(np.uint32),
            self.weights.indices.astype(np.uint32),
            octets if (octets == weights).all() else weights,
            self.fields if np.ptp(self.fields) else self.fields[:1],
            self.beta,
            float(weights.sum()),
        )

    @cached_property
    def filters(self) -> NDArray[np.int64]:
        return neighbour_filters(self.weighted_lists)

    @cached_property
    def components(self) -> NDArray[np.int32]:
        """Of each vertex."""
        return component_labels(self.weights)

    @cached_property
    def component_lists(self) -> ComponentLists:
        joined = np.flatnonzero(np.diff(self.weights.indptr))
        sizes = np.unique_counts(self.components[joined]).counts
        return ComponentLists(
            np.append(0, sizes.cumsum()), joined[np.argsort(self.components[joined], kind="stable")]
        )

    @cached_property
    def bond_chances(self) -> NDArray[np.float64]:
        strengths = self.beta * self.edges.weights
        return np.copysign(np.expm1(-np.abs(strengths)), strengths)
