from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cavitas.graphs.files.bulk.fields import MARGIN, Fields
from cavitas.graphs.files.bulk.numerals import digits, reals, to_number


def fields(texts):
    lengths = np.array([len(text.encode()) for text in texts])
    ends = len(MARGIN) + (lengths + 1).cumsum() - 1
    return Fields(MARGIN + " ".join(texts).encode() + MARGIN, ends - lengths, ends)


def assert_same_bits(texts):
    np.testing.assert_array_equal(
        reals(fields(texts)).view(np.int64), np.array([*map(float, texts)]).view(np.int64)
    )


@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:.17g}", "{:+.6f}", "{:.3E}", "{:.22f}"])
def test_reals_are_rounded_as_python_rounds_them(form):
    rng = np.random.default_rng(0)
    for spread in 0, 4, 300:
        values = rng.normal(size=5000) * 10.0 ** rng.integers(-spread, spread + 1, 5000)
        assert_same_bits([form.format(value) for value in values.tolist()])


def test_reals_nearly_halfway_between_two_floats():
    values = np.random.default_rng(0).uniform(1, 1000, 10_000)
    halfway = [(Decimal(value) + Decimal(np.nextafter(value, np.inf))) / 2 for value in values]
    assert_same_bits([f"{value:.18e}" for value in halfway])
    assert_same_bits(
        [str(2**power + step) for power in range(53, 65) for step in (-1, 0, 1, 3, 2 ** (power - 53))]
    )
    assert_same_bits(["0", "-0.0", "0e999", "1e23", "5e-324", "1.7976931348623157e308", "1.", ".5"])


@settings(max_examples=200)
@given(st.lists(st.text("0123456789000.,eE+-x/:é", max_size=26) | st.text("01.e-", max_size=5), min_size=1))
def test_many_at_a_time_agrees_with_one_at_a_time(texts):
    np.testing.assert_array_equal(reals(fields(texts)), np.array([*map(to_number, texts)], float))


@given(st.lists(st.text("0123456789", min_size=1, max_size=24) | st.text("09/:é", min_size=1), min_size=1))
def test_digits(texts):
    values, valid = digits(fields(texts))
    expected = [
        int(text) if text.isdigit() and len(text) <= 24 and int(text) < 10**19 else None for text in texts
    ]
    assert [value if ok else None for value, ok in zip(values.tolist(), valid, strict=True)] == expected
