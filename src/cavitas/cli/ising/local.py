"""`cavitas ising local` and `cavitas ising reconstruction`."""

from typing import Annotated, Any

import numpy as np

from cavitas import InputError, checks, ising
from cavitas.cli.ising import wording
from cavitas.cli.ising.setting import (
    Eta,
    PlusSpins,
    TreeDegree,
    beta_summary,
    estimate_columns,
    load_setting,
    magnetization_summary,
    zero_by_default,
)
from cavitas.cli.options import (
    Beta,
    Effort,
    GraphFile,
    GraphOptions,
    Seed,
    Threads,
    Whole,
    seed_or_drawn,
    shared,
)
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.ising.local.samples import tree_of

_ETAS = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)
_VERDICTS = {
    True: "Above the Kesten-Stigum line, reconstruction is proved to be solvable.",
    False: "For 0 <= beta < beta_r, reconstruction is proved to be unsolvable.",
    None: "Neither Kesten-Stigum nor beta_r decides here: see whether the distance levels off.",
}


def local(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    eta: Eta = None,
    k: PlusSpins = None,
    depth: Annotated[Whole, shared("--depth", "Balls of each radius up to it are compared.")] = 1,
    replicas: Annotated[Whole, shared("--replicas", "Each gives one sample; at least 4.")] = 512,
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
) -> None:
    """Samples at fixed magnetization beside the tree measure: neighbourhoods, and the edge overlap."""
    effort, output = effort or Effort(), output or Output()
    depths, replicas = (
        range(1, checks.integer("--depth", depth, 1, 30) + 1),
        checks.integer("--replicas", replicas, 4),
    )
    graph, _, header, summary, title = load_setting(file, beta, 0.0, source, effort, output)
    tree_of(graph, beta)
    samples = ising.sample(
        graph, beta, dynamics="kawasaki", replicas=replicas, **zero_by_default(eta, k), **effort.keywords()
    )
    found = [ising.neighbourhoods(graph, samples, beta, depth=radius) for radius in depths]
    overlap = ising.edge_overlap(graph, samples, beta)

    table = {
        "depth": [str(radius) for radius in depths],
        "balls that are trees": [f"{each.tree_like:.1%}" for each in found],
        "patterns seen": [f"{len(each.observed):,}" for each in found],
        "distance at least": [wording.with_error(each.lower) for each in found if each.lower],
        "at most": [wording.with_error(each.upper) for each in found],
    }
    lines = [
        *header,
        f"Method   {replicas:,} Kawasaki samples at k = {samples.k:,} (seed {effort.seed})",
        "",
        *table_lines(table),
        "",
        "The distance from the tree measure is in total variation. Sampling noise parts its two ends.",
        f"Edge overlap of two replicas: {wording.with_error(overlap.distance)} from the product law.",
    ]
    summary |= {**magnetization_summary(graph.n, samples.k), "replicas": replicas, "edge_overlap": overlap}
    columns = {"depth": np.array(depths), "tree_like": np.array([each.tree_like for each in found])}
    columns |= estimate_columns("lower", [each.lower for each in found])
    columns |= estimate_columns("upper", [each.upper for each in found])
    output.deliver(
        Report(
            lines, summary, columns, lambda plots: plots.plot_local_structure(found[-1], overlap, title=title)
        )
    )


def reconstruction(
    *,
    degree: TreeDegree,
    beta: Annotated[
        float | None, shared("--beta", "The evidence is followed there; without it, thresholds are found.")
    ] = None,
    eta: Annotated[
        list[float] | None,
        shared("--eta", "With --beta one, by default 0; otherwise by default a grid.", consume_multiple=True),
    ] = None,
    depth: Annotated[Whole | None, shared("--depth", "With --beta; by default 100.")] = None,
    seed: Seed = None,
    threads: Threads = None,
    output: Output | None = None,
) -> None:
    """Reconstruction on the regular tree by population dynamics, beside the Kesten-Stigum line."""
    output, seed = output or Output(), seed_or_drawn(seed)
    output.check()
    if beta is None and depth is not None:
        raise InputError("--depth needs --beta")
    if beta is None:
        output.deliver(_threshold_report(degree, eta or list(_ETAS), seed, threads))
    elif eta and len(eta) > 1:
        raise InputError("with --beta, give one --eta")
    else:
        output.deliver(
            _evidence_report(
                degree, beta, eta[0] if eta else 0.0, 100 if depth is None else depth, seed, threads
            )
        )


def _evidence_report(
    degree: int, beta: float, eta: float, depth: int, seed: int, threads: int | None
) -> Report:
    result = ising.reconstruction(degree, beta, eta, depth=depth, rng=seed, threads=threads)
    value, stderr = result.distance.value, result.distance.stderr
    assert stderr is not None
    shown = np.unique(np.geomspace(1, result.depth[-1], 10).round().astype(int))
    table = {
        "depth": [str(level) for level in shown],
        "distance": wording.digits(value[shown], stderr[shown]),
        "stderr": wording.digits(value[shown], stderr[shown], 1),
    }
    model = f"tree of degree {degree}, {wording.model_line(beta)}, eta = {eta:g}"
    lines = [f"Model    {model}", f"Method   population dynamics (seed {seed})", "", *table_lines(table), ""]
    lines += [f"(d - 1) lambda^2 = {result.kesten_stigum:.6g}. {_VERDICTS[result.solvable]}"]
    summary: dict[str, Any] = {"degree": degree, **beta_summary(beta), "eta": eta, "seed": seed}
    summary |= {"kesten_stigum": result.kesten_stigum, "solvable": result.solvable}
    columns = {"depth": result.depth, "distance": value, "stderr": stderr}
    return Report(lines, summary, columns, lambda plots: plots.plot_reconstruction(result, title=model))


def _threshold_report(degree: int, etas: list[float], seed: int, threads: int | None) -> Report:
    result = ising.reconstruction_threshold(degree, etas, rng=seed, threads=threads)
    columns = {name: getattr(result, name) for name in ("eta", "lower", "upper", "kesten_stigum")}
    headings = "eta", "beta at least", "at most", "Kesten-Stigum"
    table = {
        name: [f"{x:.4g}" for x in column] for name, column in zip(headings, columns.values(), strict=True)
    }
    model = f"tree of degree {degree}, beta_r = {result.beta_reconstruction:.6g}"
    lines = [
        f"Model    {model}; J = beta/2",
        f"Method   population dynamics (seed {seed})",
        "",
        *table_lines(table),
    ]
    lines += [
        "",
        "The threshold is proved to lie between beta_r and the line. Any narrower range is numerical.",
    ]
    summary = {"degree": degree, "seed": seed, "beta_reconstruction": result.beta_reconstruction}
    return Report(lines, summary, columns, lambda plots: plots.plot_reconstruction(result, title=model))
