#!/usr/bin/env bash
# Builds one fuzzer and runs it. docs/testing.md says how to call this.
set -euo pipefail
name=$1 seconds=${2:-600}
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
gcc="--sysroot=$("$CXX" -print-sysroot) --gcc-install-dir=$(dirname "$("$CXX" -print-libgcc-file-name)")"
[[ -f $build/build.ninja ]] || cmake -S "$root/tests/fuzz" -B "$build" -G Ninja -DCMAKE_PREFIX_PATH="$root/.env" \
    -DCMAKE_CXX_COMPILER="$root/.env-lint/bin/clang++-22" -DCMAKE_CXX_FLAGS="--no-default-config $gcc" \
    -DCMAKE_EXE_LINKER_FLAGS="-B$root/.env/bin -L$root/.env/lib -Wl,-rpath,$root/.env/lib" "${@:3}"
ninja -C "$build" "fuzz_$name"

case $name in
npy) seeds=$root/tests/data ;;
picture) seeds=$root/tests/data/pictures ;;
*) seeds=$root/tests/fuzz/seeds/$name ;;
esac
mkdir -p "$build/corpus/$name"
cd "$build"
# Leaks are those of LibTorch's and Prolog's start, and LibTorch fills containers without ASan's marks.
ASAN_OPTIONS=detect_leaks=0:detect_container_overflow=0 OMP_NUM_THREADS=1 exec "./fuzz_$name" -max_total_time="$seconds" \
    -max_len=1024 -timeout=10 -print_final_stats=1 -artifact_prefix="$name-" "corpus/$name" "$seeds"
