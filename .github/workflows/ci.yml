name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Tests, lint and types
        if: runner.os == 'Linux'
        # As root, so that the set-up can install Qt's libraries and LibreOffice.
        run: sudo env "PATH=$PATH" .ci/run
      - name: Tests
        if: runner.os == 'Windows'
        run: python installer/run.py --tests -q

  installer:
    if: startsWith(github.ref, 'refs/tags/')
    needs: tests
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build the installer and the wheel
        run: sudo env "PATH=$PATH" python installer/run.py --build
      - uses: actions/upload-artifact@v4
        with:
          name: intake-planner-${{ github.ref_name }}
          path: |
            dist/*-setup.exe
            build/windows/*.whl
          if-no-files-found: error
