"""Options that several commands share."""

import re
import secrets
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from cyclopts import Parameter, Token

from cavitas import Graph, InputError, is_exactly_uniform, random_regular, read_graph
from cavitas.graphs.files.catalog import FORMATS

# The help group of each option that several commands take, and the sentence with which its help begins.
_SHARED = {
    "--beta": (None, "The inverse temperature, 2J."),
    "--field": (None, "The uniform field h."),
    "--eta": (None, "The magnetization, 2k/n - 1."),
    "--k": (None, "The number of plus spins, in place of --eta."),
    "--method": (None, "How the result is found."),
    "--compare": (None, "Set the prediction beside the truth."),
    "--dynamics": (None, "The Markov chain."),
    "--start": (None, "The starting state."),
    "--replicas": (None, "The number of replicas."),
    "--sweeps": (None, "The length of a run, in sweeps of n steps."),
    "--depth": (None, "The greatest distance from the root."),
    "--nodes": ("Graph", "The number n of vertices."),
    "--degree": ("Graph", "The degree d."),
    "--graph-seed": ("Graph", "Fixes a random graph; by default --seed."),
    "--format": ("Graph", f"Of the FILE: {', '.join(FORMATS)}. By default it is detected."),
    "--index": ("Graph", "Which of several graphs in the FILE, from 0."),
    "--seed": ("Effort", "Fixes the result. By default one is drawn, and reported."),
    "--threads": ("Effort", "The number of threads."),
    "--seconds": ("Effort", "A time limit, in place of the default limit on work."),
    "--tol": ("Effort", "The accuracy at which to stop."),
    "--device": ("Effort", "Where the chains run."),
    "--json": ("Output", "Print JSON instead of the table."),
    "--out": ("Output", "Write the result to a file."),
    "--plot": ("Output", "Draw a .png, .pdf or .svg file."),
}


def shared(option: str, particulars: str = "", **settings: Any) -> Parameter:
    """An option that several commands take, with what one of them adds to its help."""
    group, meaning = _SHARED[option]
    settings = {"name": option, **settings} | ({"group": group} if group else {})
    return Parameter(help=f"{meaning} {particulars}".rstrip(), **settings)


def _whole_number(_kind: Any, tokens: list[Token]) -> int:
    return whole_number(tokens[0].value)


def whole_number(text: str) -> int:
    """Accepts 1e6 and 2^60, exactly, and refuses to round 2.5."""
    if power := re.fullmatch(r"(2|10)(?:\^|\*\*)(\d{1,5})", text):
        return int(power[1]) ** int(power[2])
    if re.fullmatch(r"[-+]?\d[\d_]*\.?\d*([eE][-+]?\d{1,4})?", text) and Fraction(text).denominator == 1:
        return int(Fraction(text))
    raise ValueError(f"{text!r} is not a whole number")


Whole = Annotated[int, Parameter(converter=_whole_number)]
Wholes = Annotated[list[Whole] | None, Parameter(consume_multiple=True)]
Flag = Annotated[bool, Parameter(show_default=False)]
Beta = Annotated[float, shared("--beta", "It is negative for an antiferromagnet.")]
Field = Annotated[float, shared("--field")]
GraphFile = Annotated[Path | None, Parameter(name="FILE", help="A graph file, perhaps gzipped.")]
FileFormat = Annotated[str | None, shared("--format")]
GraphIndex = Annotated[Whole | None, shared("--index")]
GraphSeed = Annotated[Whole | None, shared("--graph-seed")]
Seed = Annotated[Whole | None, shared("--seed")]
Threads = Annotated[Whole | None, shared("--threads", "By default, one for each core.")]
Device = Annotated[Literal["cpu", "cuda"], shared("--device")]
AsJson = Annotated[Flag, shared("--json")]


def seed_or_drawn(seed: int | None = None) -> int:
    return secrets.randbelow(2**32) if seed is None else seed


@Parameter(name="*", group="Effort")
@dataclass(frozen=True, kw_only=True)
class Effort:
    seed: Annotated[Whole, shared("--seed", show_default=False)] = field(default_factory=seed_or_drawn)
    threads: Threads = None
    seconds: Annotated[float | None, shared("--seconds")] = None

    def keywords(self) -> dict[str, Any]:
        """As the library's functions take them."""
        return {"rng": self.seed, "threads": self.threads, "seconds": self.seconds}

    def summary(self) -> dict[str, Any]:
        """For JSON. The seed repeats a result only if there was no time limit."""
        return {"seed": self.seed, "seconds": self.seconds}


class SourcedGraph(NamedTuple):
    graph: Graph
    description: str
    summary: dict[str, Any]

    @classmethod
    def of(cls, graph: Graph, origin: str, summary: dict[str, Any]) -> Self:
        weighted = " weighted" if graph.is_weighted else ""
        description = f"{origin}, {graph.n:,} vertices, {len(graph.edges):,}{weighted} edges"
        return cls(graph, description, {**summary, "n": graph.n, "edges": len(graph.edges)})


@Parameter(name="*", group="Graph")
@dataclass(frozen=True, kw_only=True)
class GraphOptions:
    nodes: Annotated[Whole | None, shared("--nodes", "Without a FILE, of a random regular graph.")] = None
    degree: Annotated[Whole | None, shared("--degree")] = None
    graph_seed: GraphSeed = None
    format: FileFormat = None
    index: GraphIndex = None

    def load(self, file: Path | None, seed: int) -> SourcedGraph:
        summary: dict[str, Any]
        if file is not None and (self.nodes, self.degree, self.graph_seed) == (None, None, None):
            graph = read_graph(file, format=self.format, index=self.index)
            origin, summary = str(file), {"file": str(file)}
            if self.index is not None:
                origin, summary["index"] = f"{origin} (index {self.index})", self.index
        elif (
            (file, self.format, self.index) == (None, None, None)
            and self.nodes is not None
            and self.degree is not None
        ):
            seed = seed if self.graph_seed is None else self.graph_seed
            graph = random_regular(self.nodes, self.degree, rng=seed)
            uniform = "exactly" if is_exactly_uniform(self.nodes, self.degree) else "asymptotically"
            origin = f"random {self.degree}-regular ({uniform} uniform, seed {seed})"
            summary = {"ensemble": "regular", "degree": self.degree, "seed": seed, "uniform": uniform}
        else:
            raise InputError(
                "give either a graph FILE (with --format, if needed), or both --nodes and --degree"
            )
        return SourcedGraph.of(graph, origin, summary)
