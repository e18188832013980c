# shellcheck shell=bash
ln -s examples/addition/data data
