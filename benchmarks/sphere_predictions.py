"""The naive chain's table beside plain Python, and the closed forms at length 10,000, on one core."""

import time
from functools import partial

from benchmarks.baselines.geometry import python_table
from benchmarks.harness import mean_seconds, report, run_command
from cavitas import hamming


def chain_entropy(length: int, distance: int, _seed: int) -> float:
    return hamming.NaiveChain(length, distance, threads=1).entropy(1000)


def main() -> None:
    chain_entropy(10, 3, 0)
    for distance in 16, 32:
        ours = mean_seconds(partial(chain_entropy, 80, distance), range(3))
        began = time.perf_counter()
        python_table(80, distance)
        peer = time.perf_counter() - began
        report(f"table at (80, {distance})", f"{ours:.4f} s, Python {peer:.1f} s: {peer / ours:.0f}x", "20x")
    report("table at (300, 100)", f"{mean_seconds(partial(chain_entropy, 300, 100), range(1)):.1f} s")

    began = time.perf_counter()
    hamming.max_size_estimates(10_000, 1100)
    for method in "tree", "bethe", "chain", "loop":
        hamming.entropy(10_000, 1100, 2**5000, method=method)
    report("all closed forms at (10000, 1100)", f"{time.perf_counter() - began:.2f} s", "1 s")
    report("  their curves, command line", f"{run_command('hamming entropy 10000 1100')[0]:.2f} s")
