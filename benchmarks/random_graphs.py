"""Random regular graphs beside rustworkx, on one core."""

from functools import partial

import rustworkx

import cavitas as cv
from benchmarks.harness import mean_seconds, report


def ours(n: int, degree: int, seed: int) -> cv.Graph:
    return cv.random_regular(n, degree, rng=seed)


def main() -> None:
    for n, degree, runs in (10**6, 3, 20), (10**6, 10, 5), (10**4, 20, 20), (10**7, 3, 3):
        ours(1000, degree, 0)
        own = mean_seconds(partial(ours, n, degree), range(runs))
        peer = mean_seconds(partial(rustworkx.random_regular_graph, n, degree), range(min(runs, 5)))
        figures = f"{own:.3f} s, rustworkx {peer:.3f} s: {peer / own:.1f}x"
        report(f"n = {n}, degree {degree}", figures, "3x" if n == 10**6 else "")
