PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints requirements/lock.txt
REQUIREMENTS := pyproject.toml $(wildcard requirements/*.txt)

# Each of the tests' many processes would otherwise compile hearsay again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint install lock

run: install
	$(BIN)/hearsay run --sample

test: .venv/tools
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev --no-emit-package hearsay pyproject.toml --output-file requirements/lock.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: $(REQUIREMENTS) | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/tools: .venv/installed
	$(INSTALL) --editable '.[dask,word2vec,postgres]' --group dev
	touch $@
