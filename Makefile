PYTHON ?= python3
BIN := .venv/bin
DENO := $(BIN)/python -m sitebuild.assets.deno
PYTEST := $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal

.PHONY: serve build test test-fast test-web test-python test-python-fast lint bench

serve: .venv/site
	$(BIN)/python -m mkdocs serve

build: .venv/site
	$(BIN)/python -m mkdocs build --strict

test: .venv/test
	$(MAKE) --jobs=2 test-python lint test-web

test-python: .venv/test
	$(BIN)/python tests/support/browser.py
	$(PYTEST)

# Leaves out the tests that need a site build or a browser, and the other slow ones.
test-fast: .venv/test
	$(MAKE) --jobs=2 test-python-fast test-web

test-python-fast: .venv/test
	$(PYTEST) -m "not slow"

# `lint` checks the types.
test-web: .venv/test
	$(DENO) test --no-check --allow-read tests/web

lint: .venv/test
	$(BIN)/python -m ruff check
	$(BIN)/python -m ruff format --check
	$(BIN)/python -m mypy
	$(DENO) lint src tests
	$(DENO) fmt --check src/web src/sitebuild/*/*.ts tests/web
	$(DENO) check src/sitebuild tests
	$(DENO) check --config tests/web/old-browsers.json src/web

bench: .venv/test
	$(BIN)/python tests/support/browser.py
	PYTHONPATH=tests $(BIN)/python -m benchmarks
	PYTHONPATH=tests $(BIN)/python -m benchmarks.generated --under-load 100

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/site: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/test: .venv/site
	$(BIN)/python -m pip install -e ".[site,test]"
	touch $@
