import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

import cavitas as cv
from cavitas import ising


def test_the_partition_is_written_with_the_users_labels(cavitas):
    Path("club.csv").write_text("source,target,weight\nAda,Bo,5\nBo,=Cy,1\n=Cy,Di,5\nDi,Ada,1\n")
    outcome = cavitas("ising min-bisection club.csv --out sides.csv --plot sides.png")
    assert outcome.status == 0 and "2: optimal" in outcome.out and "Ada, Bo" in outcome.out
    rows = list(csv.reader(Path("sides.csv").read_text().splitlines()))
    assert rows == [["labels", "spins"], ["Ada", "1"], ["Bo", "1"], ["'=Cy", "-1"], ["Di", "-1"]]
    assert Path("sides.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["max-cut", "min-bisection"])
def test_json_holds_what_python_returns(cavitas, name):
    printed = cavitas(f"ising {name} --nodes 300 --degree 5 --seed 4 --json").json()
    result = getattr(ising, name.replace("-", "_"))(cv.random_regular(300, 5, rng=4), rng=4)
    assert (printed["cut"], printed["spins"], printed["optimal"]) == (
        result.cut,
        result.spins.tolist(),
        False,
    )


def test_a_search_is_not_called_optimal_nor_a_prediction_exact(cavitas):
    out = cavitas("ising max-cut --nodes 300 --degree 5 --seconds 0.05").out
    assert "not proved optimal" in out and "0.835041 of the edges is the 1RSB prediction" in out


def test_after_ctrl_c_the_result_is_delivered_first(cavitas, monkeypatch):
    find = ising.max_cut
    monkeypatch.setattr(ising, "max_cut", lambda graph, **_: replace(find(graph), interrupted=True))
    with pytest.raises(KeyboardInterrupt):
        cavitas("ising max-cut --nodes 6 --degree 2 --out cut.json")
    assert json.loads(Path("cut.json").read_text())["interrupted"]


def test_the_conjecture(cavitas):
    outcome = cavitas("ising cut-conjecture --degree 3 4 --nodes 12 16 --graphs 3 --out c.json --plot c.svg")
    saved = json.loads(Path("c.json").read_text())
    result = ising.cut_conjecture([3, 4], [12, 16], graphs=3, rng=saved["seed"])
    assert saved["total"] == result.total.value.tolist() and saved["cuts"] == result.cuts.tolist()
    assert "0.92410" in outcome.out and "<svg" in Path("c.svg").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("max-cut", "give either a graph FILE"),
        ("max-cut --nodes 10 --degree 3 --seconds -1", "seconds must be positive"),
        ("min-bisection --nodes 1e7 --degree 20", "past the limit"),
        ("min-bisection --nodes 10 --degree 3 --out sides.txt", "must end in"),
        ("cut-conjecture --nodes 33", "no regular graph of degree 3 has 33 vertices"),
    ],
)
def test_bad_requests_get_one_line(cavitas, command, message):
    outcome = cavitas(f"ising {command}")
    assert outcome.status == 2 and message in outcome.err and outcome.err.count("\n") == 1
