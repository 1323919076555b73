# Each target sets up .venv first. `make run PYTHON=python3.12` chooses the interpreter.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint evaluate claims benchmark benchmark-training screenshots space-check

run: .venv/runtime
	$(BIN)/python app.py

test: .venv/dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs the test data: see docs/training.md. ARGS="--max-samples 200" gives a quick look.
evaluate: .venv/runtime
	$(BIN)/python -m benchmarks.quality $(ARGS)

# Holds what the lessons and the page say about the training data to that data. It needs it too.
claims: .venv/runtime
	$(BIN)/python -m benchmarks.claims $(ARGS)

# Ours against the stock app, on an otherwise idle machine. ARGS="--only speed" runs one part.
benchmark: .venv/dev
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: .venv/dev
	$(BIN)/python -m benchmarks.screenshots

benchmark-training: .venv/runtime
	$(BIN)/python -m benchmarks.training

# Deploys to a Hub on loopback, installs what was uploaded in a clean environment, and calls it.
space-check: .venv/dev
	$(BIN)/python -m tests.hub.space $(PYTHON)

.venv/runtime: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev: .venv/runtime pyproject.toml
	$(BIN)/python -m pip install -e ".[dev]"
	touch $@
