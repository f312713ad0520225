"""A million vertices through the command line, on all cores."""

from benchmarks.harness import report, run_command


def main() -> None:
    seconds, memory = run_command("ising landscape --nodes 1e6 --degree 3 --beta 0.8 --seed 1")
    report("n = 1e6, degree 3, beta 0.8", f"{seconds:.0f} s, {memory:.2f} GB", "under 2 GB")
