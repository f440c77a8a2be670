PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
FRAMEWORKS := .venv-frameworks
OUT := runs/demo-$(shell date +%Y%m%d-%H%M%S)

.PHONY: setup demo test test-frameworks lint bench bench-strength

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[train,cluster,dev]"
	touch $@

demo: setup
	$(BIN)/seatview train dominoes --minutes 2 --out $(OUT)
	$(BIN)/python examples/score_agent.py $(OUT)

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

# The RL frameworks are large and pin an older gymnasium, so they have an environment of their own.
$(FRAMEWORKS)/ready: pyproject.toml constraints-frameworks.txt
	$(PYTHON) -m venv $(FRAMEWORKS)
	$(FRAMEWORKS)/bin/pip install --quiet --constraint constraints-frameworks.txt torch
	$(FRAMEWORKS)/bin/pip install --quiet --constraint constraints-frameworks.txt \
		--editable ".[frameworks]" hypothesis pytest
	touch $@

test-frameworks: $(FRAMEWORKS)/ready
	$(FRAMEWORKS)/bin/pytest tests/frameworks tests/test_environments.py tests/test_flat.py tests/test_sb3.py \
		tests/test_copies.py tests/test_truncation.py tests/test_vector.py
	$(FRAMEWORKS)/bin/pytest tests/contract -k "dominoes or goofspiel"

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: setup
	$(BIN)/python -m benchmarks.performance

bench-strength: setup $(FRAMEWORKS)/ready
	$(BIN)/python -m benchmarks.strength
	$(BIN)/python -m benchmarks.results
	$(BIN)/python -m benchmarks.learned
	$(BIN)/python -m benchmarks.training
	$(FRAMEWORKS)/bin/python -m benchmarks.frameworks
