PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
FRAMEWORKS := .venv-frameworks
OUT := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: setup demo docs check test test-frameworks test-versions test-lowest test-newest lint bench bench-strength

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[train,cluster,docs,dev]"
	touch $@

demo: setup
	$(BIN)/seatview train dominoes --minutes 0.5 --workers 2 --out $(OUT)
	$(BIN)/python examples/score_agent.py $(OUT)

# What a change most often breaks, in the game that compiles fastest.
check: lint
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 tests/release/test_api.py tests/support/test_names.py \
		tests/engine/test_limits.py tests/test_registry.py tests/contract tests/engine/test_node.py \
		-k "kuhn_poker or not (contract or every_game or a_die)"

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

# A broken link, a page outside the navigation or a malformed docstring is an error.
docs: setup
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs build/site

# The RL frameworks are large and pin an older gymnasium, so they have an environment of their own.
$(FRAMEWORKS)/ready: pyproject.toml constraints-frameworks.txt
	$(PYTHON) -m venv $(FRAMEWORKS)
	$(FRAMEWORKS)/bin/pip install --quiet --constraint constraints-frameworks.txt torch
	$(FRAMEWORKS)/bin/pip install --quiet --constraint constraints-frameworks.txt \
		--editable ".[frameworks]" hypothesis pytest
	touch $@

test-frameworks: $(FRAMEWORKS)/ready
	$(FRAMEWORKS)/bin/pytest tests/frameworks tests/api/test_environments.py tests/api/test_flat.py tests/api/test_sb3.py \
		tests/api/test_copies.py tests/api/test_truncation.py tests/api/test_vector.py
	$(FRAMEWORKS)/bin/pytest tests/contract -k "dominoes or goofspiel"

# Both ends of what pyproject.toml admits, with no extras. Each environment is built afresh, as versions move.
OLDEST_PYTHON ?= $(shell $(PYTHON) tests/versions.py oldest-python)
NEWEST_PYTHON ?= $(shell $(PYTHON) tests/versions.py newest-python)
QUICK := tests/contract/test_golden.py tests/release/test_api.py tests/cli/test_cli.py tests/compiler/test_default_int.py
QUICK_IN_DOMINOES := tests/contract/test_standard_checks.py tests/release/test_program.py

define test_in
	$(1) -m venv --clear $(2)
	$(2)/bin/pip install --quiet --editable . hypothesis pytest $(3)
	$(2)/bin/pip list
	$(2)/bin/pytest $(QUICK) -k "not machine_code and not train_writes"
	$(2)/bin/pytest $(QUICK_IN_DOMINOES) -k "dominoes or arena or vector or command"
endef

test-versions: test-lowest test-newest

test-lowest:
	$(call test_in,$(OLDEST_PYTHON),.venv-lowest,$$($(PYTHON) tests/versions.py lowest-pins))

test-newest:
	$(call test_in,$(NEWEST_PYTHON),.venv-newest)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: setup
	$(BIN)/python -m benchmarks.performance

# RLlib, Tianshou and TorchRL train the last section's examples, so it runs in their environment.
bench-strength: setup $(FRAMEWORKS)/ready
	$(BIN)/python -m benchmarks.strength --again all $(basename $(notdir $(wildcard benchmarks/games/[a-z]*.py))) training
	$(FRAMEWORKS)/bin/python -m benchmarks.strength --again all frameworks
	$(BIN)/python -m benchmarks.results
