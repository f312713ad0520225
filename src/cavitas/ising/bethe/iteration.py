"""Iterates the messages to a fixed point, in a given field or at a given magnetization."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from cavitas.errors import NotConverged
from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.beliefs import Beliefs
from cavitas.ising.bethe.holding import holding_field, responsive_holding_field
from cavitas.ising.bethe.messages import Messages
from cavitas.ising.bethe.network import Network

# A task, as in `cavitas.parallel`, that ends by returning its fixed point.
Search: TypeAlias = Generator[float, None, Beliefs]
# Given a damping and a number, it runs from one to so many iterations, and returns the change of each.
_Update: TypeAlias = Callable[[float, int], list[float]]

_DAMPINGS = (0.0, 0.5, 0.9)  # by default, the next is tried whenever progress stalls
_FEWEST_ITERATIONS, _MOST_MESSAGES = 1_000, 2e10
_PATIENCE = 100  # iterations in which the change must reach a new low, or the messages move on steadily
_LONGEST_DRIFT = 5_000  # iterations without a new low, after which even moving on counts as stalling
_FIRM = 20.0  # the log odds of a start that must still yield to the field
_CHUNK = 10_000_000  # messages between two reports of progress


@dataclass(frozen=True)
class Settings:
    damping: float | None = None
    tol: float = 1e-10
    max_iterations: int | None = None  # the user's, in place of every rule for giving up
    most_by_default: int = 50_000


def settle_freely(network: Network, start: Floats, settings: Settings) -> Search:
    """From the log odds `start`, by updating the vertices in turn."""
    messages = Messages(network, start)
    return (yield from _iterate(messages, lambda damping, _: [messages.update_in_turn(damping)], settings))


def settle_at(network: Network, k: int, start: Floats, settings: Settings) -> Search:
    """With k plus spins on average, 0 < k < n.

    Before each parallel update, the uniform field is set to what gives k under the present messages. That
    removes the one mode which is unstable between the spinodals.
    """
    if start.any():
        start = np.clip(start - np.median(start), -_FIRM, _FIRM)
    field = holding_field(start, False, k, math.log(k / (network.n - k)) / 2)
    messages = Messages(network, start + 2 * field, field)

    def hold_and_update(damping: float, most: int) -> list[float]:
        return messages.hold_and_update(k, damping, settings.tol, most)

    def forest_log_odds(field: float) -> Floats:
        messages.field = field
        messages.update_in_turn(0.0)
        return messages.log_odds_before_field()

    def solve_forest(_damping: float, _most: int) -> list[float]:
        forest_log_odds(responsive_holding_field(forest_log_odds, k))
        return [0.0]

    beliefs = yield from _iterate(messages, solve_forest if network.is_forest else hold_and_update, settings)
    if abs(beliefs.magnetizations.sum() - (2 * k - network.n)) > max(1e-6, 100 * settings.tol * network.n):
        raise NotConverged("belief propagation did not converge: no field holds this magnetization", beliefs)
    return beliefs


def _iterate(messages: Messages, update: _Update, settings: Settings) -> Search:
    network = messages.network
    affordable = int(_MOST_MESSAGES / (len(network.reverse) + 1))
    limit = settings.max_iterations or max(_FEWEST_ITERATIONS, min(affordable, settings.most_by_default))
    dampings = list(_DAMPINGS) if settings.damping is None else [settings.damping]
    lowest, lowest_at, travelled, waypoint = math.inf, 0, 0.0, None
    iteration, period = 0, _PATIENCE // 2
    while iteration < limit:
        until_look = period - (iteration - lowest_at) % period
        most = min(until_look, limit - iteration, 1 + _CHUNK // (len(network.reverse) + 1))
        for change in update(dampings[0], most):
            iteration += 1
            travelled += change * (1 - dampings[0])
            if change < 0.9 * lowest:
                lowest, lowest_at, waypoint = change, iteration, None
        if change <= settings.tol:
            break
        yield min(1.0, max(0.0, math.log(min(lowest, change)) / math.log(settings.tol)))
        if iteration > lowest_at and (iteration - lowest_at) % period == 0:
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
