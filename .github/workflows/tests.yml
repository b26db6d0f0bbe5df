name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.15", "3.14"] # 3.14 is what the installers may freeze
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Test
        run: python packaging/dev.py test
      - name: Check style, types and import contracts
        run: python packaging/dev.py check
      - name: Install and run the wheel
        run: python packaging/tools/check_wheel.py
