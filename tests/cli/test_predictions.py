import csv
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import cavitas as cv

CUBIC = "--nodes 60 --degree 3 --seed 1 --threads 1"


def test_compare(cavitas):
    status, out, _ = cavitas(f"ising landscape {CUBIC} --beta 2 --compare --plot c.png --out c.csv")
    assert status == 0
    for expected in "Method   exact", "loop - truth", "Kesten-Stigum", "predictions":
        assert expected in out
    assert imread("c.png").std() > 0.05
    table = np.genfromtxt("c.csv", delimiter=",", names=True)
    library = cv.ising.compare(cv.random_regular(60, 3, rng=1), 2.0, threads=1)
    for column, result in ("log_z", library.truth), ("bethe", library.bethe), ("loop", library.loop):
        np.testing.assert_array_equal(table[column], result.log_z)


def test_compare_without_a_truth(cavitas):
    command = f"ising landscape {CUBIC} --beta 0.5 --compare --method sampled --tol 1e-9"
    assert "no truth" in cavitas(f"{command} --plot c.svg").out
    result = cavitas(f"{command} --json").json()
    assert (result["method"], set(result["log_z"])) == (None, {None})
    assert "did not converge" in result["failure"]
    assert None not in result["loop"]


def test_a_prediction_by_name_has_no_error_bars(cavitas):
    result = cavitas(f"ising landscape {CUBIC} --beta 2 --method loop --json --plot l.svg").json()
    assert (result["method"], set(result["stderr"]), result["log_z"][30]) == ("loop", {None}, None)
    assert "a prediction" in cavitas(f"ising landscape {CUBIC} --beta 2 --method bethe").out


def test_bp_keeps_labels_as_text(cavitas):
    Path("graph.txt").write_text("=1+1 b\nb @c\n")
    command = "ising bp graph.txt --beta 1 --field 0.3 --compare"
    assert cavitas(f"{command} --out b.csv --plot b.svg").status == 0
    rows = list(csv.DictReader(Path("b.csv").read_text().splitlines()))
    assert sorted(row["labels"] for row in rows) == ["'=1+1", "'@c", "b"]
    result = cavitas(f"{command} --json").json()
    assert sorted(result["labels"]) == ["=1+1", "@c", "b"]
    assert result["magnetizations"] == pytest.approx(result["true_magnetizations"])
    assert result["log_z"] == pytest.approx(result["log_partition"]["value"])
    assert len(result["correlations"]) == 2


def test_bp_at_fixed_magnetization_and_its_failures(cavitas):
    out = cavitas(f"ising bp {CUBIC} --beta 1.5 --eta 0.21").out
    assert "(k = 36)" in out
    assert "unstable in a constant field" in out
    for options, status in ("--max-iterations 1", 3), ("--k 61", 2), ("--k 3 --compare", 2):
        outcome = cavitas(f"ising bp {CUBIC} --beta 1.5 {options}")
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (status, "", 1)
