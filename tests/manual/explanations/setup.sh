# shellcheck shell=bash
ln -s examples/addition/{addition.pl,data} .
hunch train addition.pl 'addition(X, Y, S)' 'training_pair(X, Y, S)' --epochs 4 --batch 16 --seed 1 -o digits.safetensors
