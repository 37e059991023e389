# For .github/workflows/, with history.sh in ci/. The runners need pytest and retecs.
name: Tests
on:
  pull_request:
  push: {branches: [main]}
  schedule: [{cron: "0 2 * * *"}]
permissions: {contents: read}
jobs:
  test:
    strategy:
      fail-fast: false
      matrix: {os: [ubuntu-latest, macos-latest]}
    runs-on: ${{ matrix.os }}
    env:
      BUDGET: ${{ github.event_name == 'pull_request' && '50%' || '100%' }}
      BASE: ${{ github.event.pull_request.base.sha || github.event.before || github.sha }}
    steps:
      - uses: actions/checkout@v4
      - run: |
          sh ci/history.sh get || echo "The history could not be read, so every test runs."
          # Without the change, a budget could drop the change's own tests.
          if git fetch --quiet --depth 1 origin "$BASE"; then git diff --name-status "$BASE" HEAD; else BUDGET=100%; fi > changed.txt
          # If pytest cannot list its tests, order.txt is empty. pytest then runs as usual, and reports why.
          if pytest --collect-only --verbosity=-1 > tests.txt; then
            retecs order --history .retecs/history.csv --tests tests.txt --changed changed.txt \
              --budget "$BUDGET" --format pytest
          fi > order.txt
          pytest @order.txt --junitxml=report.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          overwrite: true
          path: |
            report.xml
            changed.txt
  # Only this job may write, and it runs none of the tests.
  record:
    needs: test
    if: ${{ !cancelled() && github.event_name != 'pull_request' }}
    runs-on: ubuntu-latest
    permissions: {contents: write}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {path: legs}
      - run: |
          for report in legs/*/report.xml; do
            leg=$(dirname "$report")
            sh ci/history.sh add "$report" --cycle "$GITHUB_RUN_NUMBER" --variant "${leg#legs/}" --changed "$leg/changed.txt"
          done
