# Every target sets up what it needs: a virtual environment in .venv, with an editable, compiled
# install. Pass arguments with ARGS, as in `make train ARGS="--seed 1"`.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --constraint constraints.txt

.PHONY: train test test-slow lint bench build clean
.DEFAULT_GOAL := build

train: build
	$(BIN)/python train.py $(ARGS)

test: build
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

test-slow: build
	$(BIN)/python -m pytest -m slow $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: build
	$(BIN)/python benchmarks/speed.py $(ARGS)

# Does nothing unless a compiled source has changed.
build: .venv/installed
	@$(BIN)/python setup.py --quiet build_ext --inplace

.venv/installed: pyproject.toml constraints.txt setup.py
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) setuptools mypy
	$(PIP) --no-build-isolation --editable ".[train,dev]"
	touch $@

clean:
	rm -rf build dist *.egg-info
	find pandemic_env agents \( -name '*.so' -o -name '*.stamp' \) -delete
