"""Checks coverage, ThinLTO and the context-sensitive round on real programs, against stock Clang.

Each check prints what it measured, and fails if an output or a count differs or a limit is passed.
"""
import argparse
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from . import modes_coverage, profiles
from .builds import Build, make, remove
from .cycle import make_without_warnings
from .layout import CLANG, DRIVER, PROFDATA, WORK
from .measurement import count_instructions
from .process import Failure, require, run
from .programs import LUA, ZSTD, Program
from .targets import HOST, TARGETS, Target

THIN_LTO = ("-flto=thin",)
INSTRUCTION_LIMIT = 1.01


def go_round_twice(plain: Build, compiler: str, folder: Path) -> dict[str, Build]:
    """With ThinLTO. Returns the optimised build of each round."""
    inputs = [workload.training for workload in plain.program.workloads]
    expected = [plain.run(arguments) for arguments in inputs]

    def build_and_run(name: str, *flags: str) -> Build:
        build = Build(plain.program, plain.target, folder / name, compiler, (*THIN_LTO, *flags),
                      (*THIN_LTO, "-O2", "-fuse-ld=lld", *flags))
        if compiler == DRIVER:
            make_without_warnings(build)
        else:
            make([build])
        for arguments, output in zip(inputs, expected):
            build.check_output(build.run(arguments), output)
        return build

    remove(folder)
    first, both = folder / "first.profdata", folder / "both.profdata"
    build_and_run("instrumented", f"-fprofile-generate={folder / 'first'}")
    profiles.merge(folder / "first", first)
    once = build_and_run("optimized", f"-fprofile-use={first}")
    build_and_run("instrumented-again", f"-fprofile-use={first}",
                  f"-fcs-profile-generate={folder / 'second'}")
    run([PROFDATA, "merge", first, folder / "second", "-o", both])
    if "Total count: 0" in run([PROFDATA, "show", "--showcs", both]).text:
        raise Failure("the second round counted nothing")
    return {"ThinLTO": once,
            "second round": build_and_run("optimized-again", f"-fprofile-use={both}")}


def check_rounds(program: Program, target: Target, folder: Path) -> str:
    # Only its output matters, and -O0 compiles fastest.
    plain = Build(program, target, folder / "plain", CLANG, ("-O0",), cached=True)
    make([plain])
    own = go_round_twice(plain, DRIVER, folder / "xpgo")
    if target != HOST:
        return "same output"
    stock = go_round_twice(plain, CLANG, folder / "stock")
    arguments = program.workloads[0].measured
    ratios = {name: count_instructions(own[name], arguments)
              / count_instructions(stock[name], arguments) for name in own}
    summary = "same output; instructions over stock's: " + ", ".join(
        f"{name} {ratio:.4f}" for name, ratio in ratios.items())
    if max(ratios.values()) > INSTRUCTION_LIMIT:
        raise Failure(summary)
    return summary


def rounds(program: Program, target: Target) -> Callable[[Path], str]:
    return lambda folder: check_rounds(program, target, folder)


CHECKS: dict[str, Callable[[Path], str]] = {
    "coverage-compile-cost": modes_coverage.check_compile_cost,
    "jsoncpp-coverage": modes_coverage.check_jsoncpp,
    "lua-coverage": modes_coverage.check_lua,
    "lua-rounds-host": rounds(LUA, HOST),
    "lua-rounds-s390x": rounds(LUA, TARGETS["s390x"]),
    "zstd-coverage": modes_coverage.check_zstd_counts,
    "zstd-coverage-cost": modes_coverage.check_zstd_cost,
    "zstd-rounds-host": rounds(ZSTD, HOST),
    "zstd-rounds-s390x": rounds(ZSTD, TARGETS["s390x"]),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", nargs="+", action="extend", choices=CHECKS, metavar="CHECK",
                        help=f"{', '.join(CHECKS)} (default: all)")
    chosen: Sequence[str] = parser.parse_args().check or list(CHECKS)
    require({DRIVER: "utils/build", "valgrind": "utils/setup benchmark"})
    failed = 0
    for name in chosen:
        try:
            print(f"ok    {name}: {CHECKS[name](WORK / 'modes' / name)}", flush=True)
        except Failure as failure:
            failed += 1
            print(f"FAIL  {name}\n{textwrap.indent(str(failure), ' ' * 6)}", flush=True)
    return 1 if failed else 0
