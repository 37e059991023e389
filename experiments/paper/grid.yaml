# The NAPFD table and Figures 4 and 5: two agents, three rewards, three baselines.
name: grid
datasets: [paintcontrol, iofrol, gsdtsr]
protocol: paper
seeds: 30
metrics: [napfd, napfd_all]
agents:
  - type: [network, tableau]
    reward: [failcount, tcfail, timerank]
  - sort
  - weight
  - random
