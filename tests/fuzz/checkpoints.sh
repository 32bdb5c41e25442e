#!/bin/sh
# Fuzzes the loaders of plans and checkpoints with libFuzzer: checkpoints.sh WORK_FOLDER [SECONDS]
set -eu
work=${1:?usage: checkpoints.sh WORK_FOLDER [SECONDS]}
root=$(dirname "$0")/../..
mkdir -p "$work/corpus"
[ -f "$work/build/build.ninja" ] || CC=clang meson setup "$work/build" "$root" -Ddebug=true \
    -Doptimization=1 -Ddefault_library=static -Dwidest_kernel=avx2 -Dtests=disabled \
    -Dexamples=false -Db_sanitize=address,undefined -Db_lundef=false \
    -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C "$work/build" src/libbilliard.a
clang -std=c11 -D_DEFAULT_SOURCE -g -O1 -fsanitize=fuzzer,address,undefined \
    -fno-sanitize-recover=all -I"$root/include" -I"$root/src" -I"$root/tests" \
    -o "$work/checkpoints" "$root/tests/fuzz/checkpoints.c" "$root/tests/robustness/catalogue.c" \
    "$root/tests/robustness/usage.c" "$work/build/src/libbilliard.a" -lcamd -lsuitesparseconfig \
    $(pkg-config --libs gsl qhull_r zlib)
exec "$work/checkpoints" -max_total_time="${2:-600}" -timeout=20 \
    -artifact_prefix="$work/" "$work/corpus/"
