#!/usr/bin/env bash
# Kills training at random moments, and fills the disk under it. Each time the checkpoint must load, and each run that
# gets to its end must give the bytes of a run that was left alone.
#
#     ./run sh tests/kills.sh 100 [RANKS]     with RANKS, it kills one process of an mpirun
set -euo pipefail
kills=$1 ranks=${2:-1}
source=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_NUM_THREADS=1
RANDOM=1

# Each start loads the checkpoint, by resuming. A wide layer makes writing it a good part of the time.
cat > kb.pl << EOF
:- include('$source/scale/rows').
:- network(net, layers([linear(20000), tanh, dropout(0.1), linear(3)])).
nn(net, [X], C, [a,b,c]) :: kind(X, C).
t(_)::honest.
said(X, C) :- honest, kind(X, C) ; \\+ honest, C = a.
task(only, said(x(N), C), ( between(0, 99, N), class(N, C) ), [epochs(4)]).
:- current_prolog_flag(pid, Pid), ( getenv('OMPI_COMM_WORLD_RANK', '0') -> true ; tell(pid), writeln(Pid), told ).
?- run(only, [checkpoint(state), checkpoint_every(0), every(7)]).
EOF
train=(hunch train kb.pl --output model)
((ranks == 1)) || train=("$source/support/mpirun.sh" "$ranks" "${train[@]}")
fail() { echo "$1" && cat log && exit 1; } >&2
stamp() { stat --format=%y state 2> /dev/null || true; }

"${train[@]}" 2> log || fail "training fails"
mv model expected
rm state

ended=0 mid_write=0
for ((killed = 0; killed < kills; )); do
    before=$(stamp)
    "${train[@]}" 2> log &
    job=$!
    while kill -0 $job 2> /dev/null && [[ $(stamp) == "$before" ]]; do sleep 0.01; done
    sleep "0.$(printf %03d $((RANDOM % 100)))"
    kill -0 $job 2> /dev/null && kill -KILL "$(cat pid)" 2> /dev/null || true
    if wait $job 2> /dev/null; then
        cmp model expected || fail "a resumed run has ended with another model"
        rm model state
        ended=$((ended + 1))
    else
        ! grep -q ERROR log || fail "training can't resume"
        killed=$((killed + 1))
        [[ ! -e state.hunch-part ]] || mid_write=$((mid_write + 1))
    fi
    [[ $(find . -type f | wc -l) -le 8 ]] || fail "temporary files pile up: $(ls)"
done 2> >(grep -v Killed >&2)

# A limit on the size of files is a full disk to the writer. Whether it dies of that or not, the old files stay whole.
if ((ranks == 1)); then
    cp expected model
    (trap '' XFSZ && ulimit -f 200 && ! "${train[@]}" 2> log) || fail "a full disk went unnoticed"
    grep -q "can't write" log || fail "a full disk was not named"
    (ulimit -f 200 -c 0 && ! "${train[@]}" 2> log) 2> /dev/null || fail "a full disk went unnoticed"
    cmp model expected
fi
"${train[@]}" 2> log || fail "training can't resume"
cmp model expected || fail "a resumed run has ended with another model"
[[ -z $(find . -name '*-part') ]] || fail "a temporary file is left: $(ls)"
echo "$killed kills, $mid_write of them inside a write; $((ended + 1)) resumed runs ended with the expected model"
