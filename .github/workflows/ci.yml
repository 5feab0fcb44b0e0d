name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: .ci/run
        env:
          PYTEST_ARGS: "" # the public data is not in the repository, so its tests are skipped

  # As a user installs it, with none of the oracles that must be built or come from Debian.
  core:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install --constraint constraints.txt ".[chess]" hypothesis pytest pytest-timeout pytest-xdist
      - name: Use the command
        run: |
          outplay check examples/nim.py
          outplay solve examples/nim.py --compile
          outplay match connect4 hard easy --games 4 --seed 1
          outplay train tictactoe --games 2000 --seed 1 --match-games 0 --output "$RUNNER_TEMP/game.net"
          outplay export examples/kuhn_poker.py --to c --output "$RUNNER_TEMP/c"
          outplay export examples/kuhn_poker.py --to web --output "$RUNNER_TEMP/web"
      - run: python -m pytest -n auto tests/contract tests/engine/test_signatures.py tests/test_other_systems.py
