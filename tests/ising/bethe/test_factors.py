import networkx as nx
import numpy as np
import pytest
from scipy.linalg import null_space

import cavitas as cv
from cavitas.ising.bethe import factors
from cavitas.ising.bethe.network import network_of
from cavitas.ising.bethe.stability import contracts, hessian
from cavitas.ising.model import build_model

DENSER = cv.erdos_renyi(70, 6, rng=2).edges
# The clique is eliminated early, and has the first negative pivot.
WITH_CLIQUE = cv.as_graph(nx.disjoint_union(nx.complete_graph(4), nx.circulant_graph(60, [1, 2])))
GRAPHS = [
    cv.erdos_renyi(70, 3, rng=2),
    cv.Graph(70, DENSER, 0.6 + np.sin(np.arange(len(DENSER)))),
    cv.Graph(64, WITH_CLIQUE.edges, np.repeat([1, 0.1], [6, 120])),
]


@pytest.mark.parametrize("graph", GRAPHS)
def test_factors_match_dense_algebra_on_both_sides_of_each_instability(graph):
    network, seen = network_of(build_model(graph, 1.0, 0.0)), set()
    direction = 1 / np.arange(1, graph.n + 1) ** 0.2
    direction /= np.linalg.norm(direction)
    factorized, basis = factors.Factors(network), null_space(direction[None])
    for scale in 0.1, 0.3, 0.45, 0.54, 0.56, 0.7, 1.5:
        coefficients = np.tanh(scale * network.strengths)
        matrix = hessian(network, coefficients).toarray()
        whole, across = np.linalg.eigvalsh(matrix), np.linalg.eigvalsh(basis.T @ matrix @ basis)
        expected = np.log(whole).sum() if whole[0] > 0 else None
        assert factorized.log_det(coefficients) == pytest.approx(expected, abs=1e-9)
        stiffness = 1 / (direction @ np.linalg.solve(matrix, direction))
        expected = (np.log(across).sum(), stiffness) if across[0] > 0 else None
        assert factorized.across(coefficients, direction) == pytest.approx(expected, abs=1e-9)
        seen.add(whole[0] > 0)
    assert seen == {True, False}


@pytest.mark.parametrize("graph", GRAPHS)
def test_a_contraction_is_claimed_only_below_its_radius(graph):
    network = network_of(build_model(graph, 1.0, 0.0))
    tails, heads, sizes = network.owners, network.neighbours, np.abs(network.strengths)
    matrix = ((heads[:, None] == tails) & (tails[:, None] != heads)) * sizes
    sizes /= np.abs(np.linalg.eigvals(matrix)).max()
    assert [contracts(network, radius * sizes) for radius in (0.5, 0.901, 1.1)] == [True, False, False]
