PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
MARKED := test-installed test-browser test-latex test-cluster test-encoder test-newest-python
LOWEST := .venv/lowest
TEST_TOOLS := hypothesis markdown-it-py openpyxl pytest pytest-xdist statsmodels
LOWEST_TESTS := --ignore tests/test_docs.py --ignore tests/workflow lifelong tests \
	tests/workflow/test_internals.py tests/workflow/test_results.py tests/workflow/test_models.py

.PHONY: run test test-lowest lint benchmarks $(MARKED)

run: .venv/ready
	$(BIN)/snakemake --cores $(CORES)

test: .venv/ready
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

$(MARKED): test-%: .venv/ready
	$(BIN)/pytest -m $(subst -,_,$*)

test-encoder: .venv/text

# The lowest version of each dependency that pyproject.toml allows, in an environment of its own.
test-lowest: .venv/ready
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --system-certs --python $(LOWEST) --resolution lowest-direct \
		--editable .
	$(BIN)/uv pip install --quiet --system-certs --python $(LOWEST) $(TEST_TOOLS)
	$(LOWEST)/bin/pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(LOWEST_TESTS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/text
	$(INSTALL) --editable '.[benchmarks]'
	for name in kernel scaling workflow draws forecasts loading encoding large_model large_tables \
			peers interval_coverage init_guesses learned_prior panels; do $(BIN)/python benchmarks/$$name.py || exit; done

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/text: .venv/ready
	$(INSTALL) --editable '.[text]'
	touch $@
