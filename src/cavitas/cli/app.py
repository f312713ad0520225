"""The `cavitas` command: its subcommands, and how errors become messages and exit statuses."""

import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from cavitas import CavitasError, NotConverged, __version__
from cavitas.cli.figures import figures
from cavitas.cli.graph import graph
from cavitas.cli.hamming.bounds import bounds
from cavitas.cli.hamming.check import check
from cavitas.cli.hamming.count import count
from cavitas.cli.hamming.entropy import entropy
from cavitas.cli.hamming.find import find
from cavitas.cli.ising.bp import bp
from cavitas.cli.ising.conjecture import cut_conjecture
from cavitas.cli.ising.corollaries import rate_function, zdeborova_boettcher
from cavitas.cli.ising.cuts import max_cut, min_bisection
from cavitas.cli.ising.landscape import landscape
from cavitas.cli.ising.local import local
from cavitas.cli.ising.mixing import mixing
from cavitas.cli.ising.ordering import phase_ordering
from cavitas.cli.ising.planted import planted
from cavitas.cli.ising.reconstruction import reconstruction
from cavitas.cli.ising.sample import sample
from cavitas.cli.ising.theory import theory
from cavitas.cli.study import study
from cavitas.cli.terminal import printable, progress_bar

BAD_INPUT, NOT_CONVERGED, PIPE_CLOSED = 2, 3, 141

app = App(
    name="cavitas",
    help="The cavity (Bethe) method beside the truth, exact or sampled with honest error bars.",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)
_ising = App(
    name="ising",
    help="Ising models. A state weighs exp(beta * sum_e w_e [ends equal] + h * sum_v s_v), so J = beta/2.",
)
_ising.command(landscape)
_ising.command(bp)
_ising.command(theory)
_ising.command(sample)
_ising.command(mixing)
_ising.command(phase_ordering)
_ising.command(planted)
_ising.command(local)
_ising.command(reconstruction)
_ising.command(rate_function)
_ising.command(zdeborova_boettcher)
_ising.command(max_cut)
_ising.command(min_bisection)
_ising.command(cut_conjecture)
app.command(_ising)
_hamming = App(
    name="hamming", help="Hard spheres in Hamming space: binary codes of a length and a minimum distance."
)
_hamming.command(entropy)
_hamming.command(count)
_hamming.command(bounds)
_hamming.command(find)
_hamming.command(check)
app.command(_hamming)
app.command(graph)
app.command(study)
app.command(figures)


def run(arguments: Sequence[str] | None = None) -> int:
    sys.set_int_max_str_digits(100_000)  # counts of codes can be long
    try:
        with progress_bar():
            app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except NotConverged as error:
        return _fail(str(error), NOT_CONVERGED)
    except (CavitasError, CycloptsError) as error:
        return _fail(str(error), BAD_INPUT)
    except MemoryError:
        return _fail("there is not enough memory for a problem of this size", BAD_INPUT)
    except BrokenPipeError:
        os._exit(PIPE_CLOSED)
    except OSError as error:
        os._exit(_fail(f"cannot write the output: {error.strerror}", BAD_INPUT))
    return 0


def _fail(message: str, status: int) -> int:
    print(f"cavitas: {printable(message)}", file=sys.stderr, flush=True)
    return status
