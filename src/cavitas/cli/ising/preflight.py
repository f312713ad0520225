"""What the Ising commands refuse before they spend time on reading or drawing a graph."""

from pathlib import Path

from cavitas import checks
from cavitas.cli.options import GraphOptions
from cavitas.cli.output import Output
from cavitas.ising.requests import check_model_size


def check_request(file: Path | None, beta: float, field: float, source: GraphOptions, output: Output) -> None:
    output.check(file)
    checks.finite("beta", beta)
    checks.finite("field", field)
    check_model_size(source.nodes or 0)
