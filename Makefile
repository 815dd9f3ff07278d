# Each target sets up what it needs in $(VENV). To use an environment that you have
# already filled, run for example: make test VENV=/path/to/it INSTALL=no
# Packages are installed by uv, which does not read pip's settings. If you depend on
# those, for a mirror perhaps, add INSTALL=pip.

PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check
# One more process than a small machine has cores: the tests often wait for a kernel.
PYTEST := $(BIN)/python -m pytest --numprocesses 3 --dist loadgroup
# The oldest Python that the README promises, and each later one.
PYTHONS := 3.11.0 3.12.0 3.13.0 3.14.0

# uv leaves it to Python to compile each library once. If that is switched off, every
# notebook's kernel compiles them again.
unexport PYTHONDONTWRITEBYTECODE

ifneq ($(INSTALL),no)
ENV := $(VENV)/.installed
DEV_ENV := $(VENV)/.installed-dev
endif

ifeq ($(INSTALL),pip)
INSTALLER := $(BIN)/pip
ADD := $(PIP)
else
INSTALLER := $(BIN)/uv
ADD := $(BIN)/uv pip install --python $(BIN)/python
endif

.PHONY: help serve html handouts lab marking test quick lint pins refresh bench study pdf clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-9s %s\n", $$1, $$2}' Makefile

serve: html ## Build the site and serve it on this machine
	@echo "Read the book at http://127.0.0.1:$(PORT)/ (Ctrl+C stops the server)"
	@$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

html: $(ENV) ## Build the site in _build/html; any warning is an error
	$(BIN)/python -m tools.site

handouts: $(ENV) ## Write the problem sets, without solutions, to handouts/; answers are kept
	$(BIN)/python -m tools.handouts

lab: $(ENV) ## Open the chapters and the handouts in JupyterLab
	$(BIN)/python -m tools.lab $(OPTIONS)

marking: $(DEV_ENV) ## The same with nbgrader, whose menu opens Formgrader
	$(BIN)/python -m tools.lab $(OPTIONS)

# The tests run in parallel, so each process gets one thread.
test quick: export OMP_NUM_THREADS ?= 1
test quick: export OPENBLAS_NUM_THREADS ?= 1
test: $(DEV_ENV) lint html ## Check the code, every notebook and the site
	$(PYTEST)

quick: $(DEV_ENV) lint ## Check the style and the package, without its slow tests
	$(PYTEST) -m "not slow" simbook tests/package tests/tables tests/release

lint: $(DEV_ENV) ## Check style and types only
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pins: $(BIN)/uv ## Check that the pinned versions can be had on every Python that we promise
	for version in $(PYTHONS); do \
		$(BIN)/uv pip compile --quiet --python $(BIN)/python --python-version $$version \
			requirements-dev.txt >/dev/null || exit 1; \
	done

refresh: $(ENV) ## Rerun every notebook, or NOTEBOOKS=..., and store the outputs
	$(BIN)/python -m tools.refresh $(NOTEBOOKS)

bench: $(ENV) ## Time the solver and rewrite the figures of book/performance.md
	$(BIN)/python -m tools.benchmarks

study: $(ENV) ## Recompute the stored tables of Chapter 10, or just TABLES=...
	$(BIN)/python -m tools.study $(TABLES)

pdf: $(DEV_ENV) ## Build the site with its PDF, _build/simbook.pdf (needs Chromium or Chrome)
	$(BIN)/python -m tools.site --pdf

clean: ## Remove what was built, but keep the environment
	rm -rf _build build dist

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null || { \
		echo "simbook needs Python 3.11 to 3.14, but $(PYTHON) gives: $$($(PYTHON) --version 2>&1)"; \
		echo "Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(BIN)/uv: | $(BIN)/pip
	$(PIP) uv==0.13.15

$(VENV)/.installed: requirements.txt constraints.txt pyproject.toml | $(INSTALLER)
	$(ADD) -r requirements.txt
	touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(ADD) -r requirements-dev.txt
	touch $@
