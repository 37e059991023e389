# What if the paper's own agent saw which files changed?
name: changes
description: Agents with and without the changed files, on the data sets that have them.
datasets: [spring-data-redis, jsoup, spark]
seeds: 30
agents:
  - {type: network, head: [classifier, regression], changes: [false, true]}
  - {type: forecast, without: [nothing, changes]}
  - type: [changed, sort]
