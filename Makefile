PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TIMEOUT ?= 600

.PHONY: verify hard test quick lint theorems census benchmark setup

verify: $(VENV)/.ready
	$(BIN)/python scripts/verify_reduction.py instances --cross-check --out out/verify
	$(BIN)/reducer prove --certificate out/verify/proof.json --html out/verify/proof.html
	$(BIN)/reducer sg verify --out out/verify

# Exit 3 is let through: the report lists the instances that stay undecided.
hard: $(VENV)/.ready
	$(BIN)/python scripts/verify_reduction.py instances/hard --jobs 1 --memory 2000 --timeout $(TIMEOUT) --out out/hard || [ $$? = 3 ]

test: $(VENV)/.ready-dev
	$(BIN)/pytest -n auto

quick: $(VENV)/.ready-dev
	$(BIN)/pytest -n auto --quick

lint: $(VENV)/.ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cat src/reducer/*/web/*.js tests/globals.js | DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint --ext=js --rules-include=no-undef,eqeqeq -

theorems: $(VENV)/.ready
	$(BIN)/python scripts/theorems.py check

census: $(VENV)/.ready
	$(BIN)/python benchmarks/census.py

benchmark: $(VENV)/.ready
	$(BIN)/python benchmarks/ladder.py

setup: $(VENV)/.ready

$(VENV)/.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	$(BIN)/python -c 'from reducer.discover import Aim, finder; finder.warm_up(Aim(None))' & \
	$(BIN)/python -m reducer.search.boards.compiler && wait $$!
	touch $@

$(VENV)/.ready-dev: $(VENV)/.ready
	$(BIN)/pip install --quiet --editable '.[dev,cluster]'
	touch $@
