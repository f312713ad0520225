import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import hadamard

import cavitas as cv
from cavitas import hamming
from cavitas.hamming import Space
from tests.hamming.brute import cases, codes_by_size, distances, spaces


@cases("ball_volume")
def test_ball_volume(case):
    assert Space(case["n"], case["d"]).ball_volume == int(case["V"])


@cases("omega")
def test_omega(case):
    assert Space(case["n"], 1).omega(case["a"], case["b"], case["l"]) == int(case["omega"])


@cases("pair_overlap")
def test_pair_overlaps(case):
    overlaps = Space(case["n"], case["d"]).pair_overlaps
    if "l" in case:
        assert overlaps[case["l"]] == int(case["overlap"])
    else:
        assert list(map(str, overlaps)) == case["overlap_by_distance"]


@cases("y_count")
def test_y_count(case):
    assert Space(case["n"], 1).y_count(
        *(case[name] for name in ("li", "lj", "lk", "lij", "lik", "ljk"))
    ) == int(case["Y"])


@cases("triple_overlap")
def test_triple_overlap(case):
    assert Space(case["n"], case["d"]).triple_overlap(case["lij"], case["lik"], case["ljk"]) == int(
        case["overlap"]
    )


@cases("ball_eigenvalues")
def test_spectrum(case):
    assert list(map(str, Space(case["n"], case["d"]).spectrum)) == case["eigenvalues"]


@cases("figure4")
def test_figure_4(case):
    assert hamming.overlap_exponent(case["delta"], case["r"]) == pytest.approx(case["exponent"], abs=1e-13)


@cases("virial")
def test_mayer_integrals_and_virial_coefficients(case):
    clusters = hamming.clusters(case["n"], case["d"])
    for name in "triangle", "ring", "diamond", "complete":
        assert getattr(clusters, name) == int(case[name])
    assert [clusters.virial(order) for order in (2, 3, 4)] == [
        Fraction(case[f"B{order}"]) for order in (2, 3, 4)
    ]


@cases("small_partition")
def test_three_and_four_spheres(case):
    clusters = hamming.clusters(case["n"], case["d"])
    assert (clusters.packings(3), clusters.packings(4)) == (int(case["Z3"]), int(case["Z4"]))


@given(spaces(7), st.data())
def test_every_count_against_the_points_themselves(size, data):
    n, d = size
    space, apart = Space(n, d), distances(n)
    i, j, k, point = (data.draw(st.integers(0, 2**n - 1)) for _ in range(4))
    clash, triangle, seen = apart < d, (apart[i, j], apart[i, k], apart[j, k]), apart[[i, j, k], point]
    assert space.ball_volume == clash[i].sum()
    assert space.pair_overlaps[apart[i, j]] == (clash[i] & clash[j]).sum()
    assert space.triple_overlap(*triangle) == (clash[i] & clash[j] & clash[k]).sum()
    assert space.omega(*seen[:2], apart[i, j]) == (seen[:2] == apart[[i, j]].T).all(axis=1).sum()
    assert space.y_count(*seen, *triangle) == (seen == apart[[i, j, k]].T).all(axis=1).sum()
    assert space.spectrum[apart[0, point]] == hadamard(2**n)[point] @ clash[0]


@given(spaces(4))
def test_small_clusters_against_every_code(size):
    codes = [*codes_by_size(*size), 0, 0, 0]
    assert [hamming.clusters(*size).packings(k) for k in range(5)] == [
        math.factorial(k) * codes[k] for k in range(5)
    ]


def test_exponents_are_the_limits_of_the_exact_counts():
    space = Space(10_000, 3000)
    log_volume = math.log(space.ball_volume)
    assert hamming.ball_exponent(0.3) == pytest.approx(log_volume / 1e4 - math.log(2), abs=1e-3)
    assert hamming.overlap_exponent(0.3) == pytest.approx(
        (math.log(space.pair_overlaps[3000]) - log_volume) / 1e4, abs=1e-3
    )
    assert hamming.omega_exponent(0.3, 0.4, 0.2) == pytest.approx(
        math.log(space.omega(3000, 4000, 2000)) / 1e4, abs=1e-3
    )
    assert hamming.omega_exponent(0.1, 0.1, 0.5) == -np.inf


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: Space(-1, 1), cv.InputError),
        (lambda: Space(4, 0), cv.InputError),
        (lambda: Space(4.5, 2), cv.InputError),
        (lambda: Space(10**9, 2), cv.TooLarge),
        (lambda: Space(6, 3).omega(7, 1, 1), cv.InputError),
        (lambda: Space(6, 3).triple_overlap(3, 3, 3), cv.InputError),
        (lambda: Space(9000, 3000).triple_overlap(3000, 3000, 3000), cv.TooLarge),
        (lambda: hamming.clusters(1000, 110).virial(4), cv.TooLarge),
        (lambda: hamming.overlap_exponent(0.1, 0.5), cv.InputError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()
