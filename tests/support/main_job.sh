# shellcheck shell=bash
# The main job through each interface of an installation, with an empty environment. It runs in the current folder,
# which must hold copies of examples/addition and examples/host.

# PREFIX
command_job() {
    env -i "$1/bin/hunch" train addition/addition.pl 'addition(X, Y, S)' 'training_pair(X, Y, S)' --epochs 5
}

# SWIPL, and a goal that makes the pack known
library_job() {
    env -i "$1" --on-error=status -t halt -g "$2" -g 'use_module(library(hunch))' -g 'consult(addition/addition)' \
        -g "( exists_file('addition/addition.safetensors') -> load_model('addition/addition.safetensors')
            ; train(addition(X, Y, S), training_pair(X, Y, S), [epochs(5)]) )" \
        -g 'accuracy(addition(X, Y, S), S, test_pair(X, Y, S), Share), Share > 0.8'
}

# PREFIX CMAKE COMPILER
host_job() {
    "$2" -S host -B host/build -DCMAKE_PREFIX_PATH="$1" -DCMAKE_CXX_COMPILER="$3" > /dev/null 2>&1
    "$2" --build host/build
    env -i host/build/addition_host addition/addition.pl | grep 'has probability'
}
