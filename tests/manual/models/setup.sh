# shellcheck shell=bash
mkdir shop
cp examples/tutorial/reader.pt .
cp tests/models/three_rows.pt2 resnet18.pt2
hunch query examples/addition/addition.pl "once(digit(img(0), _)), save_weights(digit_net, 'lenet.safetensors')"
{
    echo cat,dog,fox
    for _ in {0..7}; do echo 0.2,0.3,0.5; done
} > predictions.csv
