#!/bin/sh
# Checks that tuning changes a random program's code and not its output.
# usage: check_random.sh SEED FLAGS [EMULATOR...]
set -eu
python3 "$(dirname "$0")/random_arithmetic.py" "$1" > random.cpp
flags=$2
shift 2
rm -rf raw
xpgo-clang++ -w -O2 -fprofile-generate=raw random.cpp -o train
./train usual > /dev/null
clang++ -w -O0 random.cpp -o plain
# shellcheck disable=SC2086 # $flags is a list.
build() { xpgo-clang++ -w -O2 -fprofile-use=raw -mllvm -verify-machineinstrs $flags random.cpp "$@"; }
build -o tuned
build -o untuned -fplugin-arg-xpgo-tune=false
if cmp -s tuned untuned; then
  echo "nothing was tuned" >&2
  exit 1
fi
for bias in usual ""; do
  expected=$(./plain ${bias:+"$bias"})
  actual=$("$@" ./tuned ${bias:+"$bias"})
  [ "$actual" = "$expected" ]
done
