import json
from typing import NamedTuple

import pytest

from cavitas.cli import app


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not strict JSON"))


@pytest.fixture
def cavitas(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        status = app.run([*command.split(), *more])
        return Outcome(status, *capsys.readouterr())

    return run
