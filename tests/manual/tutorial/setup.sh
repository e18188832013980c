# shellcheck shell=bash
ln -s shop/{pictures,receipts.csv,held_out.csv,reader.pt} .

# Fewer receipts, as the test `tutorial` trains on them all.
real=$(command -v receipts_sample)
mkdir bin
cat > bin/receipts_sample <<SCRIPT
#!/bin/sh
"$real" "\$@" && sed -i '200,\$d' shop/receipts.csv shop/held_out.csv
SCRIPT
chmod +x bin/receipts_sample
