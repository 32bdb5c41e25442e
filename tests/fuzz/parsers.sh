#!/bin/sh
# Fuzzes the file parsers with clang's libFuzzer: parsers.sh WORK_FOLDER [SECONDS] [parsers|tables]
# Only the parsers are instrumented; the rest comes from the static library in build/.
set -eu
work=${1:?usage: parsers.sh WORK_FOLDER [SECONDS] [parsers|tables]}
seconds=${2:-600}
target=${3:-parsers}
root=$(dirname "$0")/../..
mkdir -p "$work/$target-corpus"
if [ "$target" = tables ]; then
    printf 'Title\n"";a;b\na;1.000,5;\nb;(2);3\n' >"$work/tables-corpus/covariance"
    printf 'name,mean,sd\na,1,2\n"b",-3e1,4\n' >"$work/tables-corpus/measured"
    set -- "$root"/src/cli/inputs/*.c "$root/src/cli/spelling.c" -I"$root/src/cli/inputs"
else
    cp "$root"/tests/io/files/* "$work/parsers-corpus"
    set -- $(find "$root/src/io" -name '*.c' ! -name read.c) "$root"/src/core/error.c "$root"/src/core/pool.c \
        "$root"/src/body/remarks.c
fi
clang -std=c11 -D_GNU_SOURCE -g -O1 -fsanitize=fuzzer,address,undefined \
    -fno-sanitize-recover=all \
    -I"$root/include" -I"$root/src" -I"$root/src/cli" -o "$work/$target" \
    "$root/tests/fuzz/$target.c" "$@" "$root/build/src/libbilliard.a" -lz -lm
cd "$work"
exec "./$target" -max_total_time="$seconds" -max_len=2048 -timeout=10 "$target-corpus"
