# Does the network fail with failcount and timerank because of the rewards, or because it is a classifier?
# Ten seeds: a classifier with many labels refits often, and takes seconds a run.
name: rewards
description: Five rewards, for the network with either head and for the other agents that learn from one.
datasets: [paintcontrol, iofrol]
protocol: paper
seeds: 10
metrics: napfd
baseline: random
agents:
  - {type: network, head: regression, reward: [failcount, tcfail, timerank, hfc, aphf]}
  - {type: network, reward: [failcount, tcfail, timerank]}
  # Without a window these two give a classifier hundreds of labels.
  - {type: network, reward: [hfc, aphf], window: 4}
  - {type: [tableau, ucb], reward: [failcount, tcfail, timerank, hfc, aphf]}
  - sort
  - random
