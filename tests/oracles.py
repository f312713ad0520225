"""Exact answers computed in ways that share nothing with Cavitas."""

import itertools

import numpy as np
from scipy.special import logsumexp


def log_weights(graph, beta, field, spins):
    """The definition, for each row of +-1 spins."""
    equal = spins[:, graph.edges[:, 0]] == spins[:, graph.edges[:, 1]]
    return beta * (equal @ graph.weights) + spins @ np.broadcast_to(field, graph.n)


def all_states(n):
    """Row i has a plus spin at vertex v if bit v of i is set."""
    return 2 * ((np.arange(2**n)[:, None] >> np.arange(n)) & 1) - 1


def brute_force(graph, beta, field=0.0):
    spins = all_states(graph.n)
    weights, plus = log_weights(graph, beta, field, spins), (spins > 0).sum(axis=1)
    return np.array([logsumexp(weights[plus == k]) for k in range(graph.n + 1)])


def transfer(graph, beta, field=0.0):
    """log Z_k by adding vertices one at a time, keeping a table over k and the spins on the boundary."""
    fields = np.broadcast_to(field, graph.n)
    weight = [{} for _ in range(graph.n)]
    loops = 0.0
    for (u, v), w in zip(graph.edges.tolist(), graph.weights, strict=True):
        if u == v:
            loops += w
        else:
            weight[u][v] = weight[v][u] = weight[u].get(v, 0) + w

    def spin_of(axis, rank):
        return np.array([-1, 1]).reshape([2 if i == axis else 1 for i in range(rank)])

    table, boundary, placed = np.zeros(1), [], set()
    for vertex in _narrow_order(weight):
        nothing = np.full((*table.shape[:-1], 1), -np.inf)
        table = np.stack([np.concatenate([table, nothing], -1), np.concatenate([nothing, table], -1)])
        boundary.insert(0, vertex)
        placed.add(vertex)
        own = spin_of(0, table.ndim)
        bonds = (
            w * (own == spin_of(boundary.index(u), table.ndim))
            for u, w in weight[vertex].items()
            if u in placed
        )
        table += fields[vertex] * own + beta * sum(bonds)
        for closed in [u for u in boundary if placed.issuperset(weight[u])]:
            table = np.logaddexp(*np.moveaxis(table, boundary.index(closed), 0))
            boundary.remove(closed)
    return table + beta * loops


def _narrow_order(neighbours):
    """The best of a few greedy orders, each of which keeps its boundary small."""
    n = len(neighbours)

    def greedy(rng):
        missing, placed, order, width, cost = [len(a) for a in neighbours], [False] * n, [], 0, 0
        priority = rng.random(n)

        def growth(v):
            return (missing[v] > 0) - sum(placed[u] and missing[u] == 1 for u in neighbours[v])

        for _ in range(n):
            frontier = [v for v in range(n) if not placed[v] and missing[v] < len(neighbours[v])]
            choices = frontier or list(itertools.compress(range(n), np.logical_not(placed)))
            vertex = min(choices, key=lambda v: (growth(v), missing[v], priority[v]))
            cost += 2**width
            width += growth(vertex)
            placed[vertex] = True
            order.append(vertex)
            for u in neighbours[vertex]:
                missing[u] -= 1
        return cost, order

    return min(greedy(np.random.default_rng(seed)) for seed in range(max(1, min(40, 300_000 // n**2))))[1]


def state_law(graph, beta, field=0.0):
    """Every state, and its probability."""
    spins = all_states(graph.n)
    weights = log_weights(graph, beta, field, spins)
    return spins, np.exp(weights - logsumexp(weights))
