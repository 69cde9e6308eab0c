PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: generate check test lint bench

generate: .venv/.generator
	$(BIN)/schemaloom generate

check: .venv/.generator
	$(BIN)/schemaloom check

# The tests themselves fetch the npm, Go and Maven dependencies.
test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadscope $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.generator: pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) ".[styles]"
	touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) ".[dev]"
	touch $@
