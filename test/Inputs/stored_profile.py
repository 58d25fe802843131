"""Checks what llvm-profdata reads from a profile or a folder of them.

usage: stored_profile.py [--xpgo] PROFILE FACT...
  --xpgo   `xpgo merge` reads it first, and so covered shards count too
  f=N      f, which has no branch, was called N times; N is a number or LOW..HIGH
  f#1=N    f's second counter is N
  f:g=N    indirect calls in f reached g N times
  f:=N     there were N indirect calls in f
"""
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from workloads.process import Failure, exit_with, run


def read(profile: Path) -> Counter[str]:
    """Maps the left side of every fact to its count."""
    text = run(["llvm-profdata", "merge", "--text", profile, "-o", "-"])
    if text.stderr:
        raise Failure(text.stderr)
    counts: Counter[str] = Counter()
    record = r"^(?:.*;)?(.+)\n# Func Hash:\n(?:.+\n){3}# Counter Values:\n(\d+)\n((?:.+\n)*)"
    for name, first, rest in re.findall(record, text.text + "\n", re.M):
        counts[name] += int(first)
        if second := re.match(r"\d+", rest):
            counts[f"{name}#1"] += int(second[0])
        calls = rest.partition("IPVK_IndirectCallTarget")[2].partition("IPVK_MemOPSize")[0]
        for target, count in re.findall(r"^(?:.*;)?(.+):(\d+)$", calls, re.M):
            counts[f"{name}:{target}"] += int(count)
            counts[f"{name}:"] += int(count)
    return counts


def within(value: int, wanted: str) -> bool:
    low, _, high = wanted.partition("..")
    return int(low) <= value <= int(high or low)


def is_known(name: str, counts: Counter[str]) -> bool:
    """A function that a site did not reach is not listed there, and counts as 0."""
    caller, _, target = name.partition(":")
    return name in counts or (f"{caller}:" in counts and target in counts)


def check(profile: Path, facts: Iterable[str]) -> None:
    counts = read(profile)
    wrong = [f"{name} is " + (str(counts[name]) if name in counts else "absent") + f", not {wanted}"
             for name, wanted in (fact.split("=") for fact in facts)
             if not is_known(name, counts) or not within(counts[name], wanted)]
    if wrong:
        raise Failure(f"in {profile}, " + "; ".join(wrong))


def main() -> int:
    if sys.argv[1] != "--xpgo":
        check(Path(sys.argv[1]), sys.argv[2:])
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        merged = Path(scratch, "merged.profdata")
        if said := run(["xpgo", "merge", sys.argv[2], "-o", merged]).stderr:
            raise Failure(said)
        check(merged, sys.argv[3:])
    return 0


if __name__ == "__main__":
    exit_with(main)
