"""Means, fits and tables, for the reports of both studies."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import sem


class Fit(NamedTuple):
    """The coefficient of the first term. Its error is widened if the form fits badly."""

    value: float
    stderr: float
    misfit: float  # chi squared for each degree of freedom


def means(rows: Sequence[ArrayLike]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Of each row, with errors from its scatter."""
    return np.array([np.mean(row) for row in rows]), np.array([sem(row) for row in rows])


def fit(terms: Sequence[ArrayLike], values: NDArray[np.float64], errors: NDArray[np.float64]) -> Fit:
    """Weighted least squares for a constant plus multiples of the terms."""
    design = np.column_stack([*terms, np.ones(len(values))]) / errors[:, None]
    inverse = np.linalg.pinv(design)
    coefficients = inverse @ (values / errors)
    misfit = ((design @ coefficients - values / errors) ** 2).sum() / (len(values) - len(coefficients))
    return Fit(coefficients[0], np.linalg.norm(inverse[0]) * max(misfit, 1) ** 0.5, misfit)


def table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    """In Markdown."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|--:" * len(headings) + "|", *lines[1:]])
