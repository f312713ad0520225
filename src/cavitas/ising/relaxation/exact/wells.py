"""Coordinates in which a cold chain is well conditioned.

Its slow functions are nearly constant on each metastable well, and rounding inside a well would swamp the
flow between wells. So a function is stored as its deviations from each well's mean, followed by the steps
between those means along a spanning tree of the wells. No sum here cancels across scales.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import coo_array, csgraph

from cavitas.errors import TooLarge
from cavitas.ising.arrays import Floats
from cavitas.ising.relaxation.exact import kernels
from cavitas.ising.relaxation.exact.network import Network

# A cluster is a well if its widest exit, over the probability of its likeliest state, is below a rate.
# The first rate is tried that leaves few enough wells.
_RATES = ((3e-4, 100), (3e-5, 200), (3e-6, 400), (3e-7, 2100))


def find_wells(network: Network) -> NDArray[np.uint16]:
    """The well of each state. Shallow clusters merge across their widest exits, in Boruvka's rounds."""
    clusters, peaks = np.arange(len(network.law), dtype=np.int32), network.law
    for rate, most in _RATES:
        while (count := len(peaks)) > 1:
            widest, beyond = np.zeros(count), np.zeros(count, np.int32)
            kernels.widest_exits(*network.moves, clusters, widest, beyond)
            if not len(shallow := np.flatnonzero(widest > rate * peaks)):
                break
            exits = coo_array((np.ones(len(shallow)), (shallow, beyond[shallow])), shape=(count, count))
            count, merged = csgraph.connected_components(exits, directed=False)
            clusters, earlier, peaks = merged[clusters], peaks, np.zeros(count)
            np.maximum.at(peaks, merged, earlier)
        if count <= most:
            return clusters.astype(np.uint16)
    raise TooLarge(f"at this beta the chain has {count:,} metastable wells, past the limit of {most:,}")


class WellBasis:
    """The Dirichlet form and the variance as matrices, and an approximate inverse of the first."""

    def __init__(self, network: Network) -> None:
        self.network, self.wells = network, find_wells(network)
        self.index = self.wells.astype(np.intp)
        self.mass = np.bincount(self.index, network.law)
        count = len(self.mass)
        self.diagonal, between = np.zeros(len(network.law)), np.zeros((count, count))
        kernels.add_conductances(*network.moves, self.wells, self.diagonal, between)

        resistance = -np.log(between, where=between > 0, out=np.zeros_like(between))
        order, parent = csgraph.breadth_first_order(csgraph.minimum_spanning_tree(resistance), 0, False)
        self.children, self.parents = order[1:], parent[order[1:]]
        self.below = np.zeros((count, count - 1))  # [well, edge]: 1 if the well hangs from that tree edge
        for edge, child in enumerate(self.children):
            self.below[child] = self.below[parent[child]]
            self.below[child, edge] = 1
        below, above = self.below, 1 - self.below

        # Two edges' sets of wells are nested or disjoint, so each entry has terms of one sign.
        nested, leaving = below[self.children] > 0, below.T @ between @ above
        energy = np.where(nested, leaving, np.where(nested.T, leaving.T, -below.T @ between @ below))
        self.scale = 1 / np.sqrt(energy.diagonal())
        self.factor = cho_factor(energy * self.scale * self.scale[:, None])
        inside = np.outer(self.mass @ below, self.mass @ above)
        self.covariance = np.where(
            nested, inside, np.where(nested.T, inside.T, -np.outer(self.mass @ below, self.mass @ below))
        )

    def random(self, rng: np.random.Generator) -> Floats:
        """With about equal Dirichlet energy in every direction."""
        sizes = np.concatenate([np.sqrt(self.diagonal), 1 / self.scale])
        return self.precondition(sizes * rng.standard_normal(len(sizes)))

    def dirichlet(self, f: Floats) -> Floats:
        deviations, steps = self._split(f)
        out, between = np.empty_like(f), np.zeros((len(self.mass),) * 2)
        kernels.net_flows_with_steps(
            *self.network.moves, self.wells, self._drops(steps), deviations, out, between
        )
        out[len(deviations) :] = ((between - between.T) @ (1 - self.below) * self.below).sum(axis=0)
        return out

    def variance(self, f: Floats) -> Floats:
        deviations, steps = self._split(f)
        means = (self.below * steps) @ (self.mass @ (1 - self.below))
        means -= ((1 - self.below) * steps) @ (self.mass @ self.below)
        return np.concatenate([self.network.law * (deviations + means[self.index]), self.covariance @ steps])

    def precondition(self, residual: Floats) -> Floats:
        """A Jacobi step on the states, plus an exact solve on the wells."""
        on_states, on_tree = self._split(residual)
        change = on_states / self.diagonal
        means = np.bincount(self.index, self.network.law * change) / self.mass
        steps = self.scale * cho_solve(self.factor, self.scale * on_tree)
        return np.concatenate(
            [change - means[self.index], steps + means[self.children] - means[self.parents]]
        )

    def _split(self, f: Floats) -> tuple[Floats, Floats]:
        return f[: len(self.wells)], f[len(self.wells) :]

    def _drops(self, steps: Floats) -> Floats:
        """[a, b]: the mean on well a less that on b, from the steps on the path between them alone."""
        one_way = (self.below * steps) @ (1 - self.below).T
        return one_way - one_way.T
