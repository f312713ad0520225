"""Flips of many spins at once, which carry a chain across barriers that single flips never cross.

A whole component can flip without changing any edge, so only the fields decide. So can a cluster of Swendsen
and Wang: one that is joined by satisfied edges, each kept with probability 1 - exp(-|beta w|).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.heat_bath import accept_exactly
from cavitas.ising.chains.traces import Edges
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import items, variable, vectors, with_part
from cavitas.lanes.random import random_reals
from cavitas.lanes.streams import BLOCK, Source, Stream
from cavitas.lanes.vector import reals_of, where, word_of


class ComponentLists(NamedTuple):
    """Component c has the vertices members[offsets[c] : offsets[c + 1]]. Lone vertices are left out."""

    offsets: NDArray[np.int64]
    members: NDArray[np.int64]


@kernel
def flip_components(
    components: ComponentLists,
    fields: NDArray[np.float64],
    spins: NDArray[np.uint64],
    in_use: NDArray[np.uint64],
    generator: NDArray[np.uint64],
) -> None:
    """Offer each component its flip, in the lanes in use. `fields` and `spins` are indexed by rung first."""
    state = vectors(generator)
    for rung, component in np.ndindex(len(spins), len(components.offsets) - 1):
        members = components.members[components.offsets[component] : components.offsets[component + 1]]
        taken = word_of(0)
        for part in range(len(in_use)):
            if in_use[part]:
                gain = reals_of(0.0)
                for vertex in members:
                    change = 2 * fields[rung, vertex]
                    if change:
                        gain = where(spins[rung, vertex, part], gain - change, gain + change)
                taken = with_part(taken, part, accept_exactly(random_reals(state), gain) & in_use[part])
        for vertex in members:
            vectors(spins[rung])[vertex] ^= taken


class Clustering(NamedTuple):
    edges: Edges
    chances: NDArray[np.float64]  # of keeping each edge; negative for one that repels
    fields: NDArray[np.float64]
    uniforms: Source
    noise: Source
    kept: NDArray[np.uint32]  # these three are scratch space
    parents: NDArray[np.uint32]
    gains: NDArray[np.float64]


@inline
def _root(parents: NDArray[np.uint32], vertex: int) -> int:
    while parents[vertex] != vertex:
        parents[vertex] = parents[parents[vertex]]
        vertex = parents[vertex]
    return vertex


@inline
def _join_clusters(clustering: Clustering, spins: NDArray[np.int8], uniforms: Stream) -> None:
    """Afterwards each vertex's parent is the least vertex of its cluster."""
    (tails, heads, _, _), parents, count = clustering.edges, clustering.parents, 0
    for edge in range(len(tails)):
        items(clustering.kept)[count] = edge
        count += uniforms.real() < clustering.chances[edge] * (spins[tails[edge]] * spins[heads[edge]])
    for vertex in range(len(spins)):
        parents[vertex] = vertex
    for edge in clustering.kept[:count]:
        first, second = _root(parents, tails[edge]), _root(parents, heads[edge])
        parents[max(first, second)] = min(first, second)
    for vertex in range(len(spins)):
        parents[vertex] = parents[parents[vertex]]


@kernel
def flip_clusters(clustering: Clustering, signs: NDArray[np.int8]) -> None:
    """In each row, offer every cluster its flip."""
    uniforms = Stream(clustering.uniforms, variable(np.int64(BLOCK)))
    noise = Stream(clustering.noise, variable(np.int64(BLOCK)))
    parents, gains = clustering.parents, clustering.gains
    for row in range(len(signs)):
        spins = signs[row]
        _join_clusters(clustering, spins, uniforms)
        for vertex in range(len(spins)):
            gains[vertex] = noise.real()
            gains[parents[vertex]] -= 2 * clustering.fields[vertex] * spins[vertex]
        for vertex in range(len(spins)):
            spins[vertex] *= 1 - 2 * (gains[parents[vertex]] > 0)
