"""Calls a peer in another interpreter, for those whose requirements clash with the others'."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.peers import Missing

_CALLER = """
import pickle, sys
results, sys.stdout = sys.stdout.buffer, sys.stderr
function, arguments = pickle.load(sys.stdin.buffer)
pickle.dump(function(*arguments), results)
"""


def interpreter(variable: str, package: str) -> str:
    """The one that the environment variable names; or this one, if it has the package."""
    if variable not in os.environ and not find_spec(package):
        raise Missing(f"set {variable}")
    return os.environ.get(variable, sys.executable)


def call_in(python: str, function: Callable[..., Any], *arguments: Any) -> Any:
    request, root = pickle.dumps((function, arguments)), Path(__file__).parents[2]
    command = [python, "-c", _CALLER]
    done = subprocess.run(command, input=request, stdout=subprocess.PIPE, cwd=root, check=True)
    return pickle.loads(done.stdout)
