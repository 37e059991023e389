# What each leak is worth. The protocols have different candidates, so compare regret and rank, not NAPFD.
name: leaks
description: The paper's protocol, the strict one, and the strict one with each setting loosened.
datasets: [paintcontrol, iofrol]
protocol: [strict, paper]
feedback: [scheduled, all]
repeats: [any, first, last]
seeds: 30
metrics: regret
agents:
  - {type: network, reward: tcfail}
  - {type: tableau, reward: timerank}
  - type: [forecast, decayed, recent, ucb, sort, weight, random]
