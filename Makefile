# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
EXPR ?= x*cos(x) + sin(x)
export EXPR

.PHONY: run test test-cluster quick debian programs bytecode lint weights general policy ablation solvers

run: .venv/.light
	$(BIN)/symint integrate "$$EXPR" --steps

# The tests share two cores, where torch's threads would spin against each other.
SHARING := OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder

test:
	$(MAKE) -j 2 programs lint bytecode
	$(SHARING) -m "not alone"
	$(BIN)/pytest -m alone

quick: lint bytecode
	$(SHARING) -m "not slow"

# The tests use these programs where they are on the path, and root gets them from Debian. Else Playwright brings its
# own browser, and the tests of the others are skipped.
PROGRAMS := chromium firefox-esr prometheus shellcheck maxima fricas giac
missing = $(strip $(foreach program,$(1),$(if $(shell command -v $(program)),,$(or $(PACKAGE.$(program)),$(program)))))
PACKAGE.giac := xcas
PACKAGE.maxima := maxima maxima-share
PACKAGE.ip := iproute2
PACKAGE.sbatch := slurm-client

define install
@if [ -n "$(1)" ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then apt-get update -qq && \
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(1) >/dev/null; fi
endef

debian:
	$(call install,$(call missing,$(PROGRAMS)))

programs: debian .venv/.full
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium
	@docker compose version >/dev/null 2>&1 || [ -d .venv/compose ] || ! command -v micromamba >/dev/null \
		|| micromamba create --quiet --yes --prefix "$$PWD/.venv/compose" --channel conda-forge docker-compose

# Several hosts on this machine, each in namespaces of its own. Without root, or a program, a test is skipped.
CLUSTER_PROGRAMS := ip slurmctld slurmd sbatch munge prometheus

test-cluster: bytecode
	$(call install,$(call missing,$(CLUSTER_PROGRAMS)))
	@[ -d .venv/cluster ] || ! command -v micromamba >/dev/null || micromamba create --quiet --yes \
		--prefix "$$PWD/.venv/cluster" --channel conda-forge kubernetes-server kubernetes-client etcd minio-server
	OMP_NUM_THREADS=1 $(BIN)/pytest -rs tests/cluster

# The tests start hundreds of Pythons. pip would compile twice as much as they import, and before mypy could start.
bytecode: .venv/.compiled
	$(BIN)/python -m compileall -q symint

.venv/.compiled: .venv/.full
	@$(BIN)/python -W ignore -m compileall -qq -x '/tests/|/transformers/models/' .venv/lib || true  # some are for a later Python
	@touch $@

lint: .venv/.full
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Retrains the shipped `paper` set into runs/paper. TEST_SET names the paper's test problems, to be left out.
MODELS := $(foreach network,lstm transformer,$(foreach unit,string subtree,$(network)-$(unit)-polish $(network)-$(unit)-irpp))

weights: $(MODELS:%=runs/paper/%/model.json)

runs/paper-corpus/corpus.json: | .venv/.full
	$(BIN)/symint generate --output $(@D) --test-share 0.09 --exclude "$(or $(TEST_SET),$(error set TEST_SET))"

runs/paper/%/model.json: runs/paper-corpus/corpus.json
	OMP_NUM_THREADS=1 $(BIN)/symint train --data $(<D) --model $* --config recipes/paper.yaml --output runs/paper

# Retrains the shipped `general` set into runs/general, less the problems in the files EXCLUDE.
PAIRS ?= 300000
RECIPE ?= recipes/general.yaml
THREADS ?= 1

general: $(MODELS:%=runs/general/%/model.json)

runs/general-corpus/corpus.json: | .venv/.full
	$(BIN)/symint generate --corpus general --pairs $(PAIRS) --pair-timeout 1 --output $(@D) \
		$(EXCLUDE:%=--exclude %) $(ADDRESS:%=--address %)

runs/general/%/model.json: runs/general-corpus/corpus.json
	OMP_NUM_THREADS=$(THREADS) $(BIN)/symint train --data $(<D) --model $* --config $(RECIPE) --output runs/general

# Retrains the shipped policy into runs/policy, less the problems in the files EXCLUDE.
policy: | .venv/.full
	$(BIN)/symint learn --output runs/policy --afresh --model policy --rounds 2 --problems 2400 --timeout 2 --trials 2 \
		--held-out 400 --held-out-timeout 1 $(EXCLUDE:%=--exclude %) $(ADDRESS:%=--address %)

# Retrains the shipped model that reads no normal form, into runs/ablation.
ablation: runs/paper-corpus/corpus.json
	$(BIN)/python recipes/respell.py $(<D) runs/respelled.csv
	$(BIN)/symint generate --from runs/respelled.csv --output runs/respelled --no-ray
	OMP_NUM_THREADS=1 $(BIN)/symint train --data runs/respelled --model lstm-string-polish \
		--config recipes/ablation.yaml --output runs/ablation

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
	$(BIN)/pip install --quiet --no-compile torch==2.13.0
	$(BIN)/pip install --quiet --no-compile --editable ".[all,dev]"
	@touch $@ .venv/.light
