PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: verify test lint census benchmark setup

verify: $(VENV)/.ready
	$(BIN)/python scripts/verify_reduction.py instances --cross-check --out out/verify
	$(BIN)/reducer sg verify --out out/verify

test: $(VENV)/.ready-dev
	$(BIN)/pytest -n auto

lint: $(VENV)/.ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

census: $(VENV)/.ready
	$(BIN)/python benchmarks/census.py

benchmark: $(VENV)/.ready
	$(BIN)/python benchmarks/ladder.py

setup: $(VENV)/.ready

$(VENV)/.ready: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/.ready-dev: $(VENV)/.ready
	$(BIN)/pip install --quiet --editable '.[dev,cluster]'
	touch $@
