# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
EXPR ?= x*cos(x) + sin(x)
export EXPR

.PHONY: run test quick browser lint weights solvers

run: .venv/.light
	$(BIN)/symint integrate "$$EXPR" --steps

# A test that starts Ray needs the whole machine. The others share it.
test: lint browser
	$(BIN)/python -m compileall -q symint
	$(BIN)/pytest -n 2 --dist loadfile -m "not ray"
	$(BIN)/pytest -m ray

quick: lint
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"

# The page's tests use the system's Chromium, which root can install from Debian, or else Playwright's own.
browser: .venv/.full
	@command -v chromium >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium >/dev/null; } \
		|| $(BIN)/playwright install chromium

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

# Retrains the shipped arithmetic set into runs/arithmetic.
solvers: $(patsubst symint/weights/%,runs/%/model.json,$(wildcard symint/weights/arithmetic/*))

runs/arithmetic/%/model.json: | .venv/.full
	OMP_NUM_THREADS=1 $(BIN)/symint train --task arithmetic --model $* --output runs/arithmetic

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
