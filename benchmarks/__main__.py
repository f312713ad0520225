"""Runs the named benchmarks, or all of them: `python -m benchmarks [NAME ...]`.

`python -m benchmarks everything` stands apart, and has options of its own.
"""

import importlib
import sys

from benchmarks.harness import machine

NAMES = (
    "kawasaki",
    "landscape",
    "random_graphs",
    "graph_files",
    "startup",
    "large_landscape",
    "cold_landscapes",
    "coverage",
    "exact",
    "belief_propagation",
    "predictions",
    "large_predictions",
    "sampling",
    "large_sampling",
    "gpu",
    "mixing",
    "local_structure",
    "max_cut",
    "bisection",
    "cut_records",
    "large_cuts",
    "dimod_sampler",
    "code_counts",
    "sphere_populations",
    "sphere_predictions",
    "sphere_reach",
    "length_eight",
    "code_bounds",
    "code_checks",
    "code_search",
    "code_reach",
    "studies",
)

if sys.argv[1:2] == ["everything"]:
    from benchmarks.everything.command import main

    sys.exit(main(sys.argv[2:]))

print(machine())
for name in sys.argv[1:] or NAMES:
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n== {name}: {module.__doc__}")
    module.main()
