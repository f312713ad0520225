"""The total-variation distance from equilibrium, step by step or in long jumps.

Times are 0 to 8, and then four in each doubling. A law is kept as its density against the stationary one.
"""

from collections.abc import Generator, Iterator
from itertools import count

import numpy as np
from scipy.linalg.blas import daxpy

from cavitas.errors import TooLarge
from cavitas.ising.adjacency import owners_of
from cavitas.ising.arrays import Floats
from cavitas.ising.relaxation.exact.network import Network

_MIXED = 1e-3  # by default, a curve ends here
_DENSE_STATES = 1024
_TRUNCATION = 1e-11
_SAFE_NORM = 1e4  # of a density: an expansion's errors are relative to this
_TIMES_IN_A_JUMP, _BLOCK = 8, 8
_MOVE_BUDGET, _PRODUCTS = 2e9, (600, 20_000)  # the default effort, and its limits in products with P
_MORE_ON_REQUEST = 50

# Distances at successive times; None only reports that work goes on.
Distances = Iterator[tuple[float, float] | None]


def distance_curve(
    network: Network, start: Floats, steps: float | None
) -> Generator[float, None, tuple[Floats, Floats]]:
    """Times and distances, until `steps`; or by default until the chain has mixed or the effort is spent."""
    products = np.clip(_MOVE_BUDGET / max(1, len(network.moves.targets)), *_PRODUCTS)
    points = (
        _by_squaring(network, start)
        if len(start) <= _DENSE_STATES
        else _by_jumps(network, start, products * (1 if steps is None else _MORE_ON_REQUEST), steps)
    )
    curve = [(0.0, _distance(start, network.law))]
    for point in points:
        curve += [point] if point else []
        time, distance = curve[-1]
        if distance < _MIXED if steps is None else time >= steps:
            break
        yield 1 - distance if steps is None else time / steps
    times, distances = np.array(curve).T
    return times, distances


def _distance(law: Floats, stationary: Floats) -> float:
    return float(np.abs(law - stationary).sum() / 2)


def _strides() -> Iterator[int]:
    """From each time to the next."""
    return (2 ** max(0, index // 4 - 1) for index in count())


def _by_squaring(network: Network, law: Floats) -> Distances:
    """Powers of the dense matrix. They only add positive terms, so that no escape rate is too small."""
    starts, targets, conductances = network.moves
    power = np.zeros((len(law), len(law)))
    np.add.at(power, (owners_of(starts), targets), conductances)
    power /= network.law[:, None]
    np.fill_diagonal(power, np.maximum(1 - power.sum(axis=1), 0))
    time, exponent = 0, 1
    for stride in _strides():
        if stride > exponent:
            power, exponent = power @ power, stride
            power /= power.sum(axis=1, keepdims=True)
        law, time = law @ power, time + stride
        yield float(time), _distance(law, network.law)


def _by_jumps(network: Network, start: Floats, products: float, steps: float | None) -> Distances:
    law, strides, time = network.law, _strides(), 0
    density = start / law
    while True:
        norm = float(np.sqrt((law * density) @ density))
        is_safe = norm < _SAFE_NORM
        ahead = np.cumsum([next(strides) for _ in range(_TIMES_IN_A_JUMP if is_safe else 1)])
        if steps is not None:
            ahead = ahead[: np.searchsorted(ahead, steps - time) + 1]
        costs = _degrees(ahead, norm) if is_safe else ahead
        needed = costs[-1] if steps is None else max(costs[-1], _degrees(np.array([steps - time]), 1.0)[0])
        if steps is not None and needed > products:
            raise TooLarge("so many sweeps are past the limit of work for a chain of this many states")
        affordable = ahead[costs <= products]
        jump = (
            _expand(network, density, affordable, costs) if is_safe else _step(network, density, affordable)
        )
        reached = iter(affordable.tolist())
        for found in jump:
            if found is not None:
                density = found
            yield None if found is None else (float(time + next(reached)), _distance(law * density, law))
        if len(affordable) < len(ahead):
            return
        time, products = time + int(ahead[-1]), products - costs[-1]


def _step(network: Network, density: Floats, ahead: Floats) -> Iterator[Floats | None]:
    for steps in ahead:
        for _ in range(steps):
            density = density - network.generator(density)
            yield None
        yield density


def _degrees(steps: Floats, norm: float) -> Floats:
    """Of the expansions. By Hoeffding's inequality the coefficients past m add up to 2 exp(-m^2 / steps)."""
    return np.minimum(steps, np.ceil(np.sqrt(steps * np.log(2 * norm / _TRUNCATION))))


def _expand(network: Network, density: Floats, ahead: Floats, degrees: Floats) -> Iterator[Floats | None]:
    """The density after each number t of steps, for only about sqrt(30 t) products.

    The spectrum of P is in [0, 1], and P^t = sum_j C(2t, t + j) 4^-t T_|j|(2P - 1) in Chebyshev polynomials.
    """
    if not len(ahead):
        return
    orders = np.arange(int(degrees[len(ahead) - 1]) + _BLOCK)
    ratios = np.maximum(ahead[:, None] - orders[:-1], 0) / (ahead[:, None] + orders[1:])
    coefficients = np.column_stack([np.ones(len(ahead)), 2 * ratios.cumprod(axis=1)])
    coefficients *= orders <= degrees[: len(ahead), None]
    coefficients /= coefficients.sum(axis=1, keepdims=True)

    sums, terms = np.zeros((len(ahead), len(density))), np.empty((_BLOCK, len(density)))
    # Reinsch's form of the recurrence carries differences of terms, which keeps slow modes accurate.
    terms[0], change, done = density, np.zeros(len(density)), 0
    for order in count():
        row = order % _BLOCK
        if order:
            change = daxpy(network.generator(terms[row - 1]), change, a=-4 if order > 1 else -2)
            np.add(terms[row - 1], change, out=terms[row])
            yield None
        if row == _BLOCK - 1 or order == degrees[len(ahead) - 1]:
            sums[done:] += coefficients[done:, order - row : order + 1] @ terms[: row + 1]
            while degrees[done] <= order:
                yield sums[done]
                if (done := done + 1) == len(ahead):
                    return
