"""Times every public function and command on one core, beside its best peer or a plain baseline."""

import argparse
import os
from pathlib import Path

from benchmarks.harness import machine
from benchmarks.timing import processor_time


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks everything", description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the jobs whose names contain one of these")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the rows to this file")
    options = parser.parse_args(arguments)

    _keep_to_one_core()  # before NumPy is loaded
    from benchmarks.everything import catalogue, report
    from benchmarks.everything.running import run_case

    cases = catalogue.all_cases()
    if missing := catalogue.uncovered(cases):
        parser.error(f"these have no case: {', '.join(missing)}")
    if unknown := [name for name in options.names if not any(name in case.job for case in cases)]:
        parser.error(f"no job's name contains {', '.join(unknown)}")

    print(f"{machine()}; processor time on one core\n\n{report.HEADER}")
    rows = []
    for case in cases:
        if any(name in case.job for name in options.names or [""]):
            for label in case.inputs:
                rows.append(run_case(case, label))
                print(report.line(rows[-1]), flush=True)
                if options.csv:
                    report.write_csv(rows, options.csv)
    print(f"\n{len(rows)} rows in {processor_time():.0f} s.{report.summary(rows)}")
    return int(any(row.failures for row in rows))


def _keep_to_one_core() -> None:
    """Cavitas, JAX and every child process then choose one thread."""
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1"))
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
