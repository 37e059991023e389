# yaml-language-server: $schema=../../configs/sweep.schema.json
# Agents in Python beside built-in ones, on synthetic data: retecs run python/examples/sweep.yaml
name: python-agents
datasets: paintcontrol-synthetic
seeds: 3
agents:
  - {type: python, class: "linucb.py:LinUCB", alpha: [0.1, 0.5, 2]}
  - {type: python, class: "ranker.py:Ranker", label: LambdaMART}
  - sort
  - forecast
