import csv
import math
from pathlib import Path

import mpmath
import pytest
from matplotlib.image import imread

from cavitas import hamming


def test_the_truth_beside_the_predictions(cavitas):
    status, out, _ = cavitas("hamming entropy 7 3 --plot s.png --out s.csv")
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    assert status == 0
    assert all(text in out for text in ("exact", "bethe (predicted)", "not bounds", "Gilbert-Varshamov"))
    assert float(rows[16]["value"]) == pytest.approx(math.log(240 * math.factorial(16)))
    assert (rows[17]["value"], list(rows[17])) == (
        "",
        ["spheres", "value", "stderr", "bethe", "chain", "loop"],
    )
    assert imread("s.png").std() > 0.05


def test_predictions_alone_beyond_float_range(cavitas):
    result = cavitas("hamming entropy 3000 330 --json --plot s.svg").json()
    assert (result["method"], list(result["omitted"])) == (None, ["truth"])
    assert mpmath.mpf(result["bethe"][100]) > 10**400
    assert int(result["spheres"][-1]) > 2**1500


def test_wide_numbers_are_written_at_full_precision(cavitas):
    result = cavitas("hamming entropy 3000 330 --spheres 2^1400 --method bethe --json --out s.csv").json()
    (row,) = csv.DictReader(Path("s.csv").read_text().splitlines())
    expected = hamming.entropy(3000, 330, 2**1400, method="bethe").value
    assert mpmath.mpf(result["value"]) == mpmath.mpf(row["value"]) == expected


def test_an_exact_curve_beyond_float_range_is_plotted(cavitas):
    assert cavitas("hamming entropy 1100 1 --unlabelled --method exact --plot s.svg").status == 0


def test_one_size(cavitas):
    result = cavitas("hamming entropy 10000 1100 --spheres 2^5023 --method bethe --per-sphere --json").json()
    assert (result["value"], result["stderr"]) == (pytest.approx(2721.0538691248), None)
    assert "sampled" in cavitas("hamming entropy 12 4 --spheres 10 --seed 1").out
    assert cavitas("hamming entropy 7 3 --spheres 17 --json").json()["value"] == "-inf"


@pytest.mark.parametrize(
    "arguments", ["0 1", "3 5", "1 1", "4 1 --unlabelled", "6 3 --method tree", "6 3 --max-spheres 0"]
)
def test_corners_print_and_plot(cavitas, arguments):
    assert cavitas(f"hamming entropy {arguments} --plot s.png").status == 0
    assert Path("s.png").exists()


def test_count(cavitas):
    assert "469,095,585 codes in all" in cavitas("hamming count 7 3 --plot c.png").out
    assert cavitas("hamming count 7 1 --json").json()["codes"][64] == str(math.comb(128, 64))
    assert cavitas("hamming count 30 8 --max-size 3 --json").json()["largest"] is None


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("count 12 3", 2, "sampled"),
        ("count 7 0", 2, "distance"),
        ("entropy 7 nan", 2, "whole number"),
        ("entropy 1e9 3", 2, "limit"),
        ("entropy 7 3 --spheres 3 --plot s.png", 2, "one number"),
        ("entropy 7 3 --spheres 17 --method sampled", 3, "impossible"),
    ],
)
def test_failures_get_one_line(cavitas, arguments, status, message):
    outcome = cavitas(f"hamming {arguments}")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (status, "", 1)
    assert message in outcome.err
