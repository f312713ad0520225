"""Where the messages start, and which fixed point is kept when there are several."""

from contextlib import suppress

import numpy as np

from cavitas.errors import NotConverged
from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.beliefs import Beliefs
from cavitas.ising.bethe.iteration import Search, Settings, settle_at, settle_freely
from cavitas.ising.bethe.network import Network
from cavitas.ising.bethe.stability import contracts, spectral_radius

_CERTAIN = 1e101  # log odds beyond any field
_NUDGE = 1e-3
_TIE = 1e-9  # in log Z, for each vertex of a component
_SAME = 1e-7  # fixed points whose messages are closer than this tie, by far
_MARGINAL = 1 + 1e-3  # a spectral radius up to this is not evidently above 1


def log_odds_of(start: str | Floats, n: int) -> Floats:
    """Of a named start, or of magnetizations. "random" is the same on every call."""
    if not isinstance(start, str):
        with np.errstate(divide="ignore"):
            return np.clip(2 * np.arctanh(start), -_CERTAIN, _CERTAIN)
    if start == "random":
        return np.random.default_rng(0).standard_normal(n)
    return np.full(n, {"plus": _CERTAIN, "minus": -_CERTAIN, "uniform": 0.0}[start])


def fixed_point_at(network: Network, k: int, settings: Settings) -> Search:
    """The one reached from equal magnetizations."""
    start = np.zeros(network.n)
    # At zero field and k = n/2 this start is a fixed point itself, even if its neighbours in k all leave it.
    if 2 * k == network.n and network.model.symmetric and not is_homogeneous(network):
        with suppress(NotConverged):
            return (yield from settle_at(network, k, _NUDGE * log_odds_of("random", network.n), settings))
    return (yield from settle_at(network, k, start, settings))


def is_homogeneous(network: Network) -> bool:
    """Whether every vertex sees the same tree."""
    return not any(
        len(values) and np.ptp(values)
        for values in (network.degrees, network.strengths, network.model.fields)
    )


def best_fixed_point(network: Network, settings: Settings) -> Search:
    """In each component, the one of the largest Bethe log Z among those reached from a few starts."""
    names = ["plus"] if network.model.symmetric else ["plus", "minus"]
    if network.strengths.min(initial=0) < 0:
        names.append("random")
    if network.is_forest or _has_one_fixed_point(network, thorough=len(names) > 1):
        return (yield from settle_freely(network, log_odds_of("uniform", network.n), settings))
    found, failure = [], None
    for name in names:
        try:
            found.append((yield from settle_freely(network, log_odds_of(name, network.n), settings)))
        except NotConverged as error:
            failure = error
    if found:
        return _best_in_each_component(found)
    assert failure is not None
    # At a critical point the approach is endlessly slow, but the limit is known.
    if network.model.symmetric and settings.max_iterations is None:
        disordered = yield from settle_freely(network, log_odds_of("uniform", network.n), settings)
        radius = spectral_radius(network, disordered.coefficients)
        if radius <= _MARGINAL and failure.partial.log_z <= disordered.log_z + _TIE * network.n:
            return disordered
    raise failure


def _has_one_fixed_point(network: Network, thorough: bool) -> bool:
    """Whether the update is a contraction, whatever the fields. A thorough test costs a few sweeps."""
    if (network.degrees.max() - 1) * np.tanh(np.abs(network.strengths).max() / 2) < 0.9:
        return True
    return thorough and contracts(network, np.tanh(np.abs(network.strengths) / 2))


def _best_in_each_component(found: list[Beliefs]) -> Beliefs:
    """Ties go to the earlier start."""
    best, network = found[0], found[0].network
    for other in found[1:]:
        if np.abs(other.messages - best.messages).max() < _SAME:
            continue
        gains = np.bincount(network.components, other.log_z_terms - best.log_z_terms - _TIE)
        better = (gains > 0)[network.components]
        if better.all():
            best = other
        elif better.any():
            messages = np.where(better.repeat(network.degrees), other.messages, best.messages)
            log_odds = np.where(better, other.log_odds, best.log_odds)
            best = Beliefs(network, messages, 0.0, log_odds, max(best.iterations, other.iterations))
    return best
