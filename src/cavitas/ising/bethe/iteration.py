"""Iterates the messages to a fixed point, in a given field or at a given magnetization."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from cavitas.errors import NotConverged
from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.beliefs import Beliefs
from cavitas.ising.bethe.messages import Messages
from cavitas.ising.bethe.network import Network

# A task, as in `cavitas.parallel`, that ends by returning its fixed point.
Search: TypeAlias = Generator[float, None, Beliefs]

_DAMPINGS = (0.0, 0.5, 0.9)  # by default, the next is tried whenever progress stalls
_FEWEST_ITERATIONS, _MOST_MESSAGES = 1_000, 2e10
_PATIENCE = 100  # iterations in which the change must reach a new low, or the messages move on steadily
_LONGEST_DRIFT = 5_000  # iterations without a new low, after which even moving on counts as stalling
_FIRM = 20.0  # the log odds of a start that must still yield to the field
_ROOT_STEPS = 2000  # enough to bisect the whole range of doubles


@dataclass(frozen=True)
class Settings:
    damping: float | None = None
    tol: float = 1e-10
    max_iterations: int | None = None  # the user's, in place of every rule for giving up
    most_by_default: int = 50_000


def settle_freely(network: Network, start: Floats, settings: Settings) -> Search:
    """From the log odds `start`, by updating the vertices in turn."""
    messages = Messages(network)
    messages.start_from(start)
    return (yield from _iterate(messages, messages.update_in_turn, settings))


def settle_at(network: Network, k: int, start: Floats, settings: Settings) -> Search:
    """With k plus spins on average, 0 < k < n.

    Before each parallel update, the uniform field is set to what gives k under the present messages. That
    removes the one mode which is unstable between the spinodals.
    """
    messages, fields = Messages(network), network.model.fields
    start = np.clip(start - np.median(start), -_FIRM, _FIRM)
    messages.set_field(_holding_field(lambda field: start + 2 * field, k, 0.0))
    messages.start_from(start + 2 * messages.field)

    def hold_and_update(damping: float) -> float:
        log_odds = 2 * fields + messages.received()
        messages.set_field(_holding_field(lambda field: log_odds + 2 * field, k, messages.field))
        return messages.update_in_parallel(damping)

    def forest_log_odds(field: float) -> Floats:
        messages.set_field(field)
        messages.update_in_turn(0.0)
        return 2 * (fields + field) + messages.received()

    def solve_forest(_damping: float) -> float:
        forest_log_odds(_holding_field(forest_log_odds, k, 0.0))
        return 0.0

    beliefs = yield from _iterate(messages, solve_forest if network.is_forest else hold_and_update, settings)
    if abs(beliefs.magnetizations.sum() - (2 * k - network.n)) > max(1e-6, 100 * settings.tol * network.n):
        raise NotConverged("belief propagation did not converge: no field holds this magnetization", beliefs)
    return beliefs


def _iterate(messages: Messages, update: Callable[[float], float], settings: Settings) -> Search:
    network = messages.network
    affordable = int(_MOST_MESSAGES / (len(network.reverse) + 1))
    limit = settings.max_iterations or max(_FEWEST_ITERATIONS, min(affordable, settings.most_by_default))
    dampings = list(_DAMPINGS) if settings.damping is None else [settings.damping]
    lowest, lowest_at, travelled, waypoint = math.inf, 0, 0.0, None
    for iteration in range(1, limit + 1):
        change = update(dampings[0])
        if change <= settings.tol:
            break
        yield min(1.0, max(0.0, math.log(min(lowest, change)) / math.log(settings.tol)))
        travelled += change * (1 - dampings[0])
        if change < 0.9 * lowest:
            lowest, lowest_at, waypoint = change, iteration, None
        elif (iteration - lowest_at) % (_PATIENCE // 2) == 0:
            position = messages.logarithms()
            # Messages that drift, as near a critical point, are getting somewhere; those that circle are not.
            circles = waypoint is not None and np.abs(position - waypoint).max() < 0.2 * travelled
            if circles or iteration - lowest_at >= _LONGEST_DRIFT:
                if len(dampings) > 1:
                    dampings.pop(0)
                    lowest = math.inf
                elif settings.max_iterations is None and iteration - lowest_at >= 3 * _PATIENCE:
                    break
            waypoint, travelled = position, 0.0

    log_odds = 2 * (network.model.fields + messages.field) + messages.received()
    beliefs = Beliefs(network, messages.take_logarithms(), messages.field, log_odds, iteration)
    if not change <= settings.tol:
        raise NotConverged(
            f"belief propagation did not converge: after {iteration:,} iterations, with damping "
            f"{dampings[0]:g}, a message still changed by {change:.2g}",
            beliefs,
        )
    return beliefs


def _holding_field(log_odds_in: Callable[[float], Floats], k: int, field: float) -> float:
    """The uniform field in which the mean number of plus spins is k, by secants inside a growing bracket."""
    low, high, reach, previous = -math.inf, math.inf, 1.0, None
    for _ in range(_ROOT_STEPS):
        log_odds = log_odds_in(field)
        decay = np.exp(-np.abs(log_odds))
        unlikely = decay / (1 + decay)
        # Whole spins and small corrections are added apart, so that a plateau does not drown in rounding.
        surplus = np.count_nonzero(~np.signbit(log_odds)) - k - np.copysign(unlikely, log_odds).sum()
        slope = 2 * float(unlikely.sum() - unlikely @ unlikely)
        if abs(surplus) <= 1e-13 * slope:
            break
        low, high = (low, field) if surplus > 0 else (field, high)
        if previous and (secant := (surplus - previous[1]) / (field - previous[0])) > 2 * slope:
            slope = secant  # on a forest the messages respond too
        step = -surplus / slope if abs(surplus) < reach * slope else -math.copysign(reach, surplus)
        stalled = previous is not None and abs(surplus) > abs(previous[1]) / 2
        previous, reach = (field, float(surplus)), 2 * reach
        if math.isfinite(high - low):
            field = field + step if low < field + step < high and not stalled else (low + high) / 2
        else:
            field += math.copysign(reach, step) if stalled else step
        if (field == previous[0] and not stalled) or field in (low, high):
            break
    return float(field)
