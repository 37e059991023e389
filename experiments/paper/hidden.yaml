# Mentioned in the paper's text only: the size of the network.
name: hidden
datasets: [paintcontrol, iofrol]
protocol: paper
seeds: 30
agents:
  - {type: network, reward: tcfail, hidden: [8, 12, 32, 64, 100, 150, 12x12, 100x100]}
