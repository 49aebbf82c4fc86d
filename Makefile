PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The editable install links each file, so it is redone when one is added or removed.
FOLDERS := $(shell find twistedgames clients -type d -not -name __pycache__ -not -name '*.egg-info')

# The tests start a hundred processes, and each would compile the whole source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run play test check examples docs

run: $(VENV)/with-daemon
	$(BIN)/twistd --nodaemon --pidfile= twistedgames $(ARGS)

play: $(VENV)/with-play
	$(BIN)/twistedgames-play $(ARGS)

test: $(VENV)/with-dev
	$(BIN)/python -m pytest --numprocesses logical --maxprocesses 8 --dist worksteal $(ARGS)

check: $(VENV)/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

# Installed beside the environment, so that the other tests still find five games.
examples: $(VENV)/with-dev
	$(BIN)/python -m pip install --quiet --no-deps --upgrade --target build/examples \
		examples/connect4 examples/snake
	PYTHONPATH="$(CURDIR)/build/examples" $(BIN)/python -m pytest examples

docs: $(VENV)/with-dev
	$(BIN)/python -W error::UserWarning -m pdoc --output-directory build/docs \
		twistedgames.api twistedgames.testing '!twistedgames.testing.' twistedgames_clients.scene
	$(BIN)/twistedgames schema > build/docs/protocol.schema.json

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/with-%: setup.cfg $(FOLDERS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter daemon,$*),,[$*])'
	touch $@
