# Figure 3: the length of the history, for each agent with its best reward.
name: history
datasets: paintcontrol
protocol: paper
seeds: 30
metrics: [napfd_all, napfd]
agents:
  - {type: network, reward: tcfail, history: &lengths [2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 25, 50]}
  - {type: tableau, reward: timerank, history: *lengths}
