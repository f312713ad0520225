from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp

from examples.analysis import fit
from examples.free_energy_gap import measure as gap
from examples.free_energy_gap.report import SIZES, epsilon
from examples.mixing_exponent import measure as mixing
from examples.records import measured

ROOT = Path(__file__).parent.parent


def annealing_error():
    record = gap.measure(3, 24, 0)
    return abs(record["gap"][-1] - record["exact"])


def test_annealing_finds_the_exact_gap(monkeypatch):
    assert annealing_error() < 0.1
    real = gap.ising.sample
    monkeypatch.setattr(gap.ising, "sample", lambda graph, beta, **rest: real(graph, 0.9 * beta, **rest))
    assert annealing_error() > 0.3


@pytest.mark.parametrize("slope", [0, 5])
def test_the_extrapolation_tells_growth_from_a_finite_size_effect(slope):
    rng = np.random.default_rng(1)
    found = epsilon([rng.normal(slope * n / 1000 + n ** (1 / 3) - 2, 2, 200) for n in SIZES])
    assert abs(found.value - slope) < 3 * found.stderr < 2


def test_a_fit_is_weighted_least_squares():
    x, y, errors = np.arange(5.0), np.array([0.1, 1.1, 1.9, 3.2, 3.9]), np.array([0.2, 0.2, 0.3, 0.4, 0.5])
    (slope, _), covariance = np.polyfit(x, y, 1, w=1 / errors, cov="unscaled")
    assert fit([x], y, errors)[:2] == pytest.approx((slope, covariance[0, 0] ** 0.5))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # SciPy's p-value, for tiny samples
@given(*[st.lists(st.integers(0, 6), min_size=1, max_size=30)] * 2)
def test_kolmogorov_distance_with_ties(sample, reference):
    (found,) = mixing.kolmogorov(np.array(sample)[:, None], np.sort(reference))
    assert found == pytest.approx(ks_2samp(sample, reference, method="asymp").statistic)


def test_the_measured_time_is_near_the_exact_mixing_time():
    cold, warm = mixing.measure(3, 1, 12, 0), mixing.measure(3, 0, 12, 0)
    assert cold["sweeps"] == pytest.approx(cold["exact"], rel=0.2)
    assert warm["sweeps"] != pytest.approx(cold["exact"], rel=0.2)


def test_a_run_that_does_not_arrive_is_reported(monkeypatch):
    monkeypatch.setattr(mixing, "MOST_SWEEPS", 8)
    assert "after 8 sweeps" in mixing.measure(3, 1, 256, 0)["failure"]


def test_a_study_continues_where_it_stopped(tmp_path):
    calls, path = [], tmp_path / "squares.jsonl"

    def square(x):
        calls.append(x)
        return {"square": np.array([x * x])}

    measured(path, square, [{"x": 2}])
    assert measured(path, square, [{"x": 1}, {"x": 2}]) == [{"x": 1, "square": [1]}, {"x": 2, "square": [4]}]
    assert calls == [2, 1]


@pytest.mark.parametrize("name", ["free_energy_gap", "mixing_exponent"])
def test_the_findings_are_those_of_the_stored_measurements(name):
    tasks, report = import_module(f"examples.{name}.measure").TASKS, import_module(f"examples.{name}.report")
    path = ROOT / "examples" / "results" / f"{name}.jsonl"
    records = measured(path, lambda **task: pytest.fail(f"{task} is missing"), tasks)
    page = (ROOT / "docs" / "findings.md").read_text(encoding="utf-8")
    for table in report.tables(records):
        assert table in page
    assert report.plot(records).axes
