import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

import cavitas as cv
from cavitas import ising
from tests.oracles import brute_force, state_law
from tests.support import gaussian, multigraphs, signed

CUBIC = cv.random_regular(200, 3, rng=1)


@st.composite
def forests(draw):
    """With loops and parallel edges."""
    n = draw(st.integers(1, 9))
    edges = [(draw(st.integers(0, v)), v) for v in range(n)]
    return gaussian(cv.Graph(n, edges + edges[-1:]))


@given(forests(), st.floats(-4, 4) | st.sampled_from([-70, 70, 1e4]), st.sampled_from([0, 1, 100, 1e4]))
def test_forests_are_exact(graph, beta, size):
    fields = size * np.sin(np.arange(graph.n)) ** 5
    result, (spins, law) = ising.belief_propagation(graph, beta, field=fields), state_law(graph, beta, fields)
    assert result.log_z == pytest.approx(logsumexp(brute_force(graph, beta, fields)), rel=1e-11, abs=1e-9)
    np.testing.assert_allclose(result.magnetizations, law @ spins, atol=1e-9)
    np.testing.assert_allclose(result.correlations, law @ spins[:, graph.edges].prod(axis=2), atol=1e-9)
    assert (result.iterations, result.stability) == (1, ising.Stability(0, 0, True))


def test_huge_fields_hubs_and_labels():
    result = ising.belief_propagation(nx.path_graph("abc"), 0.8, field={"a": 1e100, "b": 0.1, "c": -1e100})
    assert result.by_label() == pytest.approx({"a": 1, "b": np.tanh(0.1), "c": -1})
    star, fields = nx.star_graph(5000), np.append(0.3, np.repeat([3.0, -3.0], 2500))
    assert ising.belief_propagation(star, 2.0, field=fields).magnetizations[0] == pytest.approx(np.tanh(0.3))


@pytest.mark.parametrize("damping", [None, 0.5])
@pytest.mark.parametrize(("beta", "field"), [(0.6, 0.1), (1.3, 0), (1.3, -0.01), (-0.8, 0.3), (150, 0.1)])
def test_the_best_fixed_point_of_the_regular_tree(beta, field, damping):
    point = max(
        ising.RegularTree(3, beta).fixed_points(field), key=lambda p: (round(p.free_energy, 9), p.eta)
    )
    result = ising.belief_propagation(CUBIC, beta, field=field, damping=damping)
    np.testing.assert_allclose(result.magnetizations, point.eta, atol=1e-8)
    assert result.log_z == pytest.approx(200 * point.free_energy, abs=1e-6)
    assert result.stability.radius == pytest.approx(abs(point.slope), rel=1e-5, abs=1e-12)


@pytest.mark.parametrize("eta", [-1, -0.9, 0, 0.3, 0.99])
def test_unstable_fixed_points_between_the_spinodals(eta):
    tree, result = ising.RegularTree(3, 1.5), ising.belief_propagation(CUBIC, 1.5, field=0.2, eta=eta)
    assert result.log_z == pytest.approx(200 * (tree.free_energy(eta) + 0.2 * eta), abs=1e-6)
    assert result.holding_field == pytest.approx(tree.field(eta) - 0.2, abs=1e-8)
    np.testing.assert_allclose((1 + result.correlations) / 2, tree.monochromatic(eta), atol=1e-8)
    assert (result.stability.radius > 1) == (abs(eta) < tree.eta_spinodal)
    assert result.stability.spin_glass_radius == pytest.approx(2 * tree.second_eigenvalue(eta) ** 2)
    assert result.stability.local_maximum


@given(multigraphs().filter(lambda g: g.n > 1), st.floats(-0.3, 0.3), st.sampled_from([0, 1, 500]), st.data())
def test_fixing_k_is_a_legendre_transform(graph, beta, size, data):
    fields, k = size * np.sin(np.arange(graph.n)), data.draw(st.integers(1, graph.n - 1))
    fixed = ising.belief_propagation(graph, beta, field=fields, k=k)
    free = ising.belief_propagation(graph, beta, field=fields + fixed.holding_field, start=fixed)
    assert fixed.probabilities.sum() == pytest.approx(k)
    np.testing.assert_allclose(free.magnetizations, fixed.magnetizations, atol=1e-6)
    assert free.log_z == pytest.approx(fixed.log_z + fixed.holding_field * (2 * k - graph.n), abs=1e-6)


def test_an_irregular_graph_between_its_spinodals():
    graph = cv.erdos_renyi(2000, 6, rng=1)
    below, at, above = (ising.belief_propagation(graph, 0.5, k=k) for k in (1199, 1200, 1201))
    assert (at.stability.radius > 1, at.stability.local_maximum) == (True, True)
    assert (above.log_z - below.log_z) / 4 == pytest.approx(-at.holding_field, abs=1e-5)


def test_each_component_takes_its_own_best_phase():
    twins = cv.Graph(400, np.vstack([CUBIC.edges, CUBIC.edges + 200]))
    result = ising.belief_propagation(twins, 1.5, field=np.repeat([0.01, -0.01], 200))
    assert result.log_z == pytest.approx(2 * ising.belief_propagation(CUBIC, 1.5, field=0.01).log_z)
    assert not ising.belief_propagation(twins, 1.5, eta=0).stability.local_maximum


def test_no_convergence_raises():
    with pytest.raises(cv.NotConverged, match="did not converge") as caught:
        ising.belief_propagation(signed(cv.random_regular(300, 10, rng=1)), 3.0, k=130, damping=0)
    assert caught.value.partial.magnetizations.shape == (300,)
    with pytest.raises(cv.NotConverged, match="after 2 iterations"):
        ising.belief_propagation(CUBIC, 1.0, field=0.1, max_iterations=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"eta": 0, "k": 3}, "not both"),
        ({"k": 201}, "between 0 and 200"),
        ({"damping": 1}, "damping"),
        ({"tol": 2}, "tol must be below 1"),
        ({"start": "up"}, "start must be one of"),
        ({"start": [0.5]}, "each of 200"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(cv.InputError, match=message):
        ising.belief_propagation(CUBIC, 1.0, **options)
