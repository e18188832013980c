# shellcheck shell=bash
mkdir -p photos/cat photos/dog
cp tests/data/pictures/png/rgb.png photos/cat/tom.png
cp tests/data/pictures/jpeg/rgb.jpg photos/dog/rex.jpg
printf 'temperature,pressure\n21.5,1013\n19,998\n' > readings.csv
printf 'file,row,species\ntom.png,0,cat\nrex.jpg,1,dog\n' > sightings.csv
