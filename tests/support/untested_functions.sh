#!/usr/bin/env bash
# untested_functions.sh BUILD_FOLDER fails, and names them, if there are public functions that no
# tests/test_*.c calls. Run it from the project's root, on a build that has OpenCL.
set -euo pipefail
shopt -s inherit_errexit
build=$1

symbols() {
    nm --dynamic "$@" | grep -o '\bclt_\w*'
}

inline_functions() {
    grep -ohP '^static inline .*?\Kclt_\w+(?=\()' include/cltensor/*.h
}

public_functions() {
    symbols --defined-only "$build/libcltensor.so"
    inline_functions
}

# An inline function leaves no symbol, so its calls are found in the sources.
called_functions() {
    local programs=()
    for source in tests/test_*.c; do
        programs+=("$build/${source%.c}")
    done
    symbols --undefined-only "${programs[@]}"
    inline_functions | grep -ohwFf - tests/test_*.c
}

public=$(public_functions | sort -u)
called=$(called_functions | sort -u)
untested=$(comm -23 <(echo "$public") <(echo "$called"))
if [ -n "$untested" ]; then
    printf 'No C test calls %s\n' $untested >&2
    exit 1
fi
