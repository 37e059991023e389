# Mentioned in the paper's text only: the number of the tableau's actions.
name: actions
datasets: [paintcontrol, iofrol]
protocol: paper
seeds: 30
agents:
  - {type: tableau, reward: timerank, actions: [2, 5, 10, 25, 50, 75, 100, 150, 200]}
