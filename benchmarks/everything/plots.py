"""Plots, each saved as a PNG, beside a bare Matplotlib figure of the same points."""

import io

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from benchmarks.everything.case import Case
from benchmarks.everything.inputs import fields, regular, spins, study_file, words
from cavitas import hamming, ising, plots, study


def _saved(figure):
    figure.savefig(file := io.BytesIO(), format="png")
    return file.tell()


def _points(panel):
    """The curves, markers, bands, bars and images of a panel."""
    curves = [line.get_xydata() for line in panel.lines]
    for group in panel.collections:
        is_markers = isinstance(group, PathCollection)
        parts = [group.get_offsets()] if is_markers else [path.vertices for path in group.get_paths()]
        curves += [np.concatenate(parts)] if parts else []
    if panel.patches:
        curves.append(np.concatenate([patch.get_path().vertices for patch in panel.patches]))
    return curves, [image.get_array() for image in panel.images]


def _bare(_, inches, dpi, panels):
    figure = Figure(inches, dpi)
    for panel, (curves, images) in zip(
        figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True
    ):
        for curve in curves:
            panel.plot(*curve.T)
        for image in images:
            panel.imshow(image, aspect="auto")
    return _saved(figure)


def _case(name, make, pattern, *sizes):
    """`make` takes a size, and gives the arguments of the plot."""
    plot = getattr(plots, f"plot_{name}")

    def prepared(size):
        figure = plot(*(arguments := make(size)))
        return arguments, figure.get_size_inches(), figure.dpi, list(map(_points, figure.axes))

    inputs = {pattern.format(size): lambda size=size: prepared(size) for size in sizes}
    return Case(
        f"plots.plot_{name}",
        lambda arguments, *_: _saved(plot(*arguments)),
        {"Matplotlib": _bare},
        inputs,
        None,
        is_overhead=True,
    )


def _local(n):
    graph, states = regular(n, 5), spins(20, n)
    patterns = ising.neighbourhoods(graph, states, 0.37, depth=1 + (n > 1000), eta=0)
    return patterns, ising.edge_overlap(graph, states)


def _beliefs(n):
    return (ising.belief_propagation(regular(n, 5), 0.37, field=fields(regular(n, 5))),)


def _orderings(count):
    return ([ising.phase_ordering(regular(22 + 6 * i, 5), 0.8, sweeps=200, rng=1) for i in range(count)],)


def _cut_sums(count):
    return ([ising.zdeborova_boettcher(regular(14, 4), beta) for beta in np.linspace(0.1, 1.7, count)],)


def _conjecture(count):
    return (ising.cut_conjecture(range(11, 11 + count), (44, 88), graphs=2, effort=0.002, rng=1),)


_N, _TREE = "n = {:,}", ising.RegularTree(7, 0.41)

CASES = [
    _case("beliefs", _beliefs, _N, 70, 40_000),
    _case("bounds", lambda n: [hamming.bounds_table(range(9, n), [4, 6, 10])], "lengths below {}", 13, 45),
    _case("code_counts", lambda n: [hamming.count_codes(n, 1)], "({}, 1)", 3, 9),
    _case("comparison", lambda n: [ising.compare(regular(n, 4), 0.45, rng=1)], _N, 14, 700),
    _case("cut", lambda n: [regular(n, 5), ising.max_cut(regular(n, 5), seconds=0.05)], _N, 70, 40_000),
    _case("cut_conjecture", _conjecture, "{} degrees", 2, 9),
    _case("cut_law", lambda n: [ising.planted_cut(n, 7, 0.43, 0.36)], _N, 150, 400_000),
    _case("cut_sums", _cut_sums, "{} betas", 3, 70),
    _case("distances", lambda n: [hamming.check_code(words(300, n))], "words of {} bits", 13, 61),
    _case("drift", lambda n: [ising.projection_chain(_TREE, n)], _N, 150, 300_000),
    _case("entropies", lambda n: [hamming.compare_entropies(n, n // 2 + 1, 4)], "length {}", 9, 66),
    _case("landscape", lambda n: [ising.landscape(regular(n, 5), 0.37, tol=n / 7000, rng=1)], _N, 70, 40_000),
    _case("local_structure", _local, _N, 150, 40_000),
    _case("mixing", lambda n: [ising.mixing(regular(n, 4), 0.65, sweeps=30)], _N, 7, 13),
    _case("phase_ordering", _orderings, "{} sizes", 2, 12),
    _case(
        "rate_function", lambda n: [ising.rate_function(regular(n, 5), 0.37, tol=1, rng=1)], _N, 14, 40_000
    ),
    _case("rates", lambda n: [hamming.asymptotic_rates(np.linspace(0, 1, n))], "{:,} deltas", 30, 7000),
    _case("reconstruction", lambda n: [ising.reconstruction(4, 1.5, depth=n, rng=1)], "depth {}", 5, 300),
    _case(
        "samples", lambda n: [ising.sample(regular(70, 5), 0.37, sweeps=n, rng=1)], "{:,} sweeps", 30, 7000
    ),
    _case("study", lambda n: [study.run(study_file(n), workers=1)], "{} graphs", 3, 40),
    _case("tree", lambda degree: [ising.RegularTree(degree, 2.9 / degree)], "degree {}", 7, 700),
]
