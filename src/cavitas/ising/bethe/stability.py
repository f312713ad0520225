"""Small changes about a fixed point.

One parallel update multiplies them by a matrix similar to M: the non-backtracking matrix, with each edge
weighted by its correlation coefficient c. By Ihara and Bass, det(I - M) = det(A) prod(1 - c^2), where the
n by n matrix A is the Hessian of the Bethe free energy in the magnetizations, scaled to unit variances.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse
from scipy.linalg import eigvalsh_tridiagonal

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.beliefs import Beliefs
from cavitas.ising.bethe.network import Network
from cavitas.jit import kernel

_ROUND, _MOST_ROUNDS = 8, 24  # multiplications by M between two looks at the modes
_RESOLVED = 1e-6  # the residual of a mode whose eigenvalue is then good to about its square
_CONTRACTION, _PROOF_STEPS = 0.9, 16
_LANCZOS_STEPS = 300
_EPSILON = np.finfo(float).eps
_FLAT = 1e-9  # a curvature below this is not evidently positive


class Modes(NamedTuple):
    isolated: Floats  # the largest eigenvalues of M, as far as they are real and stand clear of the rest
    rest: float  # the size of the largest other one, estimated from how fast perturbations grow

    @property
    def radius(self) -> float:
        return float(np.abs(self.isolated).max()) if len(self.isolated) else self.rest


def spectral_radius(network: Network, coefficients: Floats) -> float:
    """Of M. To 6 digits if the largest eigenvalue stands clear of the rest, and otherwise to about 1%."""
    return leading_modes(network, coefficients, 2, wanted=1).radius


def contracts(network: Network, sizes: Floats) -> bool:
    """True only if M has a spectral radius below 0.9, for all weights of at most these sizes."""
    return _shrinks(network.offsets, network.reverse, sizes, np.ones_like(sizes), np.empty_like(sizes))


def leading_modes(
    network: Network, coefficients: Floats, count: int, negligible: float = 0.0, wanted: int | None = None
) -> Modes:
    """By iterating `count` vectors, until `wanted` modes are resolved or the rest is `negligible`."""
    weights = network.on_core(coefficients)
    if not weights.any():
        return Modes(np.empty(0), 0.0)
    # M is symmetric under the form x . metric . reversed(y), which squares the precision of an eigenvalue.
    metric = weights / np.abs(weights).max()
    vectors = np.random.default_rng(0).standard_normal((count, len(weights)))
    vectors[0] = 1 if np.ptp(np.sign(coefficients)) < 2 else vectors[0]
    images, growths = np.empty_like(vectors), []
    for done in range(1, _MOST_ROUNDS + 1):
        growth = np.zeros(count)
        for step in range(_ROUND):
            for vector, image in zip(vectors, images, strict=True):
                _multiply(network.offsets, network.reverse, weights, vector, image)
            vectors, images = images, vectors
            if step % 2:
                growth += _orthonormalize(vectors)
        growths.append(growth / _ROUND)
        sizes = np.sort(np.exp(np.mean(growths[done // 2 :], axis=0)))[::-1]
        if done < 2:
            continue
        for vector, image in zip(vectors, images, strict=True):
            _multiply(network.offsets, network.reverse, weights, vector, image)
        isolated, blurred = _resolved_eigenvalues(network, metric, vectors, images)
        if len(isolated) >= (wanted or count) or (sizes[len(isolated)] < negligible and not blurred):
            break
    return Modes(isolated, float(sizes[min(len(isolated), count - 1)]))


def _orthonormalize(vectors: Floats) -> Floats:
    """In place. Returns the logarithm of each one's length, without its parts along the earlier ones."""
    lengths = np.empty(len(vectors))
    for index, vector in enumerate(vectors):
        for earlier in vectors[:index]:
            vector -= (earlier @ vector) * earlier
        lengths[index] = max(np.sqrt(vector @ vector), 1e-150)
        vector /= lengths[index]
    return np.log(lengths)


