"""Merges and reads profiles, with llvm-profdata as the judge of what they hold."""
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .layout import PROFDATA
from .process import Failure, run

RECORD = re.compile(r"^  (\S.*):\n    Hash: (\w+)\n(?:    .*\n)*?    Block counts: \[(.*)\]",
                    re.MULTILINE)


@dataclass(frozen=True)
class Record:
    name: str
    hash: int
    counters: tuple[int, ...]


def merge(raw_profiles: Path, merged: Path) -> None:
    if not any(raw_profiles.glob("*.profraw")):
        raise Failure(f"the training run left no profile in {raw_profiles}")
    run([PROFDATA, "merge", raw_profiles, "-o", merged])


def read(profile: Path) -> list[Record]:
    shown = run([PROFDATA, "show", "--all-functions", "--counts", profile]).text
    records = [Record(name, int(digest, 16), tuple(map(int, re.findall(r"\d+", counters))))
               for name, digest, counters in RECORD.findall(shown)]
    if not records or f"\nFunctions shown: {len(records)}\n" not in shown:
        raise Failure(f"cannot read the functions that {PROFDATA} shows in {profile}")
    return records


def total_count(profile: Path, function: str) -> int:
    shown = run([PROFDATA, "show", f"--function={function}", "--counts", profile]).text
    return sum(int(count) for name, _, counters in RECORD.findall(shown) if name == function
               for count in re.findall(r"\d+", counters))


def differing_functions(stock: Sequence[Record], xpgo: Sequence[Record]) -> set[str]:
    """The functions that do not have the same name and hash in both profiles."""
    names = {record.name for record in stock}
    stock_keys = {(record.name, record.hash) for record in stock}
    xpgo_keys = {(record.name, record.hash) for record in xpgo}
    companions = {(record.name, record.hash) for record in xpgo
                  if record.name in names and record.counters == (0,)} - stock_keys
    return {name for name, _ in stock_keys ^ (xpgo_keys - companions)}
