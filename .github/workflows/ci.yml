name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # On Linux, torch comes with several gigabytes of CUDA libraries, and there are two environments.
      - name: Make room
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: .ci/run
