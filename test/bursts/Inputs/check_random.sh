#!/bin/sh
# Checks that a random program prints the same at every rate, with a profile and without, and that
# sampling every time gives the exact profile.
# usage: check_random.sh SEED FLAGS [EMULATOR...]
set -eu
python3 "$(dirname "$0")/../../tune/Inputs/random_arithmetic.py" "$1" > random.cpp
flags=$2
shift 2
rm -rf exact
clang++ -w -O0 random.cpp -o plain
# shellcheck disable=SC2086 # $flags is a list.
build() { xpgo-clang++ -w -O2 $flags random.cpp "$@"; }
# Without the record of samples, and those of leaks, which a build with a profile may lack.
counts() { llvm-profdata merge --text "$1" -o - | tail -n +3 |
  awk -v RS= '!/^__xpgo_samples/ && !/Counter Values:\n0\n# Num Value Kinds/'; }
build -fprofile-generate=exact -o train
"$@" ./train usual > /dev/null
for profile in "" -fprofile-use=exact; do
  build $profile -fprofile-generate=samples -fplugin-arg-xpgo-counters=sampled -o sampling
  for period in 0 1 7 1000; do
    for bias in "" usual; do
      rm -rf samples
      [ "$(XPGO_SAMPLE_PERIOD=$period "$@" ./sampling $bias)" = "$(./plain $bias)" ]
    done
    if [ $period = 1 ]; then
      counts samples > sampled.txt
      counts exact | diff - sampled.txt
    fi
  done
  llvm-profdata show --function=__xpgo_samples --counts samples/* | grep -q 'counts: \[[1-9]'
done
