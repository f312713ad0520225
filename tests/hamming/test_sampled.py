import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import cavitas as cv
from cavitas import hamming
from cavitas.hamming.sampled import effort, lattice, populations
from cavitas.hamming.sampled.plan import Plan
from cavitas.hamming.sampled.reliability import Curve, pool
from cavitas.hamming.sampled.resampling import resample
from tests.hamming.brute import distances, spaces


def sampled(n, d, most=None, **options):
    return hamming.entropy_curve(n, d, most, method="sampled", **{"rng": 1, **options})


@pytest.fixture
def little_effort(monkeypatch):
    monkeypatch.setattr(effort, "DEFAULT_SECONDS", 2)


@pytest.mark.parametrize("size", [(6, 2), (7, 3), (8, 4), (10, 5), (4, 1), (3, 5), (0, 1)])
def test_every_size_is_within_two_hundredths(size):
    curve, exact = sampled(*size), hamming.entropy_curve(*size, method="exact").value
    assert curve.spheres.tolist() == list(range(len(exact)))
    assert np.abs(curve.value - exact).max() < 0.02
    assert (np.abs(curve.value - exact) <= 4.5 * curve.stderr + 1e-12).all()


@pytest.mark.parametrize("size", [(6, 2), (7, 3)])
def test_two_stderr_cover_the_truth_as_often_as_they_should(size):
    curves, exact = (
        [sampled(*size, rng=seed, tol=0.04) for seed in range(80)],
        hamming.entropy_curve(*size).value,
    )

    def coverage(truth):
        return np.mean([(np.abs(curve.value - truth) <= 2 * curve.stderr)[3:] for curve in curves])

    assert 0.92 <= coverage(exact) <= 0.98
    assert coverage(exact * 1.002) < 0.5


@pytest.mark.parametrize("size", [(24, 9), (64, 26), (70, 29), (130, 59), (64, 5)])
def test_long_words_meet_the_exact_small_clusters(size):
    curve, clusters = sampled(*size, 4), hamming.clusters(*size)
    for spheres in range(2, clusters.max_order + 1):
        assert abs(curve.value[spheres] - math.log(clusters.packings(spheres))) <= 4.5 * curve.stderr[spheres]


def test_lists_of_words_agree_with_maps(monkeypatch):
    mapped = sampled(12, 3, 100, tol=0.02)
    monkeypatch.setattr(lattice, "MAX_LENGTH", 11)
    listed = sampled(12, 3, 100, tol=0.05)
    error = 4.5 * np.hypot(mapped.stderr, listed.stderr)
    assert (np.abs(mapped.value - listed.value) <= error).all()
    assert abs(hamming.entropy(12, 3, 100, method="bethe").value - listed.value[100]) > error[100]


def test_the_phase_of_one_parity_is_sampled(little_effort):
    result = hamming.entropy(10, 2, 200, rng=1, tol=0.1)
    one_parity = math.log(2) + hamming.entropy(9, 1, 200).value
    # Each of the 512 other points is free with probability 0.007, and would add a sphere at odds 200 : 312.
    assert one_parity + 1 < result.value < one_parity + 4
    assert result.stderr < 0.2


def test_an_even_distance_counts_both_parity_classes(little_effort):
    even, odd = sampled(10, 4), sampled(9, 3)
    common = slice(1, min(len(even.value), len(odd.value)))
    assert len(even.value) > 20
    assert (
        even.value[common] - odd.value[common]
        > math.log(2) - 4.5 * np.hypot(even.stderr[common], odd.stderr[common]) - 1e-12
    ).all()


def test_populations_without_moves_are_not_believed():
    space = hamming.Space(10, 2)
    curve = pool(
        populations.simulate(Plan(space, 200, 200, members=200, moves=0), np.random.default_rng(1), 2)
    )
    assert (curve.reached, curve.ending) == (200, "one population dominates")
    assert curve.end < 130


