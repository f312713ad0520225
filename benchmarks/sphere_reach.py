"""How far the default effort takes a sampled curve, on all cores."""

import time

from benchmarks.harness import report
from cavitas import hamming


def main() -> None:
    for size in (10, 2), (10, 4), (15, 3), (20, 3), (20, 5), (64, 20), (64, 16):
        began = time.perf_counter()
        curve = hamming.entropy_curve(*size, method="sampled", rng=1)
        figures = (
            f"{time.perf_counter() - began:.0f} s, N = {curve.spheres[-1]}, stderr {curve.stderr[-1]:.2g}"
        )
        report(str(size), f"{figures}: {curve.ending}")
