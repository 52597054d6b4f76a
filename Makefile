BIN := .venv/bin
READY := .venv/.installed
PAGE ?= all
PORT ?=

# The first Python that passes the check, starting with the one that .venv already has. Each is
# tried, since a name may stand for nothing, as pyenv's do. If none passes, python3 says why.
PYTHONS := $(BIN)/python python3 python3.12 python3.13 python3.14 python \
	$(wildcard $(or $(PYENV_ROOT),$(HOME)/.pyenv)/versions/3.*/bin/python3)
PYTHON ?= $(shell for python in $(PYTHONS); do \
	$$python -m tools.platforms >/dev/null 2>&1 && echo $$python && exit; done; echo python3)
TYPED := make $(MAKECMDGOALS) $(filter-out PYTHON=%,$(MAKEOVERRIDES))

.PHONY: read book test quick lab pdf lint sync bench calibrate error-rates

book: $(READY)  ## the HTML book, in _build/html
	$(BIN)/python -m tools.fetch_python
	$(BIN)/jupyter-book build . --all -W --keep-going

read: $(READY)  ## build the book, and serve it on 127.0.0.1
	$(BIN)/python -m tools.read $(if $(PORT),--port $(PORT))

pdf: $(READY)  ## the typeset book, in _build/latex
	$(BIN)/jupyter-book build . --builder pdflatex

lab: $(READY)  ## JupyterLab, on your own copies of the notebooks
	$(BIN)/python -m tools.lab

test: $(READY)  ## every notebook, test and doctest
	$(BIN)/python -m tools.fetch_python
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --fork-kernels

quick: $(READY)  ## a little of every test, without notebooks or browsers: see tests/quick.py
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --quick

lint: $(READY) node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

sync: $(READY)  ## re-execute a page: make sync PAGE=02
	$(BIN)/python -m tools.sync $(PAGE)

bench: $(READY)  ## glmlib's speed beside Bambi's
	$(BIN)/python -m tools.studies.bench
	$(BIN)/python -m tools.studies.bench_groups

calibrate: $(READY)  ## simulation-based calibration of every family
	$(BIN)/python -m tools.studies.calibrate

error-rates: $(READY)  ## false alarms and coverage of every family, in small samples
	$(BIN)/python -m tools.studies.error_rates
	$(BIN)/python -m tools.studies.group_rates

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -m tools.platforms $(TYPED)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation -e .
	touch $@
