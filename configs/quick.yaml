# yaml-language-server: $schema=sweep.schema.json
# A first sweep: it needs no data and takes a second.
#   retecs run configs/quick.yaml
name: quick
datasets: [paintcontrol-synthetic, iofrol-synthetic]   # `retecs data list` shows the real ones
seeds: 10                                              # repetitions of each cell
agents:                                                # `retecs agents` lists them all
  - forecast
  - decayed
  - sort
  - {type: tableau, reward: timerank}
  - random
