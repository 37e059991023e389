# yaml-language-server: $schema=sweep.schema.json
# A history of your own, and priorities from a model of your own. The three files here are synthetic.
name: own-data
datasets:
  - name: nightly-synthetic
    path: own-data/nightly-synthetic.csv              # relative to this file
    changes: own-data/nightly-synthetic.changes.csv   # found by this name even if left out
    columns: {cycle: Night, test: Scenario}           # only for headings that are not the usual ones
    unit: ms
repeats: last                                         # the runner retries, so its last verdict counts
flaky: fail
agents:
  - forecast
  - changed
  - {type: external, path: "own-data/{dataset}.priorities.csv"}
