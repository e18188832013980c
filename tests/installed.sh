#!/usr/bin/env bash
# Installs hunch, moves it, and uses each interface from another folder with an empty environment.
set -euo pipefail
source=$1 build=$2 cmake=$3 compiler=$4 swipl=$5
# shellcheck source=tests/support/main_job.sh
source "$source/tests/support/main_job.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$cmake" --install "$build" --prefix "$work/first" > /dev/null
mv first prefix
cp -r "$source/examples/addition" "$source/examples/host" .

command_job prefix
library_job "$swipl" "pack_attach('prefix/share/swi-prolog/pack/hunch', [])"
host_job "$work/prefix" "$cmake" "$compiler"
