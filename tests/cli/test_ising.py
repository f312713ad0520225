import logging
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import cavitas as cv
from cavitas.cli.terminal import progress_bar

MAIN_JOB = "ising landscape --nodes 1000 --degree 10 --beta 0.32 --seed 1"


def test_the_main_job(cavitas):
    status, out, _ = cavitas(f"{MAIN_JOB} --plot landscape.png --out landscape.csv")
    assert status == 0
    for expected in (
        "J = beta/2 = 0.16",
        "seed 1",
        "(uniqueness) < beta = 0.32 < beta_r",
        "prediction",
        "asymptotically",
    ):
        assert expected in out
    assert len(out.splitlines()) < 30
    assert imread("landscape.png").std() > 0.05
    table = np.genfromtxt("landscape.csv", delimiter=",", names=True)
    library = cv.ising.landscape(cv.random_regular(1000, 10, rng=1), 0.32, rng=1)
    assert (table["log_z"] == library.log_z).all()
    assert (table["stderr"] == library.stderr).all()
    assert sorted(path.name for path in Path().iterdir()) == ["landscape.csv", "landscape.png"]


def test_a_drawn_seed_is_reported_and_repeats_the_run(cavitas):
    command = "ising landscape --nodes 40 --degree 3 --beta -0.5 --method sampled --json --replicates"
    first = cavitas(command).json()
    assert cavitas(f"{command} --seed {first['seed']}").json() == first
    assert not first["theory"]["limit_is_proved"]
    np.testing.assert_allclose(np.mean(first["replicates"], axis=0), first["log_z"])


def test_a_file_with_an_awkward_name(cavitas):
    name = "$\\bad{$\x1b[2J.txt"
    Path(name).write_text("a b 2\nb c -1\n")
    status, out, _ = cavitas("ising landscape --beta 1 --field 0.5 --plot p.svg --out r.json", name)
    assert status == 0
    assert "\x1b" not in out
    assert "exact" in out
    assert "Theory" not in out
    assert "\x1b" not in Path("p.svg").read_text()


def test_theory(cavitas):
    result = cavitas(
        "ising theory --degree 10 --beta 0.32 --eta -0.8 1 --nodes 10 --json --plot t.pdf"
    ).json()
    assert result["eta_star"] == pytest.approx(0.8687599428)
    assert (result["k"], result["field"][1]) == ([1, 10], "inf")
    assert [point["stable"] for point in result["fixed_points"]] == [True, False, True]
    assert "outside that range" in cavitas("ising theory --degree 3 --beta 2").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--nodes 10 --degree 3 --beta nan", "beta must be finite"),
        ("--nodes 11 --degree 3 --beta 1", "odd"),
        ("--nodes 10.5 --degree 3 --beta 1", "whole number"),
        ("--nodes 1e12 --degree 3 --beta 1", "limit"),
        ("--nodes 10 --beta 1", "--degree"),
        ("--nodes 10 --degree 3", "--beta"),
        ("--nodes 10 --degree 3 --beta 1 --seed -1", "seed"),
        ("--nodes 900 --degree 30 --beta 1 --method exact", "sampled"),
        ("absent.txt --beta 1", "cannot read absent.txt"),
        ("graph.csv --nodes 10 --beta 1", "either"),
        ("graph.csv --beta 1 --out graph.csv", "overwrite the input"),
        ("graph.csv --beta 1 --out result.txt", ".csv or .json"),
        ("graph.csv --beta 1 --plot absent/p.png", "folder"),
    ],
)
def test_bad_input_gets_one_line(cavitas, arguments, message):
    Path("graph.csv").write_text("0,1\n")
    status, out, err = cavitas(f"ising landscape {arguments}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert Path("graph.csv").read_text() == "0,1\n"


def test_no_convergence_leaves_no_numbers(cavitas):
    status, out, err = cavitas(f"{MAIN_JOB} --tol 1e-9 --out result.csv")
    assert (status, out) == (3, "")
    assert "did not converge" in err
    assert not list(Path().iterdir())


@pytest.mark.parametrize("arguments", ["--help", "ising theory --degree 3 --beta 2 --nodes 10"])
def test_numba_is_not_loaded_without_need(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cavitas", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports
    assert " numba\n" not in imports and "llvmlite" not in imports


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_ctrl_c_ends_a_run_that_shows_progress():
    import pty

    terminal, process_end = pty.openpty()
    command = [sys.executable, "-m", "cavitas", *MAIN_JOB.split(), "--tol", "0.0003"]
    with (
        subprocess.Popen(command, stderr=process_end) as process,
        os.fdopen(terminal, "rb", buffering=0) as screen,
    ):
        shown = b""
        while b"measuring" not in shown and process.poll() is None:
            shown += screen.read(1000)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert b"cavitas: interrupted" in screen.read(4000)


@pytest.mark.parametrize("is_terminal", [False, True])
def test_notices_are_for_terminals(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress_bar():
        logging.getLogger("cavitas").info("Compiling")
    assert ("Compiling" in capsys.readouterr().err) == is_terminal


def test_a_private_file_stays_private(cavitas):
    Path("result.csv").touch(mode=0o600)
    assert cavitas("ising theory --degree 3 --beta 1 --out result.csv").status == 0
    assert Path("result.csv").stat().st_mode & 0o777 == 0o600
