PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NEWEST_PYTHON ?= 3.15
PYTEST := -m pytest --numprocesses logical --maxprocesses 8 --dist worksteal
CONDA_CREATE := micromamba create --quiet --yes --channel conda-forge --prefix

# The editable install links each file, so it is redone when one is added or removed.
# Only then: it needs the internet, which a party may not have.
LIST_FILES := find twistedgames clients -type f -not -path '*/__pycache__/*' -not -path '*.egg-info/*' | sort

# The tests start a hundred processes, and each would compile the whole source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run play test check examples docs wheel test-newest test-oldest test-windows test-installed \
	test-browsers test-trial eslint always

run: $(VENV)/with-daemon
	$(BIN)/twistd --nodaemon --pidfile= twistedgames $(ARGS)

play: $(VENV)/with-play
	$(BIN)/twistedgames-play $(ARGS)

test: $(VENV)/with-dev
	$(BIN)/python $(PYTEST) $(ARGS)

# trial must find what pytest finds. One quick folder shows that it can run them too.
test-trial: $(VENV)/with-dev
	by_pytest=$$($(BIN)/python -m pytest --collect-only --quiet | grep -c ::); \
		$(BIN)/python -m twisted.trial --dry-run tests | tail -n 3 | grep "^Ran $$by_pytest tests" || \
		{ echo "trial does not find the $$by_pytest tests that pytest finds"; exit 1; }
	$(BIN)/python -m twisted.trial --reporter=text tests.server

check: $(VENV)/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

# Installed beside the environment, so that the other tests find only the built-in games.
examples: $(VENV)/with-dev
	$(BIN)/python -m pip install --quiet --no-deps --upgrade --target build/examples \
		examples/chess examples/connect4 examples/lasertag examples/snake
	PYTHONPATH="$(CURDIR)/build/examples" $(BIN)/python -m pytest examples

docs: $(VENV)/with-dev
	$(BIN)/python -W error::UserWarning -m pdoc --output-directory build/docs \
		twistedgames.api twistedgames.testing '!twistedgames.testing.' twistedgames_clients.scene
	$(BIN)/twistedgames schema > build/docs/protocol.schema.json

# Needs Node.js 20.19 or later.
eslint:
	npm install --silent --no-audit --no-fund
	npm run --silent lint

# Needs micromamba, Xvfb, Chromium, Firefox and Debian's webkit2gtk-driver.
test-browsers: $(VENV)/with-dev build/geckodriver
	PATH="$(CURDIR)/build/geckodriver/bin:$$PATH" REQUIRE_CHROMIUM=1 \
		xvfb-run --auto-servernum --server-args='-screen 0 1280x900x24' $(BIN)/python -m pytest \
		--override-ini 'python_files=*.py' tests/browsers $(ARGS)

build/geckodriver:
	$(CONDA_CREATE) "$(CURDIR)/$@" geckodriver

# The slow runs below install a wheel, as users do, each into an environment of its own in build/.
wheel: $(BIN)/uv
	rm -rf build/wheel
	$(BIN)/uv build --quiet --out-dir build/wheel

WHEEL = $$(echo build/wheel/*.whl)$(1)
UV_INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode

# The daemon alone, by pip, with no extra.
test-installed: wheel $(VENV)/with-dev
	$(PYTHON) -m venv --clear build/installed
	build/installed/bin/pip install --quiet "$(call WHEEL)"
	$(BIN)/python -m pytest tests/systems/installed.py $(ARGS)

# Needs micromamba.
test-newest: wheel
	rm -rf build/newest
	$(CONDA_CREATE) "$(CURDIR)/build/newest" python=$(NEWEST_PYTHON)
	$(UV_INSTALL) --python build/newest/bin/python "$(call WHEEL,[dev])"
	build/newest/bin/python $(PYTEST) $(ARGS)

# The lowest version that setup.cfg allows of each dependency, and the latest of theirs.
test-oldest: wheel
	rm -rf build/oldest
	$(BIN)/uv venv --quiet --python $(BIN)/python build/oldest
	$(BIN)/uv pip compile --quiet --python build/oldest --resolution lowest-direct --no-deps \
		--extra play --extra postgres --output-file build/oldest/floors.txt setup.cfg
	$(UV_INSTALL) --python build/oldest --constraint build/oldest/floors.txt "$(call WHEEL,[dev])"
	build/oldest/bin/python $(PYTEST) $(ARGS)

# Needs micromamba, Wine and Xvfb. Unlike pip, uv follows Windows' dependency markers from here.
test-windows: wheel
	rm -rf build/windows
	$(CONDA_CREATE) "$(CURDIR)/build/windows" --platform win-64 python=3.11
	$(BIN)/uv pip install --quiet --python-platform windows --python-version 3.11 \
		--target build/windows/Lib/site-packages "$(call WHEEL,[play])"
	xvfb-run --auto-servernum .ci/wine-python -m twisted.trial tests.systems.windows

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/files: always | $(BIN)/python
	@$(LIST_FILES) | cmp -s - $@ || $(LIST_FILES) > $@

$(VENV)/with-%: setup.cfg $(VENV)/files | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter daemon,$*),,[$*])'
	touch $@
