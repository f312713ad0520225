"""The spectral gap of a network, to a small relative error however small it is."""

from collections.abc import Generator

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.linalg.blas import daxpy

from cavitas.errors import NotConverged
from cavitas.ising.arrays import Floats
from cavitas.ising.relaxation.exact.network import Network
from cavitas.ising.relaxation.exact.wells import WellBasis

# Relative. Eigenvalues this close may be confused; those 1,000 times as far apart, once in about 1,000 cases.
_RESIDUAL = 1e-10
_LANCZOS_LEAST_GAP = 1e-3  # below this, the other method is quicker
_MAX_ITERATIONS = 3000
_BASIS, _KEPT = 12, 4


def find_gap(network: Network) -> Generator[float, None, float]:
    """1 - lambda_2. No heat-bath chain has a negative eigenvalue, so it is the absolute gap too."""
    rng = np.random.default_rng(0)  # a random start overlaps every eigenvector, whatever the symmetries
    gap = yield from _lanczos(network, rng)
    if gap is None:
        gap = yield from _davidson(WellBasis(network), rng)
    return gap


def _lanczos(network: Network, rng: np.random.Generator) -> Generator[float, None, float | None]:
    """The least eigenvalue of I - P on functions of mean 0; None once it proves to be small."""
    law = network.law
    current, previous = rng.standard_normal(len(law)) / np.sqrt(len(law) * law), np.zeros(len(law))
    current -= law @ current
    weighted = law * current
    length = np.sqrt(weighted @ current)
    diagonal: list[float] = []
    off_diagonal: list[float] = []
    for iteration in range(_MAX_ITERATIONS):
        current /= length
        following = daxpy(previous, network.generator(current), a=-length)
        diagonal.append(weighted @ following / length)
        following = daxpy(current, following, a=-diagonal[-1])
        following -= law @ following
        np.multiply(law, following, out=weighted)
        length = np.sqrt(weighted @ following)
        values, vectors = eigh_tridiagonal(diagonal, off_diagonal, select="i", select_range=(0, 0))
        if values[0] < _LANCZOS_LEAST_GAP:
            break
        residual = length * abs(vectors[-1, 0]) / values[0]
        if residual < _RESIDUAL:
            return float(values[0])
        yield _progress(residual) if iteration else 0.0
        off_diagonal.append(length)
        previous, current = current, following
    return None


def _davidson(basis: WellBasis, rng: np.random.Generator) -> Generator[float, None, float]:
    """Maximizes Var(f) / Dirichlet(f). Unlike a least eigenvalue, a largest one keeps its digits.

    The search space has the rows of `space`, orthonormal in the Dirichlet form.
    """
    candidate = basis.random(rng)
    space, flows = np.empty((2, _BASIS, len(candidate)))
    variances, size, earlier = np.zeros((_BASIS, _BASIS)), 0, np.zeros(0)
    for _ in range(_MAX_ITERATIONS):
        candidate -= (flows[:size] @ candidate) @ space[:size]
        flow = basis.dirichlet(candidate)
        length = np.sqrt(flow @ candidate)
        space[size], flows[size] = candidate / length, flow / length
        variances[size, : size + 1] = space[: size + 1] @ basis.variance(space[size])
        size += 1

        values, vectors = np.linalg.eigh(variances[:size, :size])
        best = vectors[:, -1]
        misfit = best @ flows[:size] - basis.variance(best @ space[:size]) / values[-1]
        candidate = basis.precondition(misfit)
        residual = np.sqrt(abs(misfit @ candidate))
        if residual < _RESIDUAL:
            return float(1 / values[-1])
        yield _progress(residual)

        if size == _BASIS:
            # The step before keeps the momentum of conjugate gradients through a restart.
            kept = np.linalg.qr(np.column_stack([vectors[:, ::-1][:, :_KEPT], np.append(earlier, 0)]))[0]
            size, best = _KEPT + 1, best @ kept
            space[:size], flows[:size] = kept.T @ space, kept.T @ flows
            variances[:size, :size] = kept.T @ _symmetrized(variances) @ kept
        earlier = best
    raise NotConverged(f"the spectral gap did not settle in {_MAX_ITERATIONS:,} iterations")


def _symmetrized(lower: Floats) -> Floats:
    return np.tril(lower) + np.tril(lower, -1).T


def _progress(residual: float) -> float:
    return max(0.0, float(np.log(residual) / np.log(_RESIDUAL)))
