import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

import cavitas as cv
from cavitas import ising
from tests.oracles import brute_force, transfer
from tests.support import gaussian, multigraphs, reference

PETERSEN = reference("ising")["petersen_log_Zk"]


@pytest.mark.parametrize("case", PETERSEN["cases"])
def test_petersen_graph(case):
    result = ising.landscape(cv.Graph(10, PETERSEN["edges"]), case["beta"])
    np.testing.assert_allclose(result.log_z, np.array(case["log_Zk"], float), rtol=1e-14)
    assert (result.method, result.replicates) == ("exact", None)
    assert not result.stderr.any()
    np.testing.assert_allclose(result.eta, np.linspace(-1, 1, 11), atol=1e-15)


@given(multigraphs(), st.floats(-3, 3) | st.sampled_from([-1e4, 1e4]), st.floats(-2, 2), st.booleans())
def test_any_small_model_matches_brute_force(graph, beta, field, varying):
    fields = field + np.sin(np.arange(graph.n)) if varying else field
    expected = brute_force(graph, beta, fields)
    np.testing.assert_allclose(
        ising.landscape(graph, beta, field=fields).log_z, expected, rtol=1e-12, atol=1e-9
    )
    np.testing.assert_allclose(transfer(graph, beta, fields), expected, rtol=1e-12, atol=1e-9)


def test_a_large_graph_of_small_components_is_exact():
    graph = gaussian(
        nx.disjoint_union_all([nx.random_regular_graph(3, 24, 1), *map(nx.wheel_graph, range(1, 16))])
    )
    result = ising.landscape(graph, 2.0)
    assert result.method == "exact"
    np.testing.assert_allclose(result.log_z, transfer(graph, 2.0), rtol=1e-12)


def test_derived_quantities():
    graph = cv.as_graph(nx.petersen_graph())
    result, log_z = ising.landscape(graph, 0.7, field=0.1), brute_force(graph, 0.7, 0.1)
    assert result.difference(7, 2).value == pytest.approx(log_z[7] - log_z[2])
    assert result.log_partition(0.3).value == pytest.approx(logsumexp(brute_force(graph, 0.7, 0.4)))
    np.testing.assert_allclose(result.rate().value, (logsumexp(log_z) - log_z) / 10)
    assert result.log_partition().stderr == 0
    with pytest.raises(cv.InputError, match="between 0 and 10"):
        result.difference(-1, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"beta": np.nan}, "beta must be finite"),
        ({"beta": "1"}, "beta must hold real numbers"),
        ({"beta": [1, 2]}, "single number"),
        ({"beta": 1e300}, "beta times the weights"),
        ({"field": [1, 2]}, "one for each of 10"),
        ({"field": np.inf}, "field must be finite"),
        ({"tol": 0}, "tol must be positive"),
        ({"seconds": -1}, "seconds must be positive"),
        ({"method": "guess"}, "method must be one of"),
        ({"threads": 0}, "threads must be at least 1"),
        ({"rng": -1}, "seed"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(cv.InputError, match=message):
        ising.landscape(nx.petersen_graph(), **{"beta": 1.0, **options})


def test_limits_of_size():
    with pytest.raises(cv.TooLarge, match="use the method 'sampled'"):
        ising.landscape(nx.complete_graph(200), 1.0, method="exact")
    with pytest.raises(cv.TooLarge, match="limit of 10,000,000"):
        ising.landscape(cv.Graph(10**8, []), 1.0)
