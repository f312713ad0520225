import math
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

import cavitas as cv
from cavitas.ising import RegularTree
from cavitas.ising.magnetization import nearest_k
from tests.oracles import brute_force
from tests.support import reference_cases

degrees = st.sampled_from([3, 4, 10, 1000])
etas = st.floats(-0.999, 0.999)


def cases(name):
    return reference_cases("ising", name)


def close(value, expected, near_zero=0.0):
    return value == pytest.approx(float(expected), rel=1e-12, abs=near_zero)


@cases("thresholds")
def test_thresholds(case):
    tree = RegularTree(case["d"], 0.1)
    assert close(tree.beta_uniqueness, case["beta_c"])
    assert close(tree.beta_reconstruction, case["beta_r"])
    assert close(tree.beta_kesten_stigum(0), case["beta_r"])


@cases("tree")
def test_curves(case):
    tree, eta = RegularTree(case["d"], case["beta"]), case["eta"]
    assert close(tree.monochromatic(eta), case["rho_eta"])
    assert close(tree.bichromatic(eta), case["one_minus_rho_eta"])
    assert close(tree.odds(eta), case["R_eta"])
    assert close(tree.magnetization(float(case["R_eta"])), eta)
    assert close(tree.field(eta), case["h_eta"])
    assert close(tree.free_energy(eta), case["f"])
    assert close(np.exp(tree.log_ratio(eta)), case["F"])


@cases("landscape")
def test_special_points(case):
    tree = RegularTree(case["d"], case["beta"])
    assert close(tree.eta_star, case["eta_star"])
    assert close(tree.eta_spinodal, case["eta_s"])
    assert close(tree.field_critical, case["h_c"], near_zero=1e-15)
    assert close(tree.free_energy(tree.eta_star), case["f_max"])


@cases("rate_function")
def test_rate(case):
    assert close(RegularTree(case["d"], case["beta"]).rate(case["eta"]), case["rate"])


@cases("annealed_finite_n")
def test_annealed_sum(case):
    assert close(RegularTree(case["d"], case["beta"]).annealed_log_z(case["n"], case["k"]), case["log_EZ"])


def pairings(ends):
    if not ends:
        yield []
    for index in range(1, len(ends)):
        for rest in pairings(ends[1:index] + ends[index + 1 :]):
            yield [(ends[0], ends[index]), *rest]


def test_annealed_sum_is_the_mean_over_all_pairings():
    every = [brute_force(cv.Graph(2, edges), -1.3) for edges in pairings([0] * 5 + [1] * 5)]
    np.testing.assert_allclose(
        RegularTree(5, -1.3).annealed_log_z(2, [0, 1, 2]), logsumexp(every, 0) - np.log(len(every))
    )


