"""The naive chain's table beside plain Python, and the closed forms at length 10,000, on one core."""

import itertools
import math
import time
from functools import partial

from benchmarks.harness import mean_seconds, report, run_command
from cavitas import hamming


def python_table(length: int, distance: int) -> dict[tuple[int, int, int], int]:
    """Triple overlaps of all triangles, up to order: three loops, and a prefix sum on the fourth block."""
    choose = [[math.comb(n, k) for k in range(n + 1)] for n in range(length + 1)]
    sums = [list(itertools.accumulate(row)) for row in choose]
    table = {}
    for x, y, z in itertools.combinations_with_replacement(range(length + 1), 3):
        if x + y >= distance and x + y + z <= length:
            rest, total = length - x - y - z, 0
            for i, j, k in itertools.product(range(x + 1), range(y + 1), range(z + 1)):
                room = distance - 1 - max(x - i + j + k, y - j + i + k, z - k + i + j)
                if room >= 0:
                    total += choose[x][i] * choose[y][j] * choose[z][k] * sums[rest][min(room, rest)]
            table[x, y, z] = total
    return table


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
