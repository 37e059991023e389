# Every agent on every real data set, without leaks.
name: leaderboard
description: Every agent on every real data set, under the strict protocol.
datasets: [paintcontrol, iofrol, druid, deeplearning4j, spring-data-redis, jsoup, spark]
budget: [0.1, 0.25, 0.5]
seeds: 30
metrics: [napfd, apfdc, red_builds_caught, new_failures_caught]
agents:
  - {type: forecast, objective: [napfd, time]}
  - {type: recent, cost: [false, true]}
  - {type: network, reward: tcfail}
  - {type: tableau, reward: timerank}
  - type: [changed, decayed, rocket, window, ucb, frrmab, shortest, sort, weight, random]
