#!/bin/sh
# Trains program.c with the xpgo-clang, clang and llvm-profdata on PATH, and leaves the profiles
# in the folder given. The folders beside this script were made so.
set -eu
mkdir -p "$1" && cp "$(dirname "$0")/program.c" "$1" && cd "$1"
train() {
  name=$1 runner=$2 && shift 2
  "$@" -O2 program.c && LLVM_PROFILE_FILE=$name.profraw $runner ./a.out
  llvm-profdata merge "$name.profraw" -o "$name.profdata"
}
train stock env clang -fprofile-generate
train xpgo 'qemu-s390x -L /usr/s390x-linux-gnu' xpgo-clang --target=s390x-linux-gnu -fprofile-generate
train front-end env clang -fprofile-instr-generate
train coverage env xpgo-clang -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
rm a.out program.c
