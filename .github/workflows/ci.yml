name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-nextest
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/retecs/datasets
            target/release
            target/debug
          key: ${{ runner.os }}-${{ hashFiles('Cargo.lock', 'Cargo.toml', 'datasets/catalog.yaml') }}
      # It fetches the catalog's data, and names in a warning each test whose data it cannot get.
      - run: .ci/run
