# yaml-language-server: $schema=sweep.schema.json
# Wherever one value may stand a list may, and lists multiply within their block.
# The report gets a chart for the budget and for each parameter that varies.
name: parameters
datasets: paintcontrol-synthetic
budget: [0.1, 25%, 0.5]
seeds: 10
metrics: [napfd, apfdc]            # these get tables; the first leads the report
baseline: decayed                  # what the others are tested against
agents:
  - {type: decayed, decay: [0.25, 0.5, 0.75, 0.9]}
  - type: ucb
    reward: [tcfail, timerank]
    c: [0.1, 0.3, 1]
  - {type: network, head: regression, reward: aphf, window: 8, hidden: [12, 12x12]}
