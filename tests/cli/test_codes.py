import csv
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavitas import InputError, hamming, plots
from cavitas.cli.hamming.bounds import _numbers
from cavitas.hamming.proved.rounding import at_least, at_most


def test_one_entry_names_every_bound(cavitas):
    status, out, _ = cavitas("hamming bounds 24 8 --plot b.svg")
    assert status == 0 and "Singleton" in Path("b.svg").read_text()
    assert all(text in out for text in ("Elias", "certificate verified", "A(24, 8) <= 4,096", "not a bound"))


def test_the_certificate_in_json_can_be_verified(cavitas):
    result = cavitas("hamming bounds 100 20 --json").json()
    proof = result["certificates"]["delsarte"]
    numbers = tuple(map(int, proof["numerators"])), int(proof["denominator"])
    assert (
        int(hamming.Certificate(100, 20, *numbers).verify())
        == int(result["delsarte"])
        >= int(result["upper"])
    )


def test_ranges_give_a_table(cavitas):
    lines = cavitas("hamming bounds 6-17 2^2,6 --out t.csv").out.splitlines()
    assert lines[-2].split() == ["16", "2048", "64-256"]
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert (len(rows), rows[-3]["length"], rows[-3]["distance"], rows[-3]["delsarte"]) == (
        24,
        "16",
        "6",
        "256",
    )
    assert cavitas("hamming bounds 7 --json").json()["upper"] == [128, 64, 16, 8, 2, 2, 2]


def test_a_program_that_is_left_out_is_named(cavitas):
    assert "Left out Delsarte: it is computed up to length 320" in cavitas("hamming bounds 400 40").out
    assert cavitas("hamming bounds 24 8 --no-programs --json").json()["delsarte"] is None


def test_rates(cavitas):
    result = cavitas("hamming bounds --json --plot r.svg").json()
    assert result["gilbert_varshamov"][result["delta"].index(0.11)] == pytest.approx(0.5, abs=1e-3)
    assert "second MRRW" in Path("r.svg").read_text()


@given(st.integers(1, 10**60))
def test_printed_bounds_are_still_bounds(bound):
    assert Decimal(at_least(bound).replace(",", "")) <= bound <= Decimal(at_most(bound).replace(",", ""))


@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 5), st.sampled_from(["-", "..", ":"])), min_size=1)
)
def test_ranges_include_both_ends(parts):
    text = ",".join(f"{low}{mark}{low + more}" if more else str(low) for low, more, mark in parts)
    assert list(_numbers("N", text)) == [low + step for low, more, _ in parts for step in range(more + 1)]
    with pytest.raises(InputError):
        _numbers("N", text + "-")


@pytest.mark.parametrize("name", ["c.txt", "c.csv", "c.json"])
def test_a_found_code_is_saved_and_checked(cavitas, name):
    assert "This code is optimal" in cavitas(f"hamming find 7 3 --out {name}").out
    result = cavitas(f"hamming check {name} --json").json()
    assert (result["size"], result["distance"], result["optimal"], result["extendable"]) == (
        16,
        3,
        True,
        False,
    )
    assert result["distribution"] == [1, 0, 0, 7, 7, 0, 0, 1]


def test_find_says_what_is_not_proved(cavitas):
    status, out, err = cavitas("hamming find 10 4 --size 41 --method lexicode --seed 3 --out c.txt")
    assert status == 3 and "no code of 41 words" in err and hamming.read_code("c.txt").size == 32
    assert all(text in out for text in ("seed 3", "not reached", "32 <= A(10, 4) <= 42", "not ruled out"))
    assert cavitas("hamming find 3 5 --json").json()["words"] == [[0, 0, 0]]


def test_check_names_the_closest_pair_and_a_free_word(cavitas):
    Path("$x$.txt").write_text("# four words\n000000\n111000\n\n000111\n111100\n")
    status, out, err = cavitas("hamming check $x$.txt --distance 3 --plot d.svg --out d.csv")
    assert status == 2 and "line 6: the distance to the word on line 3 is 1" in err
    assert cavitas("hamming check $x$.txt --distance 1").status == 0
    assert all(
        text in out for text in ("111000  line 3", "111100  line 6", "LESS than the 3", "can be added")
    )
    assert "$x$.txt" in Path("d.svg").read_text()
    assert Path("d.csv").read_text().splitlines()[:2] == [
        "at_distance,pairs,distribution,liquid",
        "0,0,1.0,1.0",
    ]


def test_an_interrupted_search_saves_its_code(cavitas, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cavitas.hamming.search.driver.gather", interrupt)
    with pytest.raises(KeyboardInterrupt):
        cavitas("hamming find 10 4 --out c.txt")
    assert hamming.read_code("c.txt").size == 32


@pytest.mark.parametrize(("n", "is_named"), [(24, False), (200, True), (400, False)])
def test_a_bound_that_lacks_its_program_says_so(cavitas, n, is_named):
    Path("c.txt").write_text("0" * n + "\n" + "1" * n)
    for command in "check c.txt --distance 8", f"find {n} 8 --size 2", f"entropy {n} 8 --method bethe":
        assert (f"cavitas hamming bounds {n} 8" in cavitas(f"hamming {command}").out) == is_named


def test_the_plots_of_tables_hold_the_bounds():
    (panel,) = plots.plot_bounds(hamming.bounds_table([15, 16], [6])).axes
    assert [line.get_ydata().tolist() for line in panel.lines] == [[5, 6], [7, 8]]
    (panel,) = plots.plot_bounds(hamming.bounds_table([16], [6, 8])).axes
    assert panel.containers[0][2][0].get_segments()[0].tolist() == [[6 / 16, 6 / 16], [6 / 16, 8 / 16]]


def test_the_entropy_plot_shades_what_is_impossible():
    panel = plots.plot_entropies(hamming.compare_entropies(12, 4, method="bethe")).axes[0]
    assert [patch.get_x() for patch in panel.patches] == [164]
    assert panel.lines[0].get_ydata()[170] == hamming.entropy(12, 4, 170, method="bethe").value


def test_bounds_lexicodes_and_small_checks_need_no_numba(tmp_path):
    commands = "bounds 24 8", "find 24 8 --out c.txt", "check c.txt"
    runs = "; ".join(f"assert not run('hamming {command}'.split())" for command in commands)
    script = f"import sys; from cavitas.cli.app import run; {runs}; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bounds 9-6 3", "rising range"),
        ("bounds 7 0", "distance"),
        ("bounds 1-9999 1-9999", "limit"),
        ("find 40 3", "give a size"),
        ("find 7 3 --out c.xls", ".txt"),
        ("check missing.txt", "cannot read"),
        ("check c.csv --out c.csv", "overwrite"),
        ("check c.csv", "c.csv, line 2: the symbol '\\x1b'"),
    ],
)
def test_failures_get_one_line(cavitas, arguments, message):
    Path("c.csv").write_text("01\n1\x1b\n")
    outcome = cavitas(f"hamming {arguments}")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


@pytest.mark.parametrize("arguments", ["bounds 0", "bounds 3 5", "bounds 0 1-2", "find 3 5", "find 1 1"])
def test_corners_print_and_plot(cavitas, arguments):
    assert cavitas(f"hamming {arguments} --plot p.svg").status == 0
    assert Path("p.svg").exists()
