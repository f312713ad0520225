"""The general ansatz: a mixture of products, equations (70) to (76) and Appendix B, fitted numerically."""

from dataclasses import dataclass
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
    ones = np.ones((1, *factors.shape[1:]))
    before = np.concatenate([ones, factors[:-1]]).cumprod(axis=0)
    return before * np.concatenate([ones, factors[:0:-1]]).cumprod(axis=0)[::-1]


class _Loss:
    """Equation (154) over the squared norm of the update. Sphere i takes the rows of `allowed`."""

    def __init__(self, previous: _Message, allowed: Array) -> None:
        self.previous = previous
        p, c, g = previous
        free = np.einsum("sx,bjtx->jbst", allowed, g, optimize=True).prod(axis=0)
        self.z = np.einsum("st,t,b,bst->", allowed, p, c, free)
        if self.z < 1e-250:
            raise InputError("the previous message leaves no room for another sphere")
        overlaps = np.einsum("sx,ajtx,bjtx->jabst", allowed, g, g, optimize=True).prod(axis=0)
        self.norm = np.einsum("st,t,a,b,abst->", allowed, p**2, c, c, overlaps) / self.z**2

    def __call__(self, message: _Message) -> tuple[float, _Message]:
        """With its gradient, which gives the stationarity conditions (158) to (161)."""
        p, c, g = message
        old_p, old_c, old_g = self.previous
        own = np.einsum("ajsx,bjsx->jabs", g, g)
        own_all = own.prod(axis=0)
        shared = g[:, None, :-1] @ old_g.swapaxes(-1, -2)  # [a, b, j, s, t]
        weights = np.outer(old_c, old_p)[:, None, :] / self.z  # [b, 1, t]
        to_last = (shared.prod(axis=2) * weights).sum(axis=1)  # [a, s, t]
        cross = (to_last * g[:, -1]).sum(axis=-1)
        square = np.einsum("b,abs->as", c, own_all)

        by_g = np.einsum("b,jabs,bjsx->ajsx", c, _without_each(own), g) * p[:, None]
        others = np.moveaxis(_without_each(np.moveaxis(shared, 2, 0)), 0, 2)
        by_g[:, :-1] -= ((others * (weights * g[:, None, -1])[:, :, None]) @ old_g).sum(axis=1)
        by_g[:, -1] -= to_last
        by_g *= c[:, None, None, None] * p[:, None]
        halves = c @ (square * p - cross), (square * p - cross) @ p, by_g
        value = 1 + c @ (square * p - 2 * cross) @ p / self.norm
        return value, _Message(*(2 * half / self.norm for half in halves))


def _minimize(loss: _Loss, start: _Message) -> tuple[_Message, float, bool]:
    """Over laws y^2 / sum y^2, which can reach 0. Entries that start at 0 stay there."""
    from scipy.optimize import minimize  # SciPy would slow every start of the command line

    ends = np.cumsum([part.size for part in start])[:-1]

    def unpack(roots: Array) -> list[Array]:
        return [part.reshape(like.shape) for part, like in zip(np.split(roots, ends), start, strict=True)]

    def laws(parts: list[Array]) -> _Message:
        return _Message(*(part**2 / (part**2).sum(axis=-1, keepdims=True) for part in parts))

    def objective(roots: Array) -> tuple[float, Array]:
        parts = unpack(roots)
        message = laws(parts)
        value, slopes = loss(message)
        gradients = [
            2
            * part
            * (slope - (slope * law).sum(axis=-1, keepdims=True))
            / (part**2).sum(axis=-1, keepdims=True)
            for part, law, slope in zip(parts, message, slopes, strict=True)
        ]
        return value, np.concatenate([gradient.ravel() for gradient in gradients])

    roots = np.concatenate([np.sqrt(part).ravel() for part in start])
    options = {"maxiter": _MAX_ITERATIONS, "ftol": 1e-13, "gtol": 1e-8}
    found = minimize(objective, roots, jac=True, method="L-BFGS-B", options=options)
    return laws(unpack(found.x)), max(0.0, float(found.fun)), bool(found.nit < _MAX_ITERATIONS)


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

    steps = []
    for i in range(3, spheres + 1):
        # With one row, equation (71) has no p, and the sum over the previous position carries 1.
        loss = _Loss(message._replace(p=np.ones(q)) if homogeneous else message, allowed[:rows])
        guess = allowed[:rows] * np.exp(_JITTER * generator.normal(size=(terms, i - 1, rows, q)))
        (p, c, g), error, converged = _minimize(loss, _Message(np.ones(rows), np.ones(terms), guess))
        message = _Message(message.p, c, g[:, :, 0, between]) if homogeneous else _Message(p, c, g)
        steps.append(MixtureStep(i, float(loss.z), float(error * loss.norm), error, converged, *message))
    return steps
