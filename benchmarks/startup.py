"""The command line from a cold and from a warm kernel cache."""

import tempfile

from benchmarks.harness import report, run_command


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        job = f"ising landscape --nodes 1000 --degree 10 --beta 0.32 --seed 1 --plot {folder}/landscape.png"
        for name, arguments, goal in [
            ("first landscape, compiling", job, "30 s"),
            ("the same again, with its plot", job, "starts in 2 s"),
            ("theory", "ising theory --degree 10 --beta 0.32", ""),
            ("--help", "--help", ""),
            ("figures, compiling the rest", f"figures {folder}/papers --seed 1", "about 300 s"),
        ]:
            report(name, f"{run_command(arguments, NUMBA_CACHE_DIR=folder)[0]:.2f} s", goal)
