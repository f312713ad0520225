"""That `python -m benchmarks everything` leaves nothing out. Nothing here is timed, and no peer is needed."""

import pytest

from benchmarks.everything import catalogue, report
from benchmarks.everything.case import Case
from benchmarks.everything.running import run_case
from benchmarks.peers import Missing
from benchmarks.timing import Timed

CASES = catalogue.all_cases()


def test_every_public_function_and_command_has_a_case_and_no_case_is_stale():
    assert {case.name for case in CASES} == catalogue.public_names()


def test_classes_that_work_need_a_case_but_results_and_errors_do_not():
    names = catalogue.public_names()
    assert {"Graph", "ising.RegularTree", "hamming.NaiveChain", "hamming.Code", "study.Study"} <= names
    assert {"dimod.CavitasSampler", "plots.plot_tree", "cavitas graph", "cavitas ising max-cut"} <= names
    assert not {"InputError", "ising.Landscape", "hamming.FoundCode", "cavitas ising"} & names
    assert "ising.sample" in catalogue.uncovered([case for case in CASES if case.name != "ising.sample"])


def test_every_case_has_a_peer_and_both_a_small_and_a_large_input():
    assert all(case.peers for case in CASES)
    # The figures take no input. At full size they take minutes, and `startup` times them.
    assert [case.job for case in CASES if len(case.inputs) < 2] == ["figures.make", "cavitas figures"]


@pytest.mark.parametrize(("answer", "fails"), [(1.0, False), (1.1, True)])
def test_the_fastest_peer_is_shown_and_absent_or_dissenting_ones_are_named(answer, fails):
    def absent():
        raise Missing("install it")

    peers = {"slow": lambda: Timed(9, answer), "fast": lambda: Timed(3, 1.0), "absent": absent}
    row = run_case(Case("job", lambda: Timed(2, 1.0), peers, {"input": ()}), "input")
    assert (row.peer, row.ratio, row.skipped) == ("fast", 1.5, ["absent (install it)"])
    assert ("FAILED slow disagrees" in report.summary([row])) == fails
