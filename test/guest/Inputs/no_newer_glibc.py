"""Checks that a binary needs no newer glibc than its plain build does, or else than 2.17.

usage: no_newer_glibc.py PLAIN INSTRUMENTED
"""
import re
import sys

from workloads.process import Failure, exit_with, run

ALWAYS_ALLOWED = (2, 17)


def needs(binary: str) -> dict[str, tuple[int, ...]]:
    """Maps each symbol that the binary takes from glibc to its version."""
    symbols = run(["llvm-nm", "--dynamic", "--undefined-only", binary]).text
    if "@GLIBC_PRIVATE" in symbols:
        raise Failure(f"{binary} needs GLIBC_PRIVATE, which any release may change")
    found = {symbol: tuple(map(int, version.split(".")))
             for symbol, version in re.findall(r"(\S+@GLIBC_([\d.]+))", symbols)}
    if not found:
        raise Failure(f"{binary} names no version of glibc")
    return found


def main() -> int:
    plain, instrumented = sys.argv[1:]
    allowed = max(ALWAYS_ALLOWED, *needs(plain).values())
    if newer := [symbol for symbol, version in needs(instrumented).items() if version > allowed]:
        raise Failure(f"{instrumented} needs " + ", ".join(newer))
    return 0


if __name__ == "__main__":
    exit_with(main)
