"""The landscape of a disconnected graph: the Z_k of its components multiply as polynomials."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cavitas.estimate import standard_error
from cavitas.ising.adjacency import component_labels
from cavitas.ising.exact.enumeration import enumerate_states
from cavitas.ising.exact.goals import Goal
from cavitas.ising.exact.solver import log_product
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.model import Model


class Components:
    """The connected components of a model, the largest first."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._labels = component_labels(model.strengths)
        self._size_of = np.bincount(self._labels)
        self.sizes = np.sort(self._size_of)[::-1]

    def __iter__(self) -> Iterator[Model]:
        """The baseline of each component is 0."""
        order = np.lexsort((self._labels, -self._size_of[self._labels]))
        strengths, fields = self._model.strengths[order][:, order].sorted_indices(), self._model.fields[order]
        for start, stop in pairwise(np.append(0, self.sizes.cumsum())):
            yield Model(strengths[start:stop, start:stop], fields[start:stop], np.zeros(stop - start + 1))


def exact_landscape(parts: Iterable[Model], threads: int) -> Landscape:
    """Of the graph whose components these are, by enumeration; relative to all spins minus."""
    log_z = np.zeros(1)
    for part in parts:
        log_z = log_product(log_z, enumerate_states(part, Goal.LANDSCAPE, threads))
    return Landscape(log_z - log_z[0], np.zeros_like(log_z), "exact")


def multiply(sampled: Landscape, other: Landscape) -> Landscape:
    """Of a sampled component and an independent one. Errors are carried to first order."""
    log_z = log_product(sampled.log_z, other.log_z)
    rows = min(len(part.replicates) for part in (sampled, other) if part.replicates is not None)
    short, long = sorted((sampled, other), key=lambda part: part.n)
    short_errors, long_errors = _errors(short, rows), _errors(long, rows)
    errors = np.zeros((rows, len(log_z)))
    for k, log_term in enumerate(short.log_z):
        window = slice(k, k + long.n + 1)
        share = np.exp(long.log_z + log_term - log_z[window])
        errors[:, window] += share * (long_errors + short_errors[:, k, None])
    return Landscape(log_z, standard_error(errors), "sampled", log_z + errors, sampled.sampling)


def _errors(part: Landscape, rows: int) -> NDArray[np.float64]:
    """The deviations of the replicates from their mean, pooled into as many as `rows`."""
    errors = np.zeros((rows, part.n + 1))
    if part.replicates is not None:
        count = len(part.replicates)
        np.add.at(errors, np.arange(count) % rows, (part.replicates - part.log_z) * (rows / count))
    return errors
