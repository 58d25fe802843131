"""Shows the PGO cycle step by step, on Lua for s390x."""
import shlex
import statistics
import textwrap
from collections.abc import Sequence

from .cycle import Case, Outcome, go_round
from .inputs import LUA_SCRIPT
from .layout import ROOT, WORK
from .measurement import time_interleaved
from .process import Command, exit_with, require
from .programs import LUA
from .targets import TARGETS

ROUNDS = 3
TIMED_INPUT = (LUA_SCRIPT, "4", "2")  # The benchmark's is too long a wait under qemu.
HOTTEST_SHOWN = 5


def narrate(step: str, commands: Sequence[Command]) -> None:
    print(f"\n== {step}", flush=True)
    for command in commands:
        words = [str(word).replace(f"{ROOT}/", "") for word in command]
        line = " ".join(word if "*" in word else shlex.quote(word) for word in words)
        print(" \\\n    ".join(textwrap.wrap(f"$ {line}", 92, break_long_words=False,
                                             break_on_hyphens=False)), flush=True)


def show_profile(outcome: Outcome) -> None:
    total = sum(sum(record.counters) for record in outcome.executed)
    hottest = sorted(outcome.executed, key=lambda record: -sum(record.counters))
    print(f"The profile was applied to all {len(outcome.executed)} functions that ran.")
    print("The hottest, by their share of all counts:")
    for record in hottest[:HOTTEST_SHOWN]:
        print(f"  {sum(record.counters) / total:6.1%}  {record.name}")


def main() -> int:
    case = Case(LUA, TARGETS["s390x"])
    require(case.tools)
    narrate(f"Fetch Lua: Debian's source package {LUA.package}", [])
    print(f"The sources are in {LUA.tree().relative_to(ROOT)}.")
    outcome = go_round(case, WORK / "cycle", narrate)

    builds = [outcome.plain, outcome.optimized]
    narrate(f"Time both on another input, {ROUNDS} times each",
            [build.run_command(TIMED_INPUT) for build in builds])
    plain, optimized = time_interleaved(builds, TIMED_INPUT, ROUNDS).values()

    narrate("Result", [])
    print("The instrumented and the optimised Lua gave the plain build's output.")
    show_profile(outcome)
    before, after = statistics.median(plain), statistics.median(optimized)
    print(f"CPU time under qemu: plain {before:.2f} s, optimised {after:.2f} s "
          f"(ratio {after / before:.2f}).")
    return 0


if __name__ == "__main__":
    exit_with(main)
