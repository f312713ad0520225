import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cavitas as cv
from cavitas import ising
from cavitas.cli.ising.sample_files import read_spins

SAMPLE = "ising sample --nodes 20 --degree 3 --beta 0.4 --seed 3"


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def test_every_output_holds_the_librarys_result(cavitas):
    expected = ising.sample(cv.random_regular(20, 3, rng=3), 0.4, replicas=3, rng=3)
    printed = cavitas(f"{SAMPLE} --replicas 3 --json --out spins.csv --traces traces.csv --plot a.png").json()
    assert printed["spins"] == expected.spins.tolist()
    assert (printed["energy"]["tau"], printed["equilibrated"]) == (expected.energy.tau, True)
    assert [int(row["replica_2"]) for row in rows_of("spins.csv")] == printed["spins"][2]
    traces = rows_of("traces.csv")
    assert [float(row["energy"]) for row in traces] == expected.energy.trace.ravel().tolist()
    assert [float(row["overlap"]) for row in traces if row["overlap"]] == expected.overlap.trace[0].tolist()
    assert Path("a.png").stat().st_size > 10_000
    assert "passed the tests of equilibrium" in cavitas(SAMPLE).out


def test_a_run_continues_from_its_file(cavitas):
    first = cavitas(f"{SAMPLE} --replicas 9 --sweeps 5 --dynamics kawasaki --eta 0.5 --spins s.npy")
    assert "at k = 15" in first.out
    assert "not tested for equilibrium" in first.out
    second = cavitas(f"{SAMPLE} --sweeps 0 --dynamics kawasaki --start s.npy --json").json()
    assert (second["k"], second["spins"]) == (15, np.load("s.npy").tolist())


def test_a_planted_start(cavitas):
    printed = cavitas(f"{SAMPLE} --start planted --planted-eta 0.2 --sweeps 0 --replicas 1 --json").json()
    assert printed["spins"] == [ising.planted(20, 3, 0.4, 0.2, rng=3)[1].tolist()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--start warm", "--start must be"),
        ("--start missing.npy", "cannot read missing.npy"),
        ("--start objects.npy", "objects.npy is not a whole .npy file of numbers"),
        ("--spins s.txt", "must end in .npy"),
        ("--traces a.csv --out a.csv", "a file each"),
        ("--replicas 5e6 --json", "--spins FILE.npy"),
        ("--start planted --out s.txt", "must end in .csv or .json"),
        ("--planted-eta 0", "needs --start planted"),
    ],
)
def test_refusals(cavitas, options, message):
    np.save("objects.npy", np.array([{}], object))
    outcome = cavitas(f"{SAMPLE} {options}")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@given(st.integers(0, 140), st.binary(max_size=4))
def test_a_damaged_file_of_spins_is_read_or_refused(tmp_path, place, damage):
    path, spins = tmp_path / "s.npy", np.ones((2, 6), np.int8)
    np.save(path, spins)
    path.write_bytes(path.read_bytes()[:place] + damage)
    try:
        assert read_spins(path).shape == spins.shape
    except cv.InputError as error:
        assert "s.npy" in str(error)
