# shellcheck shell=bash
ln -s examples/addition/data/images-idx3-ubyte.gz train-images-idx3-ubyte.gz
printf 'left,right,sum\n0,1,7\n2,3,9\n' > sums.csv
