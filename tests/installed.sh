#!/usr/bin/env bash
# Installs hunch, moves it, and uses each interface from another folder with an empty environment.
set -euo pipefail
source=$1 build=$2 cmake=$3 compiler=$4 swipl=$5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$cmake" --install "$build" --prefix "$work/first" > /dev/null
mv first prefix
cp -r "$source/examples/addition" "$source/examples/host" .

env -i prefix/bin/hunch train addition/addition.pl 'addition(X, Y, S)' 'training_pair(X, Y, S)' --epochs 5

env -i "$swipl" --on-error=status -t halt -g "pack_attach('prefix/share/swi-prolog/pack/hunch', [])" \
    -g 'consult(addition/addition)' -g "load_model('addition/addition.safetensors')" \
    -g 'accuracy(addition(X, Y, S), S, test_pair(X, Y, S), Share), Share > 0.8'

"$cmake" -S host -B host/build -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_CXX_COMPILER="$compiler" > /dev/null 2>&1
"$cmake" --build host/build
env -i host/build/addition_host addition/addition.pl | grep 'has probability'
