# The same agents beside RETECS, under its own protocol.
name: leaderboard-paper
description: Every agent on the ABB data sets, under the paper's protocol, leaks included.
datasets: [paintcontrol, iofrol]
protocol: paper
seeds: 30
metrics: [napfd, apfdc, red_builds_caught, new_failures_caught]
baseline: {type: network, reward: tcfail}
agents:
  - {type: forecast, objective: [napfd, time]}
  - {type: recent, cost: [false, true]}
  - {type: network, reward: tcfail}
  - {type: tableau, reward: timerank}
  - type: [changed, decayed, rocket, window, ucb, frrmab, shortest, sort, weight, random]
