"""The general ansatz: a mixture of products, equations (70) to (76) and Appendix B, fitted numerically."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.errors import InputError, TooLarge
from cavitas.hamming.messages.setting import STARTS, Step, checked_chain

MAX_LENGTH, MAX_SPHERES = 8, 24
_MAX_WORK = 1e7  # multiplications in one evaluation of the loss
_MAX_ITERATIONS = 2000
_JITTER = 0.3

Array = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class MixtureStep(Step):
    """With the fitted message, whose last three attributes index points by their binary digits.

    Attributes:
        converged: Whether the minimization reached a stationary point, which may be a local one.
        p: The probability of each position of sphere i.
        c: The weight of each term.
        g: g[term, j, position of sphere i, position of sphere j + 1].
    """

    converged: bool
    p: Array
    c: Array
    g: Array


class _Message(NamedTuple):
    p: Array
    c: Array
    g: Array


def _without_each(factors: Array) -> Array:
    """Along axis 0, the product of all the other factors."""
    others = np.ones_like(factors)
    for j in range(1, len(factors)):  # cumprod is slow along this axis
        np.multiply(others[j - 1], factors[j - 1], out=others[j])
    after = factors[-1]
    for j in reversed(range(len(factors) - 1)):
        others[j] *= after
        after = after * factors[j]
    return others


class _Loss:
    """Equation (154) over the squared norm of the update. Sphere i takes the rows of `allowed`."""

    def __init__(self, previous: _Message, allowed: Array) -> None:
        p, c, g = previous
        free = np.einsum("sx,bjtx->jbst", allowed, g, optimize=True).prod(axis=0)
        self.z = np.einsum("st,t,b,bst->", allowed, p, c, free)
        if self.z < 1e-250:
            raise InputError("the previous message leaves no room for another sphere")
        overlaps = np.einsum("sx,ajtx,bjtx->jabst", allowed, g, g, optimize=True).prod(axis=0)
        self.norm = np.einsum("st,t,a,b,abst->", allowed, p**2, c, c, overlaps) / self.z**2
        # The terms b and the positions t share one axis, so that each sphere j takes one matrix product.
        self._old = np.ascontiguousarray(g.swapaxes(0, 1)).reshape(g.shape[1], -1, g.shape[-1])  # [j, bt, x]
        self._old_transposed = np.ascontiguousarray(self._old.swapaxes(1, 2))
        self._weights = np.outer(c, p) / self.z  # [b, t]

    def __call__(self, message: _Message) -> tuple[float, _Message]:
        """With its gradient, which gives the stationarity conditions (158) to (161)."""
        p, c, g = message
        g = np.ascontiguousarray(g.swapaxes(0, 1))  # [j, a, s, x]
        earlier, last = g[:-1], g[-1]
        own = np.einsum("jasx,jbsx->jabs", g, g)
        own_others = _without_each(own)
        square = np.einsum("b,abs->as", c, own_others[0] * own[0])
        shared = earlier.reshape(len(earlier), -1, g.shape[-1]) @ self._old_transposed  # [j, as, bt]
        others = _without_each(shared).reshape(*earlier.shape[:3], *self._weights.shape)
        others *= self._weights  # [j, a, s, b, t]
        to_last = (others[0] * shared[0].reshape(others[0].shape)).sum(axis=2)
        cross = np.vecdot(to_last, last)

        by_g = np.einsum("jabs,jbsx->jasx", own_others * np.outer(c, p), g)
        others *= last[:, :, None]
        by_g[:-1] -= (others.reshape(shared.shape) @ self._old).reshape(earlier.shape)
        by_g[-1] -= to_last
        by_g *= np.outer(c, p)[:, :, None]
        halves = c @ (square * p - cross), (square * p - cross) @ p, by_g.swapaxes(0, 1)
        value = 1 + c @ (square * p - 2 * cross) @ p / self.norm
        return value, _Message(*(half * (2 / self.norm) for half in halves))


def _minimize(loss: _Loss, start: _Message) -> tuple[_Message, float, bool]:
    """Over laws y^2 / sum y^2, which can reach 0. Entries that start at 0 stay there."""
    from scipy.optimize import minimize  # SciPy would slow every start of the command line

    spans = list(pairwise(accumulate((part.size for part in start), initial=0)))

    def unpack(roots: Array) -> tuple[_Message, list[Array]]:
        """The laws, and each y / sum y^2."""
        parts = [roots[slice(*span)].reshape(like.shape) for span, like in zip(spans, start, strict=True)]
        scaled = [part / np.vecdot(part, part)[..., None] for part in parts]
        return _Message(*map(np.multiply, parts, scaled)), scaled

    def objective(roots: Array) -> tuple[float, Array]:
        message, scaled = unpack(roots)
        value, slopes = loss(message)
        halves = [
            (part * (slope - np.vecdot(slope, law)[..., None])).ravel()
            for part, law, slope in zip(scaled, message, slopes, strict=True)
        ]
        return value, 2 * np.concatenate(halves)

    # Roots of one length have like curvatures, which halves the iterations.
    roots = np.concatenate([np.sqrt(part / part.sum(axis=-1, keepdims=True)).ravel() for part in start])
    options = {"maxiter": _MAX_ITERATIONS, "ftol": 1e-13, "gtol": 1e-8}
    found = minimize(objective, roots, jac=True, method="L-BFGS-B", options=options)
    return unpack(found.x)[0], max(0.0, float(found.fun)), bool(found.nit < _MAX_ITERATIONS)


def mixtures(
    length: int,
    distance: int,
    spheres: int,
    *,
    terms: int = 2,
    start: str = "liquid",
    homogeneous: bool = True,
    rng: checks.Seed = None,
) -> list[MixtureStep]:
    """For i = 3 .. spheres, the mixture of products that minimizes the error of the BP equations.

    Args:
        terms: The number of products in the mixture.
        start: The first sphere lies uniformly outside the second's ball ("liquid") or touches it ("contact").
        homogeneous: Keep the symmetry under translations. If not, the second sphere starts at the origin,
            and p is fitted too, as in Appendix B.
        rng: For the random starting point of each minimization.
    """
    space, spheres = checked_chain(length, distance, spheres, MAX_LENGTH, MAX_SPHERES)
    terms, generator = checks.integer("terms", terms, 1), checks.generator(rng)
    q = space.points
    rows = 1 if homogeneous else q  # by symmetry, sphere i may be held at the origin
    if terms**2 * spheres * rows * q**2 > _MAX_WORK:
        raise TooLarge("this mixture is too large to fit; use fewer terms or spheres, or shorter words")
    between = np.arange(q)[:, None] ^ np.arange(q)
    allowed = (np.bitwise_count(between) >= space.distance).astype(np.float64)
    first = (
        allowed
        if checks.choice("start", start, STARTS) == "liquid"
        else np.bitwise_count(between) == space.distance
    )
    message = _Message(
        np.full(q, 1 / q) if homogeneous else np.eye(q)[0], np.ones(1), (first / first[0].sum())[None, None]
    )

    places = np.flatnonzero(allowed[:rows].any(axis=0))  # where the earlier spheres can be
    steps = []
    for i in range(3, spheres + 1):
        # With one row, equation (71) has no p, and the sum over the previous position carries 1.
        p = np.ones(len(places)) if homogeneous else message.p[places]
        loss = _Loss(_Message(p, message.c, message.g[..., places[:, None], places]), allowed[:rows, places])
        g = allowed[:rows] * np.exp(_JITTER * generator.normal(size=(terms, i - 1, rows, q)))
        guess = _Message(np.ones(rows), np.ones(terms), g[..., places])
        (p, c, g[..., places]), error, converged = _minimize(loss, guess)
        message = _Message(message.p, c, g[:, :, 0, between]) if homogeneous else _Message(p, c, g)
        steps.append(MixtureStep(i, float(loss.z), float(error * loss.norm), error, converged, *message))
    return steps
