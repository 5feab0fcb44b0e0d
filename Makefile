PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST_ARGS ?=
LOCK_ARGS ?= --upgrade
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
BENCHMARKS ?= peers compiled_rules plain_c compiling blind_games callbacks latency memory explain_speed arena arena_statistics \
	balance levels levels_strength chess_engine connect_four checkers startup uct uct_leaves go chance hidden_information \
	pinpoint server_load training export readers soak

.PHONY: demo bitcode test test-quick test-lowest lint docs lock bench

demo: $(VENV)/installed
	$(BIN)/outplay check examples/nim.py
	$(BIN)/outplay solve examples/nim.py --compile
	$(BIN)/outplay play examples/domineering.py:size=5 \
		--player uct:simulations=200,compile=true --player auto:seconds=0.3,compile=true

# After a change to the engine, the compiler or a built-in game. Else a first search does the work.
bitcode: $(VENV)/installed-dev
	$(BIN)/python hatch_build.py

# Many tests start a process, and each would compile the source anew where Python may not cache it.
test: bitcode $(VENV)/node
	$(BIN)/python -m compileall -q src tests/support
	$(BIN)/python -m pytest -n auto --dist worksteal $(PYTEST_ARGS)

test-quick: bitcode
	$(BIN)/python -m pytest -q -n auto tests/contract tests/engine/test_signatures.py tests/surface

# Each dependency at the oldest version that pyproject.toml allows.
test-lowest: bitcode
	$(BIN)/python -m venv --clear --without-pip $(VENV)/lowest
	$(BIN)/python -m tools.lowest > $(VENV)/lowest/floors.txt
	$(BIN)/python -m pip --python $(VENV)/lowest/bin/python install --quiet --no-compile \
		--disable-pip-version-check --requirement $(VENV)/lowest/floors.txt
	PYTHONPATH="$(CURDIR)/src" $(VENV)/lowest/bin/python -m pytest -q -p no:cacheprovider --noconftest tests/test_floors.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/installed-dev
	$(BIN)/mkdocs build --strict

# For every system and every Python. After a change to pyproject.toml, `make lock LOCK_ARGS=` keeps the other versions.
lock: | $(BIN)/python
	$(INSTALL) --upgrade --target $(VENV)/uv uv
	$(VENV)/uv/bin/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --quiet --no-annotate \
		--no-emit-package setuptools --custom-compile-command "make lock" --output-file constraints.txt $(LOCK_ARGS)

bench: bitcode
	@$(BIN)/python -m compileall -q src
	@set -e; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name; done

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "outplay needs Python 3.11 or later: run make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

# The tests of exports bundle them, and check their types. With no npm, those are skipped.
$(VENV)/node: | $(BIN)/python
	-npm install --silent --no-save --prefix $@ vite@5 typescript@5

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	touch $@ $(VENV)/installed
