PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
MARKED := test-installed test-browser test-latex test-cluster test-encoder test-newest-python
LOWEST := .venv/lowest
PYTEST := pytest --numprocesses auto --maxprocesses 8 --dist worksteal
# The tests of each package, and enough whole runs to pass through every step and every rule.
LOWEST_TESTS := lifelong $(filter-out tests/workflow/ tests/laws/ tests/fixtures/ %__/,$(wildcard tests/*/)) \
	$(filter-out tests/test_docs.py,$(wildcard tests/test_*.py)) \
	$(addprefix tests/workflow/test_,composition.py models.py own_tables.py results.py scenarios.py)

.PHONY: run test test-lowest lint benchmarks $(MARKED)

run: .venv/ready
	$(BIN)/snakemake --cores $(CORES)

test: .venv/ready
	$(BIN)/$(PYTEST)

$(MARKED): test-%: .venv/ready
	$(BIN)/pytest -m $(subst -,_,$*)

test-encoder: .venv/text

# Each "name>=version" of pyproject.toml becomes "name==version", in an environment of its own.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	sed -nE 's/^ +"([^">]+)>=([0-9.]+).*/\1==\2/p' pyproject.toml > $(LOWEST)/versions.txt
	$(LOWEST)/bin/python -m pip install --quiet --constraint $(LOWEST)/versions.txt --editable '.[dev]'
	$(LOWEST)/bin/$(PYTEST) $(LOWEST_TESTS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/text
	$(INSTALL) --editable '.[benchmarks]'
	for script in $$(grep -l __main__ benchmarks/*.py); do $(BIN)/python $$script || exit; done

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/text: .venv/ready
	$(INSTALL) --editable '.[text]'
	touch $@
