"""One task: what identifies it, its seed, and how a worker carries it out."""

import hashlib
import json
import time
from typing import Any, NamedTuple

from cavitas.errors import CavitasError, NotConverged
from cavitas.graphs import Graph
from cavitas.graphs.ensembles import ENSEMBLES
from cavitas.study.jobs import JOBS
from cavitas.study.store.cells import failure_rows, value_rows

# A failure is the library's own refusal, and would recur. A crash need not.
STATUSES = DONE, FAILED, CRASHED = "done", "failed", "crashed"


def derived_seed(*identity: Any) -> int:
    """48 bits, which a float and a spreadsheet both hold exactly. Stored studies depend on this rule."""
    return int.from_bytes(hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).digest()[:6])


class Origin(NamedTuple):
    """Where a graph comes from: an ensemble and a seed, or the user. Empty for a job without a graph."""

    ensemble: str | None = None
    nodes: int | None = None
    degree: float | None = None
    graph_seed: int | None = None
    file: str | None = None
    file_index: int | None = None
    digest: str | None = None


class Task(NamedTuple):
    job: str
    origin: Origin
    point: tuple[Any, ...]
    study_seed: int
    repeat: int

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(zip(JOBS[self.job].parameters, self.point, strict=True))

    @property
    def seed(self) -> int:
        """Defaults are left out, so that a keyword added in a later release changes no seed."""
        known = JOBS[self.job].parameters
        chosen = {name: value for name, value in self.arguments.items() if value != known[name].default}
        return derived_seed(self.job, self.origin._replace(file=None), chosen, self.study_seed, self.repeat)


class Outcome(NamedTuple):
    """`rows` are the ends of the lines of the results file, which workers format to spare the one writer."""

    status: str
    message: str
    elapsed: float | None
    rows: list[str]

    @classmethod
    def crash(cls, message: str) -> "Outcome":
        return cls(CRASHED, message, None, failure_rows())


def execute(task: Task, graph: Graph | None, threads: int) -> Outcome:
    """Whatever goes wrong in the job becomes its outcome."""
    began, origin = time.perf_counter(), task.origin
    try:
        if origin.ensemble:
            graph = ENSEMBLES[origin.ensemble](origin.nodes, origin.degree, rng=origin.graph_seed)
        elif graph is not None:  # in transit, its arrays may have become writable or misaligned
            graph = Graph(graph.n, graph.edges, graph.weights)
        if not (rows := value_rows(JOBS[task.job].run(graph, task.arguments, task.seed, threads))):
            raise NotConverged("the job gave no values")
        status, message = DONE, ""
    except Exception as error:
        status = FAILED if isinstance(error, CavitasError) else CRASHED
        message, rows = f"{type(error).__name__}: {error}", failure_rows()
    return Outcome(status, message, round(time.perf_counter() - began, 6), rows)
