#!/bin/sh
# Fuzzes one parser with libFuzzer: run.sh history|sweep|junit|budget [SECONDS]
set -eu
cd "$(dirname "$0")"
[ -f Cargo.lock ] || cp ../Cargo.lock .
RUSTC_WRAPPER="$PWD/instrument.sh" cargo build --quiet --bin "$1"
mkdir -p "corpus/$1" artifacts
exec "target/debug/$1" "corpus/$1" "seeds/$1" -max_total_time="${2:-180}" -max_len=2048 -timeout=5 -artifact_prefix=artifacts/
