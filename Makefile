PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The editable install links each file, so it is redone when one is added or removed.
FOLDERS := $(shell find twistedgames clients -type d -not -name __pycache__ -not -name '*.egg-info')

.PHONY: run play test check

run: $(VENV)/with-daemon
	$(BIN)/twistd --nodaemon --pidfile= twistedgames $(ARGS)

play: $(VENV)/with-play
	$(BIN)/twistedgames-play $(ARGS)

test: $(VENV)/with-dev
	$(BIN)/python -m pytest $(ARGS)

check: $(VENV)/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/with-%: setup.cfg $(FOLDERS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter daemon,$*),,[$*])'
	touch $@
