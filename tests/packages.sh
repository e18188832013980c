#!/usr/bin/env bash
# Builds the last commit as a conda package or as an SWI-Prolog pack, installs it in a folder of its own, and runs the
# main job there. Each is a whole compile, so CI runs neither.
#
#     ./run sh tests/packages.sh conda [FOLDER]    # needs rattler-build and micromamba
#     ./run sh tests/packages.sh pack [FOLDER]
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=tests/support/main_job.sh
source "$source/tests/support/main_job.sh"
[[ ${1:-} == conda || ${1:-} == pack ]] || { echo "usage: tests/packages.sh conda|pack [FOLDER]" >&2 && exit 2; }
if [[ $# -ge 2 ]]; then
    mkdir "$2"
    cd "$2"
else
    cd "$(mktemp -d)"
    trap 'rm -rf "$work"' EXIT
fi
work=$PWD
unset XDG_DATA_DIRS # which leads to the checkout's own pack

git clone --quiet "$source" hunch
cp -r hunch/examples/addition hunch/examples/host .

if [[ $1 == conda ]]; then
    rattler-build build --recipe hunch/recipe.yaml --channel conda-forge --output-dir channel
    micromamba create --yes --quiet --prefix "$work/prefix" --override-channels -c "$work/channel" -c conda-forge hunch
    rm -rf hunch channel
    command_job prefix
    library_job prefix/bin/swipl "pack_attach('prefix/share/swi-prolog/pack/hunch', [])"
    host_job "$work/prefix" cmake "$(command -v c++)"
else
    swipl=$(command -v swipl)
    mkdir packs
    "$swipl" --on-error=status -t halt -g "use_module(library(prolog_pack)), set_setting(prolog_pack:server, '')" \
        -g "pack_install('file://$work/hunch', [interactive(false), register(false), pack_directory('$work/packs')])"
    rm -rf hunch packs/hunch/build
    library_job "$swipl" "attach_packs(packs)"
fi
echo "The $1 installation works."
