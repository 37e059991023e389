# What each part of forecast earns, and how well it is calibrated.
name: ablation
description: forecast without each of its parts in turn.
datasets: [paintcontrol, iofrol, druid, deeplearning4j, spring-data-redis, jsoup, spark]
seeds: 30
metrics: napfd
baseline: forecast
agents:
  - type: forecast
    without: [nothing, past, waiting, peers, kin, changes, names, precedents, learning, planning]
