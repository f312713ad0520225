"""What a fixed point of the messages says: marginals, correlations and the Bethe free energy."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.network import Network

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

    @property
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
        network, size = self.network, np.abs(self.log_odds)
        decay = np.exp(-size)
        unlikely = decay / (1 + decay)
        against = np.where(self.log_odds * network.model.fields > 0, unlikely, 1 - unlikely)
        terms = (1 - network.degrees) * (np.log1p(decay) + size * unlikely)
        terms -= 2 * np.abs(network.model.fields) * against
        for entries in self._edge_blocks():
            chances, log_chances, penalties = self._pair_law(entries)
            owners = network.neighbours[network.reverse[entries]]
            np.add.at(terms, owners, -(chances * (log_chances + penalties)).sum(axis=0))
        return terms

    @property
    def log_z(self) -> float:
        return float(self.log_z_terms.sum())

    def pair_means(self) -> Floats:
        """For each entry, the mean product of the spins at its ends."""
        means = np.empty(len(self.messages))
        for entries in self._edge_blocks():
            plus_plus, plus_minus, minus_plus, minus_minus = self._pair_law(entries)[0]
            means[entries] = means[self.network.reverse[entries]] = (
                plus_plus + minus_minus - plus_minus - minus_plus
            )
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

    def _pair_law(self, entries: NDArray[np.intp]) -> tuple[Floats, Floats, Floats]:
        """For the states ++, +-, -+ and --: the probability, its logarithm and the edge's penalty."""
        strengths = self.network.strengths[entries]
        if_equal, if_unequal = np.maximum(-strengths, 0), np.maximum(strengths, 0)
        penalties = np.array([if_equal, if_unequal, if_unequal, if_equal])
        first, second = (np.minimum([x, -x], 0) for x in self._cavities(entries))
        logs = (first[:, None] + second).reshape(4, -1) - penalties
        logs -= logs.max(axis=0)
        weights = np.exp(np.maximum(logs, _UNDERFLOW)) * (logs > _UNDERFLOW)
        total = weights.sum(axis=0)
        return weights / total, logs - np.log(total), penalties
