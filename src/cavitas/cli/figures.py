"""`cavitas figures`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from cavitas import NotConverged
from cavitas.cli.options import AsJson, Flag, Seed, Threads, seed_or_drawn
from cavitas.cli.output import Output, Report


def figures(
    directory: Annotated[Path, Parameter(name="DIR", help="The folder to write to; it is made if need be.")],
    /,
    *,
    quick: Annotated[Flag, Parameter(help="Use small sizes, for a first look.", group="Effort")] = False,
    seed: Seed = None,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Both papers' figures and a check of each main result, with their data and one HTML page."""
    from cavitas.figures.api import PAGE, make  # loads Matplotlib

    seed = seed_or_drawn(seed)
    exhibits = make(directory, quick=quick, rng=seed, threads=threads)
    lines = [
        f"Both papers{' at small sizes' * quick} (seed {seed})",
        "",
        *(f"{name:<21}{exhibit.verdict}" for name, exhibit in exhibits.items()),
        "",
        f"What was expected and what was measured: {directory / PAGE}",
    ]
    outcomes = {
        name: {field: getattr(exhibit, field) for field in ("title", "verdict", "checks", "failure")}
        for name, exhibit in exhibits.items()
    }
    summary = {"directory": str(directory), "seed": seed, "quick": quick, "exhibits": outcomes}
    Output(as_json=as_json).deliver(Report(lines, summary, {}, lambda _plots: None))
    if failed := [name for name, exhibit in exhibits.items() if not exhibit.agrees]:
        raise NotConverged(f"not every check was passed: see {', '.join(failed)}")
