"""What a fixed point of the messages says: marginals, correlations and the Bethe free energy."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.network import Network
from cavitas.jit import inline, kernel

_BLOCK = 1 << 15  # entries are worked on in blocks, which bounds the memory and stays in the cache
_UNDERFLOW = -700.0


@dataclass(frozen=True, eq=False)
class Beliefs:
    network: Network
    messages: Floats  # as logarithms
    field: float  # the uniform one that was added to the model's, to hold the magnetization
    log_odds: Floats  # of a plus spin at each vertex
    iterations: int

    @property
    def magnetizations(self) -> Floats:
        return np.tanh(self.log_odds / 2)

    @cached_property
    def variances(self) -> Floats:
        """p (1 - p) at each vertex."""
        decay = np.exp(-np.abs(self.log_odds))
        return decay / (1 + decay) ** 2

    @cached_property
    def log_z_terms(self) -> Floats:
        """Entropy less mean penalties, for each vertex with its edges to later ones.

        They add up to the Bethe log Z, relative to the model's ceiling and without the added field. In this
        form, an error in the messages enters only with the weight of the states that it concerns.
        """
        terms = np.empty(self.network.n)
        _log_z_terms(self.network.offsets, *self._arrays(), self.network.model.fields, terms)
        return terms

    @property
    def log_z(self) -> float:
        return float(self.log_z_terms.sum())

    def pair_means(self) -> Floats:
        """For each entry, the mean product of the spins at its ends."""
        means = np.empty(len(self.messages))
        _pair_means(*self._arrays(), means)
        return means

    @cached_property
    def coefficients(self) -> Floats:
        """For each entry, Pearson's correlation of its ends: the geometric mean of its messages' slopes."""
        values = np.empty(len(self.messages))
        for entries in self._edge_blocks():
            strengths = self.network.strengths[entries]
            size = np.abs(strengths)
            # A slope is sinh(s) / (cosh(s) + cosh(x)), for the log odds x of the sender without this edge.
            ratios = [
                1 + np.exp(-2 * size) + np.exp(np.minimum(np.abs(x) - size, 300)) + np.exp(-np.abs(x) - size)
                for x in self._cavities(entries)
            ]
            values[entries] = values[self.network.reverse[entries]] = (
                -np.sign(strengths) * np.expm1(-2 * size) / np.sqrt(ratios[0] * ratios[1])
            )
        return values

    def _edge_blocks(self) -> Iterator[NDArray[np.intp]]:
        """One entry of each edge."""
        reverse = self.network.reverse
        for start in range(0, len(reverse), _BLOCK):
            block = np.arange(start, min(start + _BLOCK, len(reverse)))
            yield block[reverse[block] > block]

    def _cavities(self, entries: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """The log odds of the two ends, without this edge."""
        back, neighbours = self.network.reverse[entries], self.network.neighbours
        return (
            self.log_odds[neighbours[back]] - self.messages[back],
            self.log_odds[neighbours[entries]] - self.messages[entries],
        )

    def _arrays(self) -> tuple[NDArray[np.uint32], NDArray[np.uint32], Floats, Floats, Floats]:
        network = self.network
        return network.neighbours, network.reverse, network.strengths, self.messages, self.log_odds


@inline
def _weight(log_weight: float) -> float:
    return math.exp(log_weight) if log_weight > _UNDERFLOW else 0.0


@inline
def _pair(first: float, second: float, strength: float) -> tuple[float, float]:
    """From its ends' cavity log odds: an edge's entropy less its mean penalty, and its mean product."""
    is_alike = (first > 0) == (second > 0)
    agreement = strength if is_alike else -strength
    # In the four states neither end goes against its odds, or the weak one, the strong one, or both.
    kept, turned = max(-agreement, 0.0), max(agreement, 0.0)  # the penalties of the first and the second
    weak, strong = min(abs(first), abs(second)), max(abs(first), abs(second))
    least = min(kept, weak + turned)
    costs = kept - least, weak + turned - least, strong + turned - least, weak + strong + kept - least
    other = _weight(-max(costs[0], costs[1]))
    neither, one = (1.0, other) if kept == least else (other, 1.0)
    another, both = _weight(-costs[2]), _weight(-costs[3])
    even, odd = neither + both, one + another
    mean_cost = neither * costs[0] + one * costs[1] + another * costs[2] + both * costs[3]
    term = math.log(even + odd) + (mean_cost - even * kept - odd * turned) / (even + odd)
    return term, (even - odd if is_alike else odd - even) / (even + odd)


@kernel
def _log_z_terms(
    offsets: NDArray[np.uint32],
    neighbours: NDArray[np.uint32],
    reverse: NDArray[np.uint32],
    strengths: Floats,
    messages: Floats,
    log_odds: Floats,
    fields: Floats,
    terms: Floats,
) -> None:
    for vertex in range(len(terms)):
        own, entries = log_odds[vertex], range(offsets[vertex], offsets[vertex + 1])
        decay = math.exp(-abs(own))
        unlikely = decay / (1 + decay)
        total = (1.0 - len(entries)) * (math.log1p(decay) + abs(own) * unlikely)
        total -= 2 * abs(fields[vertex]) * (unlikely if own * fields[vertex] > 0 else 1 - unlikely)
        for entry in entries:
            if neighbours[entry] > vertex:
                other = log_odds[neighbours[entry]] - messages[entry]
                total += _pair(own - messages[reverse[entry]], other, strengths[entry])[0]
        terms[vertex] = total


@kernel
def _pair_means(
    neighbours: NDArray[np.uint32],
    reverse: NDArray[np.uint32],
    strengths: Floats,
    messages: Floats,
    log_odds: Floats,
    means: Floats,
) -> None:
    for entry in range(len(means)):
        back = reverse[entry]
        if back > entry:
            first = log_odds[neighbours[back]] - messages[back]
            second = log_odds[neighbours[entry]] - messages[entry]
            means[entry] = means[back] = _pair(first, second, strengths[entry])[1]
