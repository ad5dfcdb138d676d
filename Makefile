PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
MARKED := test-installed test-browser test-latex test-cluster test-encoder test-newest-python

.PHONY: run test lint benchmarks $(MARKED)

run: .venv/ready
	$(BIN)/snakemake --cores $(CORES)

test: .venv/ready
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

$(MARKED): test-%: .venv/ready
	$(BIN)/pytest -m $(subst -,_,$*)

test-encoder: .venv/text

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/text
	$(INSTALL) --editable '.[benchmarks]'
	for name in kernel scaling workflow draws forecasts loading encoding large_model large_tables \
			peers interval_coverage init_guesses learned_prior; do $(BIN)/python benchmarks/$$name.py || exit; done

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/text: .venv/ready
	$(INSTALL) --editable '.[text]'
	touch $@
