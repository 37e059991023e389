#!/bin/bash
# One sweep over a Slurm job array. Every node must see the same folder and the same retecs binary.
#
#   job=$(sbatch --parsable configs/slurm.sh SWEEP.yaml OUT)
#   sbatch --dependency=afterany:$job --wrap 'retecs report OUT'
#
# Fetch the data first (retecs data fetch NAME). After a time-out, submit again: only missing runs are done.
# To submit only some tasks again, say how many shards there are: SHARDS=8 sbatch --array=3,5 ...
#SBATCH --job-name=retecs
#SBATCH --array=1-8
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
set -euo pipefail

retecs run "$1" --out "$2" --offline \
    --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}"
