import math

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import cavitas as cv
from cavitas import hamming
from tests.hamming.brute import cases, codes_by_size, distances, spaces

METHODS = {
    "exact": {"method": "exact"},
    "tree": {"method": "tree"},
    "loopy": {"method": "bethe"},
    "loopy_per_sphere": {"method": "bethe", "per_sphere": True},
    "naive_chain": {"method": "chain"},
    "cluster3": {"method": "loop", "order": 3},
    "cluster4": {"method": "loop"},
}


def close(value, expected, relative=1e-12):
    return abs(mpmath.mpf(value) / mpmath.mpf(expected) - 1) < relative


def check_methods(case, spheres):
    for name in METHODS.keys() & case.keys():
        result = hamming.entropy(case["n"], case["d"], spheres, **METHODS[name])
        assert close(result.value, case[name]), name
        assert result.stderr == (0 if name == "exact" else None)


@cases("entropy")
def test_entropies(case):
    check_methods(case, case["N"])


@cases("entropy_huge")
def test_astronomical_sizes(case):
    spheres, chain = 2 ** case["log2_N"], hamming.NaiveChain(case["n"], case["d"])
    check_methods(case, spheres)
    low, high = chain.entropy_bounds(spheres)
    assert close(low, case["naive_chain_low"])
    assert close(high, case["naive_chain_high"])
    for value in chain.entropy(spheres), chain.pair_entropy(spheres):
        assert low <= value <= high or close(value, low)
    assert close(chain.limit_entropy(spheres), case["loopy"], 1e-10)


@cases("n_max")
def test_estimates_of_the_largest_packing(case):
    estimates = hamming.max_size_estimates(case["n"], case["d"])
    for name, attribute in {"gv": "gilbert_varshamov", "loopy": "labelled"}.items() | {
        (name, name) for name in ("asymptotic", "kirkwood", "unlabelled")
    }:
        value = getattr(estimates, attribute)
        assert close(value, case[name]) if name in case else close(mpmath.log(value, 2), case[f"log2_{name}"])
    if last := case.get("last_N_with_positive_naive_chain_entropy"):
        assert hamming.NaiveChain(case["n"], case["d"]).last_positive_size() == last


@cases("loopy_bp")
def test_loopy_bp(case):
    solution = hamming.loopy_bp(case["n"], case["d"], case["N"], start="parity")
    assert solution.even_mass == pytest.approx(case["even_weight_mass"], abs=1e-8)
    assert solution.entropy == pytest.approx(case["entropy"], abs=1e-8)
    assert close(solution.liquid_entropy, case["liquid_entropy"])


@pytest.mark.parametrize(("n", "d"), [(6, 2), (7, 3), (9, 4)])
def test_bp_leaves_the_liquid_at_the_kirkwood_threshold_for_a_true_fixed_point(n, d):
    threshold, clear = hamming.kirkwood_threshold(n, d), distances(n) >= d
    start = 1 + 1e-4 * np.random.default_rng(0).random(2**n)
    assert hamming.loopy_bp(n, d, math.ceil(threshold) - 1, start=start).deviation < 1e-8
    spheres = math.floor(threshold) + 1
    solution = hamming.loopy_bp(n, d, spheres, start=start)
    update = (clear @ solution.message) ** (spheres - 2)
    assert solution.deviation > 0.1
    np.testing.assert_allclose(solution.message, update / update.sum(), atol=1e-11)


@given(spaces(6), st.integers(3, 90))
def test_the_naive_chain_against_sums_over_points(size, spheres):
    n, d = size
    clear, chain = (distances(n) >= d).astype(float), hamming.NaiveChain(n, d)
    free, triangles = clear[0].sum(), np.argwhere(np.outer(clear[0], clear[0]) * clear)
    assume(len(triangles))
    beside_two = (clear @ clear[0])[clear[0] > 0] / free
    beside_three = (clear[0] * clear[triangles[:, 0]] * clear[triangles[:, 1]]).sum(axis=1) / free
    with np.errstate(divide="ignore"):
        nodes, edges = (
            np.log([(bases**k).sum() for k in range(spheres)]) for bases in (beside_three, beside_two)
        )
    expected = n * math.log(2) + nodes[: spheres - 2].sum() - edges[1 : spheres - 2].sum()
    assert chain.entropy(spheres) == pytest.approx(expected, rel=1e-11, abs=1e-10)
    assert chain.node_term(spheres) == pytest.approx(nodes[spheres - 2] - (spheres + 1) * n * math.log(2))
    assert chain.edge_term(spheres) == pytest.approx(edges[spheres - 1] - (spheres + 1) * n * math.log(2))
    assert math.log(chain.normalization(spheres)) == pytest.approx(edges[spheres - 2])


def test_the_residual_is_the_distance_from_the_ansatz_to_its_update():
    clear = (distances(5) >= 2).astype(float)
    ansatz = np.einsum("a,b,c->abc", *[clear[0]] * 3)
    update = ansatz * np.einsum("ca,cb->abc", clear, clear)
    variation = np.abs(ansatz / ansatz.sum() - update / update.sum()).sum() / 2
    assert hamming.NaiveChain(5, 2).residual(4) == pytest.approx(variation)
    chain, half = hamming.NaiveChain(1000, 110), 2**517
    assert close(chain.normalization(half), chain.limit_normalization(half), 1e-10)
    assert close(chain.residual(3), chain.space.ball_volume / chain.space.free_volume)
    assert chain.residual(half) == 1


@given(spaces(4), st.integers(0, 4))
def test_chain_and_loop_are_exact_up_to_four_spheres(size, spheres):
    codes = [*codes_by_size(*size), 0, 0, 0]
    exact = math.log(codes[spheres]) if codes[spheres] else -math.inf
    for method in ["exact", "auto", "chain", "loop"] + ["tree", "bethe"] * (spheres <= 2):
        assert hamming.entropy(*size, spheres, method=method, labelled=False).value == pytest.approx(
            exact, abs=1e-12
        )


@pytest.mark.parametrize("size", [(5, 2), (6, 2), (6, 3), (7, 3), (8, 4), (10, 5), (11, 6)])
def test_loop_corrections_help_throughout_their_range(size):
    last = int(hamming.loop_range(*size))
    exact, bethe, loop = (
        hamming.entropy_curve(*size, last, method=name).value for name in ("exact", "bethe", "loop")
    )
    assert last > 4
    assert (np.abs(loop - exact)[3:] < np.abs(bethe - exact)[3:] / 2).all()


def test_a_curve_equals_its_points():
    for n, d, last in (12, 4, 300), (60, 12, 10**8), (2000, 100, 2**1500):
        curve = hamming.entropy_curve(n, d, last, method="chain")
        spheres = int(curve.spheres[77])
        assert curve.stderr is None
        assert close(curve.at(spheres).value, hamming.entropy(n, d, spheres, method="chain").value)
    assert "e+4" in str(curve.at(spheres))


def test_unaffordable_predictions_are_refused():
    with pytest.raises(cv.TooLarge, match="entropy_bounds"):
        hamming.entropy(1000, 450, 5000, method="chain")
    with pytest.raises(cv.TooLarge):
        hamming.loopy_bp(40, 8, 100)
    assert "chain" in hamming.compare_entropies(1000, 400).omitted