def _resolved_eigenvalues(
    network: Network, metric: Floats, vectors: Floats, images: Floats
) -> tuple[Floats, bool]:
    """Those of the subspace that are accurate, and whether another is on its way to that."""
    values, mixtures = np.linalg.eig(vectors @ images.T)
    found, blurred = [], False
    for value, mixture in zip(values, mixtures.T, strict=True):
        if abs(value.imag) <= _RESOLVED * abs(value) and value:
            mixture = (mixture.real + mixture.imag) / np.linalg.norm(mixture.real + mixture.imag)
            mode, image = mixture @ vectors, mixture @ images
            residual = np.linalg.norm(image - value.real * mode) / abs(value)
            blurred |= _RESOLVED < residual < 0.1
            if residual <= _RESOLVED:
                dual = metric * mode[network.reverse]
                overlap = dual @ mode
                found.append(dual @ image / overlap if abs(overlap) > 1e-3 else value.real)
    return np.array(found), blurred


@kernel
def _multiply(
    offsets: np.ndarray, reverse: np.ndarray, weights: Floats, vector: Floats, image: Floats
) -> None:
    for vertex in range(len(offsets) - 1):
        total = 0.0
        for entry in range(offsets[vertex], offsets[vertex + 1]):
            image[entry] = weights[entry] * vector[reverse[entry]]
            total += image[entry]
        for entry in range(offsets[vertex], offsets[vertex + 1]):
            image[entry] = total - image[entry]


@kernel
def _shrinks(offsets: np.ndarray, reverse: np.ndarray, sizes: Floats, vector: Floats, image: Floats) -> bool:
    """Whether a power of M has small row sums, which bound its radius. It gives up if they stall."""
    earlier = float(len(vector))
    for power in range(1, _PROOF_STEPS + 1):
        _multiply(offsets, reverse, sizes, vector, image)
        total, is_small, bound = 0.0, True, _CONTRACTION**power
        for row_sum in image:
            total += row_sum
            is_small &= row_sum < bound
        if is_small or total > _CONTRACTION * earlier:
            return is_small
        vector, image, earlier = image, vector, total
    return False


def hessian_entries(network: Network, coefficients: Floats) -> tuple[Floats, Floats]:
    """Of A, above: at each vertex, and at each entry."""
    beside = coefficients / np.minimum(coefficients**2 - 1, -_EPSILON)
    return 1 - network.vertex_sums(beside * coefficients), beside


def hessian(network: Network, coefficients: Floats) -> scipy.sparse.csr_array:
    diagonal, beside = hessian_entries(network, coefficients)
    return (scipy.sparse.diags_array(diagonal) + network.matrix(beside)).tocsr()


def is_local_maximum(beliefs: Beliefs, constrained: bool) -> bool:
    """Of the Bethe log Z, among all magnetizations or those with the same sum. By the Lanczos iteration."""
    matrix = hessian(beliefs.network, beliefs.coefficients)
    scale = 1 / np.sqrt(matrix.diagonal())
    normal = scale * np.sqrt(beliefs.variances) * constrained
    normal /= np.linalg.norm(normal) or 1

    vector = np.random.default_rng(0).standard_normal(len(scale))
    vector /= np.linalg.norm(vector)
    previous, diagonal, beside = np.zeros_like(vector), [], [0.0]
    for _ in range(min(_LANCZOS_STEPS, 2 * len(scale))):
        along = normal @ vector
        image = scale * (matrix @ (scale * (vector - along * normal)))
        image += (along - normal @ image) * normal - beside[-1] * previous
        diagonal.append(image @ vector)
        image -= diagonal[-1] * vector
        beside.append(float(np.linalg.norm(image)))
        if beside[-1] < _FLAT:
            break
        previous, vector = vector, image / beside[-1]
    return bool(eigvalsh_tridiagonal(diagonal, beside[1:-1])[0] > _FLAT)
