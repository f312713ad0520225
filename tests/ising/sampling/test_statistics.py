import numpy as np
import pytest
from scipy.signal import lfilter

from cavitas.ising.sampling.statistics import autocorrelation_time, halves_of


def autoregressive(memory, chains, draws):
    return lfilter([1], [1, -memory], np.random.default_rng(1).normal(size=(chains, draws + 500)))[:, 500:]


@pytest.mark.parametrize(("chains", "draws"), [(1, 400_000), (2000, 200)])
@pytest.mark.parametrize("memory", [-0.3, 0.0, 0.5, 0.9])
def test_a_known_autocorrelation_time(memory, chains, draws):
    exact = (1 + memory) / (1 - memory)
    assert autocorrelation_time(autoregressive(memory, chains, draws)) == pytest.approx(exact, rel=0.1)


def test_a_run_that_is_too_short_or_stuck_has_no_finite_time():
    assert autocorrelation_time(autoregressive(0.99, 1, 300)) == np.inf
    assert autocorrelation_time(autoregressive(0, 100, 300) + 0.5 * (np.arange(100) % 2)[:, None]) == np.inf


def test_rare_events_in_a_few_of_many_chains():
    trace = np.zeros((512, 4000))
    trace[[1, 2, 3], [100, 2000, 3000]] = 1
    assert autocorrelation_time(trace) == pytest.approx(1, abs=0.01)


def test_r_hat_by_hand():
    """Halves (1, 2), (4, 5), (2, 4), (8, 6): W = 5/4, and their means have the variance 11/2."""
    trace = np.array([[1.0, 2, 99, 4, 5], [2, 4, -99, 8, 6]])
    assert halves_of(trace).r_hat == pytest.approx(np.sqrt(1 / 2 + 5.5 / 1.25))
    assert halves_of(autoregressive(0.5, 4, 5000)).r_hat < 1.01