def test_a_curve_that_misses_the_parity_phase_is_cut(monkeypatch):
    def liquid(_, space, spheres, *args, **options):
        excess = hamming.entropy_curve(10, 2, spheres, method="bethe").value - np.arange(
            spheres + 1
        ) * math.log(1024)
        return Curve(1.5 * excess, np.full(spheres + 1, 0.01), None, spheres)

    monkeypatch.setattr(effort.Effort, "sample", liquid)
    with pytest.raises(cv.NotConverged, match="phase of one parity"):
        hamming.entropy(10, 2, 200)


def test_a_missed_crystal_ends_the_curve(little_effort):
    with pytest.raises(cv.NotConverged, match="does not show that more are impossible") as caught:
        hamming.entropy(15, 5, 200, rng=1, labelled=False)
    partial = caught.value.partial
    # The subsets of the punctured Nordstrom-Robinson code, in all its copies, must still be negligible.
    subsets = math.comb(256, int(partial.spheres[-1])) * 2**15 * math.factorial(15) // 40320
    assert partial.spheres[-1] > 60
    assert partial.value[-1] > math.log(subsets) + 5


def test_a_small_space_is_followed_into_its_crystal():
    result = hamming.entropy(8, 3, 19, method="sampled", labelled=False, tol=0.05, rng=1)
    assert abs(result.value - math.log(1_971_486_720)) < 4 * result.stderr  # the exact count


def test_doubling_the_moves_must_not_shift_the_result():
    mean_free = np.exp(0.01 * np.random.default_rng(0).normal(size=(32, 40))) / 2
    assert pool(mean_free).ending is None
    mean_free[1::2, 20:] *= 1.03
    assert 15 < pool(mean_free).end < 24
    assert "doubling" in pool(mean_free).ending


def test_resampling_is_unbiased_and_keeps_parents_in_place():
    weights, rng = np.array([0, 0.1, 3, 0, 1.2, 0.7, 0]), np.random.default_rng(0)
    parents, offsets, counts = np.empty(14, np.int32), np.empty(14), np.zeros(7)
    for _ in range(3000):
        assert resample(weights, rng, parents, offsets) == pytest.approx(weights.mean())
        assert (parents[parents[:7]] == parents[:7]).all()
        assert (offsets[:7] < weights[parents[:7]]).all()
        counts += np.bincount(parents[:7], minlength=7)
    alive = weights > 0
    assert stats.chisquare(counts[alive], 21_000 * weights[alive] / 5).pvalue > 0.01
    assert stats.chisquare(counts[alive], 21_000 * (weights[alive] + 0.05) / 5.2).pvalue < 1e-6


@given(spaces(9), st.integers(0, 2**32))
def test_maps_stay_true_to_their_words(size, seed):
    space, apart = hamming.Space(*size), distances(size[0])
    packings, mean_free = lattice.empty_packings(space, 5, 12), np.zeros(12)
    arguments = np.full(12, 3), np.random.default_rng(seed), np.empty(10, np.int32), np.empty(10), mean_free
    lattice.grow(lattice.ball_of(space), packings, 0, *arguments)
    for words, free in zip(packings.words[:, : np.count_nonzero(mean_free)], packings.free, strict=True):
        assert (apart[np.ix_(words, words)] < size[1]).sum() == len(words)
        assert free == (apart[words] >= size[1]).all(axis=0).sum()


def test_a_seed_fixes_the_result_whatever_the_threads():
    one, three = (sampled(9, 3, 20, threads=threads, tol=0.05) for threads in (1, 3))
    assert (one.value == three.value).all()


def test_too_many_spheres_are_refused():
    with pytest.raises(cv.TooLarge, match="prediction"):
        hamming.entropy(100, 11, 2**60)


def test_a_free_volume_too_small_to_find_ends_the_curve():
    with pytest.raises(cv.NotConverged, match="thin out"):
        hamming.entropy(40, 40, 2, method="sampled", rng=1)
