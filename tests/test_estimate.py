import numpy as np
import pytest

from cavitas import Estimate
from cavitas.estimate import standard_error


@pytest.mark.parametrize(
    ("value", "stderr", "text"),
    [
        (1553.122410, 0.00934, "1553.1224 ± 0.0093 (m)"),
        (1553122.4, 234.0, "1553120 ± 230 (m)"),
        (-0.00001, 0.12, "0.00 ± 0.12 (m)"),
        (0.039704, 0.000996, "0.0397 ± 0.0010 (m)"),
        (np.pi, np.inf, "3.142 ± ? (m)"),
        (np.pi, 0.0, "3.14159265359 (m)"),
        (np.pi, None, "3.14159265359 (m)"),
    ],
)
def test_only_earned_digits_are_printed(value, stderr, text):
    assert str(Estimate(value, stderr, "m")) == text


def test_few_replicates_still_cover_at_two_stderr():
    rows = np.random.default_rng(0).normal(size=(4, 20_000))
    miss = np.abs(rows.mean(axis=0))
    assert np.mean(miss < 2 * standard_error(rows)) == pytest.approx(0.9545, abs=0.005)
    assert np.mean(miss < rows.std(axis=0, ddof=1)) < 0.9
