#!/usr/bin/env bash
# Follows docs/tutorial.md in a scratch folder: tutorial.sh SOURCE_FOLDER PROGRAM_FOLDER
set -euo pipefail
source=$1 PATH=$2:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_NUM_THREADS=1

receipts_sample "$source/examples/addition/data" shop
cp "$source"/examples/tutorial/{rules.pl,reader.pt} shop
check() { receipts shop shop/pictures/4038.png shop/pictures/4039.png 8; }
trained=$(check)
echo "$trained"
grep -Eq '^held-out totals: 0\.(8[5-9]|9)' <<< "$trained"
grep -q 'total(new(0), new(1), 8) has probability' <<< "$trained"

# The second run loads the model, and so answers the same without the examples.
sed -i '3,$d' shop/receipts.csv
[[ $(check) == "$trained" ]]
