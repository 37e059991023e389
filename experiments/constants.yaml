# Do forecast's defaults carry over? tables/held-out.md chooses on six data sets and scores on the seventh.
name: constants
description: forecast over its three numeric parameters, each chosen leaving one data set out.
datasets: [paintcontrol, iofrol, druid, deeplearning4j, spring-data-redis, jsoup, spark]
seeds: 5
metrics: napfd
baseline: forecast
agents:
  - {type: forecast, patience: [10, 20, 40], decay: [0.6, 0.75, 0.9], trust: [1, 2.5, 6]}
