name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
        include:
          # A .deb needs libraries at least as new as its builder's, so Debian 12 builds it.
          - os: ubuntu-24.04
            container: debian:12
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1"
    steps:
      - name: Install the actions' dependencies in the container
        if: runner.os == 'Linux'
        run: apt-get update && apt-get install --yes bzip2 ca-certificates curl git
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version-file: .python-version
      # setup-python's builds need Ubuntu's libraries.
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
        with:
          environment-name: build
          create-args: --channel conda-forge python=3.15
          init-shell: none
      - name: Add the conda-forge Python to PATH
        if: runner.os == 'Linux'
        run: echo "$MAMBA_ROOT_PREFIX/envs/build/bin" >> "$GITHUB_PATH"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build
        run: python packaging/build.py
      - name: Install, smoke-test and uninstall
        run: python packaging/verify.py
      - uses: actions/upload-artifact@v6
        with:
          name: installers-${{ runner.os }}
          path: dist/
          if-no-files-found: error
      - name: Upload the smoke test's report and screenshot
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: smoke-${{ runner.os }}
          path: build/installers/smoke/
