import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cavitas as cv
from cavitas import hamming
from cavitas.hamming.exact import levels
from cavitas.hamming.proved.api import size_limit
from tests.hamming.brute import cases, codes_by_size, spaces

# OEIS A027624 and A288943, from length 0
TOTALS = {2: [2, 3, 7, 35, 743, 254475, 19768832143], 3: [2, 3, 5, 13, 57, 889, 104929, 469095585]}


@cases("code_counts")
def test_reference_counts(case):
    assert list(map(str, hamming.count_codes(case["n"], case["d"]))) == case["codes_by_size"]


def test_published_totals():
    for distance, totals in TOTALS.items():
        assert [sum(hamming.count_codes(n, distance)) for n in range(len(totals))] == totals
    assert sum(hamming.count_codes(8, 4)) == 1038826561


@pytest.mark.parametrize(
    ("n", "d", "largest"), [(10, 6, 6), (11, 6, 12), (10, 5, 12), (14, 8, 8), (1000, 700, 2)]
)
def test_the_largest_codes_have_the_tabulated_size(n, d, largest):
    assert len(hamming.count_codes(n, d)) == largest + 1


@given(spaces(4), st.integers(0, 20))
def test_against_every_code(size, most):
    assert hamming.count_codes(*size, max_size=most) == codes_by_size(*size)[: most + 1]


@pytest.mark.parametrize("size", [(5, 2), (6, 3), (7, 4)])
@pytest.mark.parametrize("threads", [1, 3])
def test_symmetry_classes_alone_give_the_same_counts(size, threads):
    whole = hamming.count_codes(*size)
    for most in range(2, len(whole) + 1):
        packings = levels.count_packings(hamming.Space(*size), most, threads)
        assert [count // math.factorial(k) for k, count in enumerate(packings)] == whole[: most + 1]


def test_classes_meet_the_cluster_formula_in_a_large_space():
    assert levels.count_packings(hamming.Space(16, 5), 4, 2)[4] == hamming.clusters(16, 5).packings(4)
    assert hamming.count_codes(11, 4, max_size=5, threads=1) == hamming.count_codes(
        11, 4, max_size=5, threads=3
    )


def test_exact_entropies():
    curve = hamming.entropy_curve(7, 3)
    assert (curve.method, curve.spheres[-1], curve.stderr.any()) == ("exact", 16, False)
    assert curve.at(16).value == pytest.approx(math.log(240 * math.factorial(16)))
    assert hamming.entropy_curve(7, 3, 18).value[17:].tolist() == [-np.inf] * 2
    assert hamming.entropy(100, 30, 2**90).value == -np.inf  # past the sphere-packing bound
    assert (
        hamming.entropy(10, 4, 43).value == hamming.entropy(1000, 400, 2**200).value == -np.inf
    )  # sharper ones
    assert hamming.entropy(10_000, 1100, 1).value == pytest.approx(10_000 * math.log(2))


@pytest.mark.parametrize(
    ("n", "d", "largest"), [(16, 8, 32), (17, 8, 36), (15, 5, 256), (23, 7, 4096), (15, 3, 2048), (9, 6, 4)]
)
def test_known_codes_are_not_declared_impossible(n, d, largest):
    assert largest <= size_limit(hamming.Space(n, d)) < 2 * largest


def test_distance_one_at_any_size():
    assert hamming.entropy(20, 1, 1000, labelled=False).value == pytest.approx(
        math.log(math.comb(2**20, 1000)), rel=1e-14
    )
    assert hamming.entropy(5000, 1, 2**4999, labelled=False, per_sphere=True).value == pytest.approx(
        2 * math.log(2)
    )
    assert hamming.entropy(5000, 1, 7).value == pytest.approx(35_000 * math.log(2), rel=1e-15)


@pytest.mark.parametrize("size", [(7, 2), (9, 3), (10, 4), (24, 8), (1000, 110), (40, 1)])
def test_an_unaffordable_count_names_the_alternative(size):
    with pytest.raises(cv.TooLarge, match="'sampled'"):
        hamming.count_codes(*size)


def test_distance_one_near_a_full_space():
    assert hamming.entropy(200, 1, 2**200 - 1, labelled=False).value == pytest.approx(200 * math.log(2))
    assert hamming.compare_entropies(30, 1).truth.method == "exact"
    with pytest.raises(cv.TooLarge):
        hamming.count_codes(10_000, 1, max_size=4000)


def test_four_spheres_are_exact_past_the_integer_formula(monkeypatch):
    expected = math.log(hamming.clusters(44, 24).packings(4))
    monkeypatch.setattr("cavitas.hamming.mayer.MAX_FOURTH_ORDER_DISTANCE", 5)
    result = hamming.entropy(44, 24, 4)
    assert (result.value, result.method) == (pytest.approx(expected, rel=1e-13), "exact")


def test_a_long_exact_curve_keeps_every_packing():
    assert hamming.entropy_curve(7, 3, 20_000).at(5).value == hamming.entropy(7, 3, 5).value
