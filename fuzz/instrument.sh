#!/bin/sh
# Wraps rustc. Only our code gets coverage counters: with those of polars and burn, libFuzzer would crawl.
case "$CARGO_PKG_NAME" in
retecs | retecs-fuzz)
    exec "$@" -C passes=sancov-module -C llvm-args=-sanitizer-coverage-level=3 \
        -C llvm-args=-sanitizer-coverage-inline-8bit-counters -C llvm-args=-sanitizer-coverage-pc-table \
        -C llvm-args=-sanitizer-coverage-trace-compares
    ;;
*) exec "$@" ;;
esac
