# For own_agent.rs, which defines `hopeful` and `lone`.
name: own-agent
datasets: [paintcontrol-synthetic, iofrol-synthetic]
seeds: 10
agents:
  - {type: hopeful, reward: [tcfail, lone], hope: [0.001, 0.01, 0.1]}
  - {type: ucb, reward: lone}
  - sort
  - forecast
