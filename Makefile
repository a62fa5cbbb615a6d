# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
EXPR ?= x*cos(x) + sin(x)
export EXPR

.PHONY: run test quick lint

run: .venv/.light
	$(BIN)/symint integrate "$$EXPR" --steps

test: lint
	$(BIN)/pytest

quick: lint
	$(BIN)/pytest -m "not slow"

lint: .venv/.full
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "symint needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv

.venv/.light: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.full: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[all,dev]"
	@touch $@ .venv/.light
