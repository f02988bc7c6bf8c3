# What the scripts in this folder share. Source it; it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# A rejected kernel must fail a test, which would otherwise compare the host with itself.
export CLT_STRICT=1

# With --all as its first argument, a script takes all its slow cases in place of a sample.
if [ "${1:-}" = --all ]; then
    export CLT_TEST_ALL=1
    shift
fi

runs_all() {
    [ "${CLT_TEST_ALL:-}" = 1 ]
}

build_packages=(gcc libc6-dev cmake make pkg-config ocl-icd-opencl-dev opencl-c-headers
    libpthreadpool-dev libjansson-dev libxxhash-dev libzip-dev zlib1g-dev pocl-opencl-icd)

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so install the equivalents of: $*" >&2
        return
    fi
    local missing=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    echo "Installing ${missing[*]}"
    (
        flock 9 # scripts may run side by side
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            "${missing[@]}" >/dev/null
    ) 9<ci/common.sh
}

# Makes .venv with PyTorch and the tools in ci/requirements.txt, and puts it first on PATH.
# conda-forge's CPU build of PyTorch is a tenth the size of PyPI's, so it is preferred.
use_python_tools() {
    if ! cmp -s ci/requirements.txt .venv/requirements.txt; then
        rm -rf .venv
        if command -v micromamba >/dev/null; then
            micromamba create -q -y -p "$PWD/.venv" -c conda-forge python=3.12 pip pytorch-cpu
        else
            install_packages python3-venv python3-dev
            python3 -m venv .venv
        fi
        pip_install -r ci/requirements.txt
        cp ci/requirements.txt .venv/
    fi
    PATH=$PWD/.venv/bin:$PATH
}

pip_install() {
    .venv/bin/python -m pip install -q --disable-pip-version-check --root-user-action=ignore "$@"
}

# Runs a configuring command with the options that add the tests and the Python package.
with_everything() {
    "$@" -DCLT_BUILD_TESTS=ON -DCLT_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(command -v python3)"
}

# build FOLDER [CMAKE_OPTION...]
build() {
    cmake -S . -B "$@" --log-level=WARNING
    cmake --build "$1" --parallel "$(nproc)" | { grep -v -E '^\[ *[0-9/]+%?\] ' || true; }
}

# build_quickly FOLDER "C_FLAGS" [CMAKE_OPTION...] configures a build that is quick to compile,
# since it neither optimises nor inlines, and then builds $targets, or everything.
quick_flags="-O0 -Dalways_inline="
build_quickly() {
    cmake -S . -B "$1" --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug \
        -DCMAKE_C_FLAGS_DEBUG="$quick_flags $2" "${@:3}" >/dev/null
    quietly cmake --build "$1" --parallel "$(nproc)" --target ${targets:-all}
}

# PoCL compiles each kernel a second time to give the library's cache a binary, and few of the tests'
# kernels are used again. This way every process also runs its probes.
use_only_pocls_cache() {
    export CLT_CACHE_DIR=
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output" >&2 && fail "Failed: $*"; }
}

fail() {
    echo "$1" >&2
    exit 1
}

# Sets $scratch to a folder that is removed at exit, once the background jobs have ended.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'wait; rm -rf "$scratch"' EXIT
}

# The build that ci/sanitize and ci/fuzz share.
build_with_asan() {
    install_packages "${build_packages[@]}" libcmocka-dev clang-14 libclang-rt-14-dev llvm-14
    build_quickly build-asan "-gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all" \
        -DCMAKE_C_COMPILER=clang-14 -DCLT_BUILD_TESTS=ON -DCLT_BUILD_FUZZERS=ON
}

# Installs a conda-forge package in build-drivers/NAME, and sets $driver to that folder.
# use_driver NAME PACKAGE
use_driver() {
    driver=$PWD/build-drivers/$1
    [ -d "$driver/etc/OpenCL/vendors" ] && return
    command -v micromamba >/dev/null || fail "This needs micromamba, to install $2 from conda-forge."
    micromamba create -q -y -p "$driver" -c conda-forge "$2"
}
