"""Builds a program from its profile with random counts, and compares its output.

usage: SOURCE TRAINING-FLAG SEED...
"""
import random
import re
import subprocess
import sys

COUNTS = [0, 0, 1, 4, 7000, 2 ** 32 - 1, 2769700000, 2 ** 44, 2 ** 60]


def run(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE,
                          timeout=300).stdout


def scramble(counters):
    return counters[1] + "".join(f"{random.choice(COUNTS)}\n" for _ in counters[2].split())


source, flag, *seeds = sys.argv[1:]
raw = f"raw{flag}"
run("xpgo-clang++", "-w", "-O2", "-fno-coverage-mapping", f"{flag}={raw}", source, "-o", "train")
expected = run("./train")
text = run("llvm-profdata", "merge", "--text", raw, "-o", "-")
for seed in seeds:
    random.seed(seed)
    odd, changed = re.subn(r"(# Counter Values:\n)((?:\d+\n)+)", scramble, text)
    assert changed
    with open("odd.txt", "w") as file:
        file.write(odd)
    run("llvm-profdata", "merge", "odd.txt", "-o", "odd.profdata")
    run("xpgo-clang++", "-w", "-O2", "-fprofile-instr-use=odd.profdata", source, "-o", "odd")
    assert run("./odd") == expected, seed
