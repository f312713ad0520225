"""Whole commands, beside the same call made in Python in a fresh process."""

import os
import subprocess
import sys
from functools import partial

from benchmarks.everything.case import Case
from benchmarks.everything.inputs import code_file, fresh_path, graph_file, regular, scale_free, study_file


def _python(*arguments):
    """An installed package has its bytecode, so a checkout may keep it too."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.check_output([sys.executable, *arguments], env=environment)


def _case(command, options, call, pattern, *sizes, make=str):
    """Both `options` and `call` have a place for what `make` gives for a size."""

    def script(made):
        return "import cavitas as cv; " + call.format(made())

    def prepared(size):
        """A study needs a fresh file for each run."""
        made = make(size)
        return (made if callable(made) else lambda: made,)

    return Case(
        f"cavitas {command}",
        lambda made: _python(
            "-m", "cavitas", *command.split(), *(word.format(made()) for word in options.split())
        ),
        {"python -c": lambda made: _python("-c", script(made))},
        {pattern.format(size): partial(prepared, size) for size in sizes},
        None,
        is_overhead=True,
        work=lambda made: exec(script(made), {}),
    )


def _on_file(command, options, call, *sizes, graph=lambda n: regular(n, 4)):
    call = f"g = cv.read_graph(r'{{}}'); {call}"
    return _case(
        command, f"{{}} {options}", call, "a file, n = {:,}", *sizes, make=lambda n: graph_file(graph(n))
    )


_BETA = "--beta 0.45 --seed 1"
_DESCRIPTION = (
    "from scipy.sparse import coo_array, csgraph; g.degrees, g.loops, g.parallel_edges; "
    "csgraph.connected_components(coo_array((g.weights, g.edges.T), (g.n, g.n)), directed=False)"
)
_HUBS = partial(scale_free, links=4)

CASES = [
    _on_file("graph", "", _DESCRIPTION, 27, 150_000, graph=_HUBS),
    _on_file("ising landscape", _BETA, "cv.ising.landscape(g, 0.45, rng=1)", 26, 1300),
    _on_file(
        "ising bp", "--beta 0.45 --field 0.2", "cv.ising.belief_propagation(g, 0.45, field=0.2)", 26, 40_000
    ),
    _on_file("ising sample", _BETA, "cv.ising.sample(g, 0.45, rng=1)", 26, 9000),
    _on_file("ising mixing", "--beta 0.65", "cv.ising.mixing(g, 0.65)", 7, 13),
    _on_file(
        "ising phase-ordering",
        "--beta 1.3 --sweeps 150 --seed 1",
        "cv.ising.phase_ordering(g, 1.3, sweeps=150, rng=1)",
        *(26, 9000),
    ),
    _on_file(
        "ising local",
        f"{_BETA} --eta 0.36",
        "s = cv.ising.sample(g, 0.45, dynamics='kawasaki', eta=0.36, order='sequential', rng=1); "
        "cv.ising.neighbourhoods(g, s, 0.45), cv.ising.edge_overlap(g, s, 0.45)",
        *(26, 3000),
    ),
    _on_file("ising rate-function", _BETA, "cv.ising.rate_function(g, 0.45, rng=1)", 26, 1300),
    _on_file("ising zdeborova-boettcher", _BETA, "cv.ising.zdeborova_boettcher(g, 0.45, rng=1)", 26, 1300),
    _on_file("ising max-cut", "--seed 1", "cv.ising.max_cut(g, rng=1)", 27, 300, graph=_HUBS),
    _on_file("ising min-bisection", "--seed 1", "cv.ising.min_bisection(g, rng=1)", 27, 300, graph=_HUBS),
    _case(
        "ising theory",
        "--degree 7 --beta 0.41 --nodes {}",
        "t = cv.ising.RegularTree(7, 0.41); t.fixed_points(), t.annealed_log_z({0}, {0} // 2)",
        *("n = {:,}", 150, 400_000),
    ),
    _case(
        "ising planted",
        f"--nodes {{}} --degree 7 --eta 0.36 {_BETA}",
        "cv.ising.planted_cut({0}, 7, 0.45, 0.36), cv.ising.planted({0}, 7, 0.45, 0.36, rng=1)",
        *("n = {:,}", 150, 900_000),
    ),
    _case(
        "ising reconstruction",
        "--degree 7 --beta 1.1 --depth {} --seed 1",
        "cv.ising.reconstruction(7, 1.1, depth={}, rng=1)",
        *("depth {}", 5, 70),
    ),
    _case(
        "ising cut-conjecture",
        "--degree 5 --nodes {} --graphs 2 --seed 1",
        "cv.ising.cut_conjecture(5, {}, graphs=2, rng=1)",
        *("2 graphs, n = {}", 22, 110),
    ),
    _case(
        "hamming entropy",
        "{} 5 --max-spheres 6 --seed 1",
        "cv.hamming.compare_entropies({}, 5, 6, rng=1)",
        *("({}, 5), 6 spheres", 9, 46),
    ),
    _case("hamming count", "{} 7", "cv.hamming.count_codes({}, 7)", "({}, 7)", 11, 13),
    _case("hamming bounds", "{} 14", "cv.hamming.bounds({}, 14)", "({}, 14)", 27, 150),
    _case(
        "hamming find",
        "17 9 --size {} --seed 1",
        "cv.hamming.find_code(17, 9, size={}, rng=1)",
        *("(17, 9), {} words", 4, 10),
    ),
    _case(
        "hamming check",
        "{}",
        "cv.hamming.check_code(cv.hamming.read_code(r'{}'))",
        *("{:,} words of 47 bits", 45, 25_000),
        make=lambda size: code_file(size, 47),
    ),
    _case(
        "figures",
        "{} --quick --seed 1",
        "cv.figures.make(r'{}', quick=True, rng=1)",
        *("{} sizes", "small"),
        make=lambda _size: partial(fresh_path, "figures"),
    ),
    _case(
        "study",
        "{} --workers 1",
        "cv.study.run(r'{}', workers=1)",
        *("5 tasks for each of {} graphs", 4, 120),
        make=lambda graphs: partial(study_file, graphs),
    ),
]
