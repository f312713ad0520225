"""All codes of length 8 and distance 3, counted on one core and checked by sampling."""

import math
import time

import numpy as np

from benchmarks.harness import report
from cavitas import hamming


def main() -> None:
    began = time.perf_counter()
    counts = hamming.count_codes(8, 3, threads=1)
    report(f"{sum(counts):,} codes", f"{time.perf_counter() - began:.0f} s")
    print(counts)
    curve = hamming.entropy_curve(8, 3, 20, method="sampled", labelled=False, rng=1)
    miss = np.abs(curve.value - [math.log(count) for count in counts])[3:]
    report(
        "sampled, every size",
        f"largest error {miss.max():.3f}, or {(miss / curve.stderr[3:]).max():.1f} stderr",
    )
