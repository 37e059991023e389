#!/bin/sh
# The worked example of docs/pipeline.md, on synthetic data: run.sh FOLDER
set -eu
python3 "$(dirname "$0")/generate.py" "${1:?name a folder to work in}"
cd "$1"

seeds='^\d+\.(.*)\.\d+$=>$1'
retecs import nights --history soc-synthetic.csv --rewrite "$seeds"
retecs compare soc-synthetic.csv
retecs order --history soc-synthetic.csv --tests tonight.txt --changed changed.txt --rewrite "$seeds" \
    --budget 2h --always '*.uart_smoke.*' --format json
