# Every target sets up .venv first. Only Python 3.11+ and make are needed.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmarks

demo: .venv/.base
	$(BIN)/cavitas ising landscape --nodes 1000 --degree 10 --beta 0.32 --seed 1 --plot landscape.png

test: .venv/.test
	$(BIN)/python -m pytest

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: .venv/.test .venv/.benchmark
	$(BIN)/python -m benchmarks $(ONLY)

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.test .venv/.lint .venv/.benchmark: .venv/.%: .venv/.base
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
