"""Measures training and the optimised program on another target, as qemu runs them."""
import dataclasses
import sys
from pathlib import Path

from .builds import Build, make
from .measurement import code_size, time_interleaved, time_ratio
from .programs import Program
from .report import Summary
from .targets import Target
from .toolchains import STOCK, XPGO


def measure(program: Program, target: Target, work: Path, rounds: int, table: Summary) -> None:
    def for_target(build: Build) -> Build:
        return dataclasses.replace(build, target=target)

    print(f"{program.name}: for {target.name}", file=sys.stderr)
    folder, workload = work / program.name / target.name, program.workloads[0]
    plain = for_target(STOCK.plain(program, folder / "plain"))
    instrumented = for_target(XPGO.instrumented(program, folder / XPGO.label))
    make([plain, instrumented])
    # Stock Clang has no runtime for these targets, so both compilers use xpgo's profile.
    profile = XPGO.train(instrumented, workload)
    stock, own = (for_target(each.optimized(program, folder / f"{each.label}-optimized", profile))
                  for each in (STOCK, XPGO))
    make([stock, own])
    seconds = time_interleaved([plain, instrumented, stock, own], workload.emulated, rounds)
    table.put_ratio(f"{target.name}: training over plain", workload,
                    time_ratio(seconds[instrumented], seconds[plain]))
    table.put_ratio(f"{target.name}: optimised over plain", workload,
                    time_ratio(seconds[own], seconds[plain]))
    table.put_ratio(f"{target.name}: optimised over stock's", workload,
                    time_ratio(seconds[own], seconds[stock]))
    table.put_ratio(f"{target.name}: code size over stock's", workload,
                    code_size(own) / code_size(stock))
