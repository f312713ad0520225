"""`cavitas ising sample`."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from cavitas import InputError, ising
from cavitas.cli.ising.preflight import check_request
from cavitas.cli.ising.sample_files import SampleFiles, read_spins
from cavitas.cli.ising.setting import PlusSpins, Setting, load_setting, magnetization_summary, setting_of
from cavitas.cli.options import (
    Beta,
    Device,
    Effort,
    Field,
    GraphFile,
    GraphOptions,
    SourcedGraph,
    Whole,
    shared,
)
from cavitas.cli.output import Output, Report
from cavitas.cli.terminal import table_lines
from cavitas.estimate import earned_digits
from cavitas.ising.sampling.request import DEFAULT_REPLICAS, NAMED_STARTS, checked_replicas

_OBSERVABLES = ("magnetization", "abs_magnetization", "energy", "overlap")


def sample(
    file: GraphFile = None,
    /,
    *,
    beta: Beta,
    field: Field = 0.0,
    dynamics: Annotated[
        Literal["glauber", "plus", "kawasaki", "hybrid"],
        shared("--dynamics", "plus keeps at least half of the spins plus; hybrid mixes it with kawasaki."),
    ] = "glauber",
    eta: Annotated[float | None, shared("--eta", "For kawasaki it is fixed, at the nearest k.")] = None,
    k: PlusSpins = None,
    replicas: Annotated[
        Whole | None, shared("--replicas", "Each gives one sample; by default 512, or those of --start.")
    ] = None,
    sweeps: Annotated[Whole | None, shared("--sweeps", "By default, until equilibrium.")] = None,
    order: Annotated[
        Literal["random", "sequential"], Parameter(help="In which the sites are visited.")
    ] = "random",
    start: Annotated[
        str, shared("--start", "It is uniform, plus, minus, planted (with --nodes), or a .npy file of spins.")
    ] = "uniform",
    planted_eta: Annotated[
        float | None, Parameter(help="Of a planted start; by default --eta or --k, or else 0.")
    ] = None,
    every: Annotated[Whole | None, Parameter(help="With --sweeps: how many lie between two draws.")] = None,
    groups: Annotated[Whole, Parameter(help="The least number of groups with sites of their own.")] = 1,
    device: Device = "cpu",
    source: GraphOptions | None = None,
    effort: Effort | None = None,
    output: Output | None = None,
    files: SampleFiles | None = None,
) -> None:
    """Samples from Markov chains, with magnetization, energy and overlap, and their errors."""
    source, effort = source or GraphOptions(), effort or Effort()
    output, files = output or Output(), files or SampleFiles()
    files.check(file, output)
    if replicas is not None:
        checked_replicas(source.nodes or 1, replicas)
    spins: Any
    if start == "planted":
        if dynamics != "kawasaki" and (eta, k) != (None, None):
            raise InputError(
                "--eta and --k are for kawasaki; the magnetization of the start is --planted-eta"
            )
        fixed = (
            {"eta": eta, "k": k}
            if planted_eta is None and (eta, k) != (None, None)
            else {"eta": planted_eta or 0}
        )
        check_request(file, beta, field, source, output)
        setting, spins = _plant(file, source, beta, field, fixed, effort)
    elif planted_eta is not None:
        raise InputError("--planted-eta needs --start planted")
    else:
        spins = start if start in NAMED_STARTS else read_spins(Path(start))
        setting = load_setting(file, beta, field, source, effort, output)
    rows = len(spins) if getattr(spins, "ndim", 0) == 2 else DEFAULT_REPLICAS
    files.check_size((replicas or rows) * setting.graph.n, output)

    chain: dict[str, Any] = {
        "dynamics": dynamics,
        "order": order,
        "groups": groups,
        "every": every,
        "device": device,
    }
    size: dict[str, Any] = {"replicas": replicas, "sweeps": sweeps, "eta": eta, "k": k}
    result = ising.sample(setting.graph, beta, field=field, start=spins, **chain, **size, **effort.keywords())

    summary = setting.summary | {
        "dynamics": dynamics,
        "order": order,
        "start": start,
        "replicas": len(result.spins),
        "device": device,
        **magnetization_summary(setting.graph.n, result.k),
    }
    summary |= {name: getattr(result, name) for name in ("sweeps", "equilibrated", "aids", "chains")}
    for name in _OBSERVABLES:
        observable = getattr(result, name)
        summary[name] = observable and {
            key: getattr(observable, key) for key in ("value", "stderr", "tau", "r_hat")
        }
    fixed_k = "" if result.k is None else f" at k = {result.k:,}"
    lines = [
        *setting.header,
        f"Chain    {dynamics}{fixed_k}, {order} sites, replicas: {len(result.spins):,} (seed {effort.seed})",
        *_run_lines(result, start),
        "",
        *_table(result),
    ]
    title = f"{setting.title}, {dynamics}{fixed_k}"
    report = Report(lines, summary, {}, lambda plots: plots.plot_samples(result, title=title))
    files.deliver(result, report, output)


def _plant(
    file: Path | None, source: GraphOptions, beta: float, field: float, fixed: dict[str, Any], effort: Effort
) -> tuple[Setting, Any]:
    if (
        (file, source.format, source.index) != (None, None, None)
        or source.nodes is None
        or source.degree is None
    ):
        raise InputError("--start planted draws its own graph: give --nodes and --degree, and no FILE")
    checked_replicas(source.nodes, 1)
    graph_seed = effort.seed if source.graph_seed is None else source.graph_seed
    graph, spins = ising.planted(source.nodes, source.degree, beta, **fixed, rng=graph_seed)
    origin = f"planted {source.degree}-regular multigraph (seed {graph_seed})"
    summary = {"degree": source.degree, "seed": graph_seed, "planted_k": int((spins > 0).sum())}
    return setting_of(SourcedGraph.of(graph, origin, summary), beta, field, effort), spins


def _run_lines(result: ising.Samples, start: str) -> list[str]:
    if not result.equilibrated:
        return [
            f"Run      {result.sweeps:,} sweeps from the start {start}; not tested for equilibrium",
            "         The means are over the second half of the run.",
        ]
    lines = [
        f"Run      passed the tests of equilibrium in {result.sweeps:,} sweeps of {result.chains:,} chains"
    ]
    return lines + [f"         Helped by {', '.join(result.aids)}; tau and R-hat include that."] * bool(
        result.aids
    )


def _table(result: ising.Samples) -> list[str]:
    shown = {name: observable for name in _OBSERVABLES if (observable := getattr(result, name))}
    means, errors = zip(*(earned_digits(each.value, each.stderr) for each in shown.values()), strict=True)
    return table_lines(
        {
            "": list(shown),
            "mean": means,
            "stderr": errors,
            "tau (sweeps)": ["-" if math.isnan(each.tau) else f"{each.tau:.3g}" for each in shown.values()],
            "R-hat": ["-" if math.isnan(each.r_hat) else f"{each.r_hat:.3f}" for each in shown.values()],
        }
    )
