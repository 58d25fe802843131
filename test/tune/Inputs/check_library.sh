#!/bin/sh
# Checks that the steps named change a random program, and that it prints what stock Clang's build
# for the same target does, also on a baseline processor.
# usage: check_library.sh SEED FLAGS STEPS EMULATOR BASELINE-CPU
set -eu
python3 "$(dirname "$0")/random_library.py" "$1" > random.cpp
flags=$2 steps=$3 emulator=$4 baseline=$5
rm -rf raw
xpgo-clang++ -O2 -fprofile-generate=raw random.cpp -o train
./train usual > /dev/null
# shellcheck disable=SC2086 # $flags is a list.
clang++ -O1 $flags random.cpp -o plain
# shellcheck disable=SC2086
xpgo-clang++ -O2 -fprofile-use=raw -mllvm -verify-machineinstrs $flags random.cpp -o tuned \
  -no-pie -fsave-optimization-record -foptimization-record-file=remarks \
  -foptimization-record-passes=xpgo-tune
for step in $steps; do
  grep -q "Name: *$step" remarks || { echo "nothing was changed by $step" >&2 && exit 1; }
done
expected=$($emulator ./plain)
[ "$($emulator -d in_asm -D newer.log ./tuned)" = "$expected" ]
[ "$($emulator -d in_asm -D baseline.log -cpu "$baseline" ./tuned)" = "$expected" ]
case $steps in *ProcessorVersion*)
  llvm-strip --strip-debug tuned
  versions_in() {
    grep -A1 '^IN:' "$1" | grep -oE '^0x[0-9a-f]+' | llvm-symbolizer --obj=tuned --no-demangle |
      grep -cE '\.(x86_64_v3|z13|pwr8)$' || true
  }
  [ "$(versions_in newer.log)" -gt 0 ]
  [ "$(versions_in baseline.log)" = 0 ] ;;
esac
