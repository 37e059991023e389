# Figure 6: the time budget.
name: budget
datasets: paintcontrol
protocol: paper
budget: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
seeds: 30
metrics: [napfd_all, napfd]
agents:
  - {type: network, reward: tcfail}
  - {type: tableau, reward: timerank}
  - sort
  - weight
  - random
