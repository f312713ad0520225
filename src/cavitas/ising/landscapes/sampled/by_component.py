"""Samples the components of a graph apart, since chains can hardly move a whole one between phases."""

import math
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import NotConverged
from cavitas.ising.budget import deadline_in, seconds_until
from cavitas.ising.landscapes.components import Components, exact_landscape, multiply
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.landscapes.sampled.driver import Driver, load_kernels
from cavitas.ising.model import Model
from cavitas.ising.requests import Effort

_ENUMERATED = 20  # components up to this size are counted exactly, except for the largest
_MAX_TERMS = 4e6  # in the product of the components' polynomials; past this the graph is sampled whole
_MARGIN = 0.8  # of tol, since pooling the replicates of several components blurs their errors


def sample_landscape(model: Model, effort: Effort) -> Landscape:
    if effort.seconds is not None:
        load_kernels(effort.device)
    components = Components(model)
    if not 0 < model.n * (model.n - int(components.sizes[0])) <= _MAX_TERMS:
        return Driver(model, effort).run()

    deadline, tol = deadline_in(effort.seconds), effort.tol
    parts = list(components)
    count = max(1, int((components.sizes > _ENUMERATED).sum()))
    counted = exact_landscape(parts[count:], effort.threads)
    part_tol = tol if count == 1 else _MARGIN * tol / math.sqrt(count)
    while True:
        sampled, failure = _sample_each(parts[:count], effort._replace(tol=part_tol), deadline)
        whole = _shifted(reduce(multiply, [*sampled, counted]), model.baseline)
        if failure:
            raise NotConverged(failure, whole)
        assert whole.stderr is not None
        if whole.stderr.max() <= tol:
            return whole
        part_tol *= _MARGIN * tol / whole.stderr.max()


def _sample_each(
    parts: list[Model], effort: Effort, deadline: float | None
) -> tuple[list[Landscape], str | None]:
    """With the reason why one failed, if one did. The others still run, to complete the partial result."""
    results, failure = [], None
    total = remaining = sum(part.n for part in parts)
    for part in parts:
        left = seconds_until(deadline)  # time that one part does not need passes on to the others
        seconds = None if left is None else left * part.n / remaining
        own = effort._replace(seconds=seconds, share=effort.share * part.n / total)
        try:
            results.append(Driver(part, own).run())
        except NotConverged as error:
            if error.partial is None:
                raise
            results.append(error.partial)
            failure = failure or str(error)
        remaining -= part.n
    return results, failure


def _shifted(product: Landscape, baseline: NDArray[np.float64]) -> Landscape:
    """With the baseline added. Where exact components dominate, rounding is the larger error."""
    assert product.replicates is not None and product.stderr is not None
    rounding = 64 * np.finfo(float).eps * (np.abs(product.log_z).max() + np.abs(baseline).max())
    stderr = np.where(product.stderr > 0, np.maximum(product.stderr, rounding), 0)
    return replace(
        product, log_z=product.log_z + baseline, stderr=stderr, replicates=product.replicates + baseline
    )