@given(st.integers(1, 400), st.sampled_from([3, 4, 7]), st.floats(-12, 12), st.floats(0, 1))
def test_annealed_sum_against_every_term(half, degree, beta, fraction):
    n, k = 2 * half, round(2 * half * fraction)
    plus, minus, edges, factorial = degree * k, degree * (n - k), degree * half, mp.factorial
    with mp.workdps(40):
        total = mp.fsum(
            mp.mpf(2) ** cut * mp.exp(mp.mpf(beta) * (edges - cut))
            / (factorial(cut) * factorial((plus - cut) // 2) * factorial((minus - cut) // 2))
            for cut in range(plus % 2, min(plus, minus) + 1, 2)
        )  # fmt: skip
        expected = mp.log(
            math.comb(n, k)
            * total
            * factorial(plus)
            * factorial(minus)
            * factorial(edges)
            / factorial(2 * edges)
        )
    assert close(RegularTree(degree, beta).annealed_log_z(n, k), expected, near_zero=1e-12)


def test_annealed_sum_approaches_its_expansion():
    tree = RegularTree(10, 0.32)
    for n in 10**3, 10**5, 10**7:
        assert abs(tree.annealed_log_z(n, 7 * n // 10) - tree.annealed_expansion(n, 0.4)) < 1 / n


@given(degrees, st.floats(-5, 5), etas)
def test_the_broadcast_process_has_the_stated_statistics(degree, beta, eta):
    tree = RegularTree(degree, beta)
    matrix, law = tree.broadcast_matrix(eta), np.array([1 + eta, 1 - eta]) / 2
    w, odds = math.exp(beta), tree.odds(eta)
    np.testing.assert_allclose(
        matrix, np.array([[w * odds, odds], [1, w]]) / [w * odds + 1, w + odds], rtol=1e-12
    )
    np.testing.assert_allclose(matrix @ law, law, rtol=1e-12)
    assert close(np.trace(matrix) - 1, tree.second_eigenvalue(eta), 1e-14)
    assert close(matrix.diagonal() @ law, tree.monochromatic(eta))
    assert close(math.log((w * odds + 1) / (odds + w)) / 2, tree.edge_field(eta), 1e-14)
    on_the_line = RegularTree(degree, tree.beta_kesten_stigum(eta))
    assert close((degree - 1) * on_the_line.second_eigenvalue(eta) ** 2, 1)


@given(degrees, st.floats(-2, 2), st.floats(-0.9, 0.9))
def test_derivatives_and_the_variational_form(degree, beta, eta):
    tree, step = RegularTree(degree, beta), 1e-6

    def slope(function, at):
        return pytest.approx((function(at + step) - function(at - step)) / (2 * step), rel=1e-6, abs=1e-6)

    assert tree.free_energy_slope(eta) == slope(tree.free_energy, eta)
    assert tree.free_energy_curvature(eta) == slope(tree.free_energy_slope, eta)
    assert tree.monochromatic_slope(eta) == slope(tree.monochromatic, eta)
    assert tree.energy(eta) == slope(lambda value: RegularTree(degree, value).free_energy(eta), beta)
    assert close(tree.variational_free_energy(eta, tree.monochromatic(eta)), tree.free_energy(eta), 1e-11)
    assert (
        tree.variational_free_energy(eta, np.linspace(abs(eta), 1)) <= tree.free_energy(eta) + 1e-11
    ).all()
    assert close(tree.monochromatic(0) + tree.antiferromagnet_monochromatic, 1)


def test_the_cut_has_the_cumulants_of_the_annealed_sum():
    n, k, beta, step = 100_000, 70_000, 0.8, 1e-3
    below, at, above = (RegularTree(3, beta + shift).annealed_log_z(n, k) for shift in (-step, 0, step))
    assert RegularTree(3, beta).cut_mean(n, 0.4) == pytest.approx(
        1.5 * n - (above - below) / (2 * step), abs=1
    )
    assert RegularTree(3, beta).cut_variance(n, 0.4) == pytest.approx(
        (above - 2 * at + below) / step**2, abs=1
    )


@given(degrees, st.floats(-6, 6), st.floats(-3, 3))
def test_fixed_points_solve_equation_six(degree, beta, field):
    tree = RegularTree(degree, beta)
    points = tree.fixed_points(field)
    assert len(points) == (3 if abs(field) < tree.field_critical else 1)

    def iterate(x):
        return 2 * field + (degree - 1) * (np.logaddexp(beta + x, 0) - np.logaddexp(x, beta))

    for point in points:
        x = point.log_odds
        assert close(iterate(x), x, 1e-9)
        assert point.slope == pytest.approx(
            (iterate(x + 1e-4) - iterate(x - 1e-4)) / 2e-4, rel=1e-5, abs=1e-4
        )
        if abs(point.eta) < 0.999:
            assert close(tree.field(point.eta), field, 1e-8)


def test_stability():
    tree = RegularTree(10, 0.32)
    assert [point.stable for point in tree.fixed_points(0.9999 * tree.field_critical)] == [True, False, True]
    assert [point.stable for point in tree.fixed_points(1.0001 * tree.field_critical)] == [True]
    assert [point.stable for point in RegularTree(10, -0.32).fixed_points()] == [False]


@pytest.mark.parametrize("beta", [-300, -40, 0, 1e-300, math.log(3), math.nextafter(math.log(3), 2), 300])
def test_corners_broadcast_and_give_no_nan(beta):
    tree, eta = RegularTree(3, beta), np.array([[-1, -1 + 1e-16, -1e-300], [0, 0.5, 1]])
    for name in [
        "free_energy",
        "rate",
        "field",
        "monochromatic",
        "log_ratio",
        "odds",
        "free_energy_curvature",
        "second_eigenvalue",
    ]:
        values = getattr(tree, name)(eta)
        assert values.shape == eta.shape
        assert not np.isnan(values).any()
        assert isinstance(getattr(tree, name)(0.5), float)
    assert tree.broadcast_matrix(eta).shape == (2, 3, 2, 2)
    assert np.isfinite(tree.annealed_log_z(10, np.arange(11))).all()
    assert 0 <= tree.eta_spinodal <= tree.eta_star + 1e-7 <= 1 + 1e-7


@pytest.mark.parametrize(
    "call",
    [
        lambda: RegularTree(2, 1),
        lambda: RegularTree(3.5, 1),
        lambda: RegularTree(3, math.nan),
        lambda: RegularTree(3, 400),
        lambda: RegularTree(3, 1).free_energy([0, 1.01]),
        lambda: RegularTree(3, 1).variational_free_energy(0.5, 0.4),
        lambda: RegularTree(3, 1).annealed_log_z(5, 2),
        lambda: RegularTree(3, 1).annealed_log_z(6, 7),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(cv.InputError):
        call()


@given(st.integers(1, 1000), st.integers(-100, 100))
def test_nearest_k_takes_ties_up(n, percent):
    assert nearest_k(n, percent / 100) == math.floor(n * (1 + Fraction(percent, 100)) / 2 + Fraction(1, 2))
