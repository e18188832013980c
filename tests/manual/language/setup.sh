# shellcheck shell=bash
ln -s examples/addition/data/images-idx3-ubyte.gz train-images-idx3-ubyte.gz
ln -s tests/data/pictures/png photos
