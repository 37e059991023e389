#!/usr/bin/env bash
# Makes results/ again: every study's summary, tables and charts. The raw runs stay in retecs-out/.
set -euo pipefail
cd "$(dirname "$0")/.."

keep() {
    rm -rf "results/$1"
    mkdir -p "results/$1"
    cp -r "retecs-out/$1"/{summary.csv,tables,charts} "results/$1"
}

cargo run --release --quiet -- reproduce > /dev/null
keep paper
for sweep in experiments/*.yaml; do
    cargo run --release --quiet -- run "$sweep" > /dev/null
    study=$(basename "$sweep" .yaml)
    keep "$study"
    # To keep the repository small, only the paper's figures are kept as PNG too.
    rm "results/$study"/charts/*.png
done
