# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
EXPR ?= x*cos(x) + sin(x)
export EXPR

.PHONY: run test quick lint weights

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

# Retrains the shipped set into runs/paper. TEST_SET names the paper's test problems, to be left out.
MODELS := $(foreach network,lstm transformer,$(foreach unit,string subtree,$(network)-$(unit)-polish $(network)-$(unit)-irpp))

weights: $(MODELS:%=runs/paper/%/model.json)

runs/paper-corpus/corpus.json: | .venv/.full
	$(BIN)/symint generate --output $(@D) --test-share 0.09 --exclude "$(or $(TEST_SET),$(error set TEST_SET))"

runs/paper/%/model.json: runs/paper-corpus/corpus.json
	OMP_NUM_THREADS=1 $(BIN)/symint train --data $(<D) --model $* --config recipes/paper.yaml --output runs/paper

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
