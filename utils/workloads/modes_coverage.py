"""Compares xpgo's source coverage of real programs, and its cost, with stock Clang's."""
import re
from collections.abc import Sequence
from pathlib import Path

from . import profiles
from .builds import Build, make
from .cycle import MAIN_CROSS_TARGETS
from .inputs import Argument
from .layout import CLANG, DRIVER
from .measurement import raw_profiles, run_afresh, time_in_turns, time_ratio
from .process import Command, Failure, run
from .programs import LUA, ZSTD, Program, Workload
from .targets import HOST, TARGETS, Target

COV = "llvm-cov-22"
TIMING_ROUNDS = 7

# These choose zstd's portable code on every target.
PORTABLE = ("-O0", "-DZSTD_NO_INTRINSICS", "-DDYNAMIC_BMI2=0", "-DXXH_FORCE_MEMORY_ACCESS=0")
# Blocks under 128 KiB are not split, which zstd does by a hash of native-endian words.
SMALL_BLOCKS = "--zstd=wlog=16"
BY_TARGET = r"MEM_\w+|XXH_swap\d+|ZSTD_count(Leading|Trailing)Zeros64|ZSTD_cpuid\w*"
# The main thread polls its workers, and a worker's hash salt depends on the jobs that it got.
BY_TIMING = (r"(zstdmt_compress|pool|fileio_asyncio)\.c:\w+|(ZSTDMT|POOL|AIO)_\w+|setOutBuffer|"
             r"(ERR|ZSTD)_isError|ZSTD_(toFlushNow|compressStream2|setBufferExpectations|"
             r"checkBufferStability|VecMask_next)")
NOT_COMPARABLE = re.compile(rf"(^|:)({BY_TARGET}|{BY_TIMING})$")


def covered(program: Program, target: Target, folder: Path, compiler: str, *flags: str) -> Build:
    generate = f"-fprofile-instr-generate={raw_profiles(folder)}/run.profraw"
    return Build(program, target, folder, compiler, (generate, "-fcoverage-mapping", *flags),
                 (generate,), cached=compiler == CLANG)


def export(build: Build, arguments: Sequence[Argument], *flags: str, under: Command = ()) -> str:
    run_afresh(build, arguments, under)
    merged = build.folder / "run.profdata"
    profiles.merge(raw_profiles(build.folder), merged)
    return run([COV, "export", build.executable, f"-instr-profile={merged}", *flags]).text


def cost(stock: Build, own: Build, workload: Workload) -> str:
    seconds = time_in_turns([stock, own], workload.measured, TIMING_ROUNDS)
    ratio = time_ratio(seconds[own], seconds[stock])
    summary = f"{ratio:.2f} of stock's CPU time with {workload.threads} thread(s)"
    if ratio > (1.2 if workload.threads == 1 else 1):
        raise Failure(summary)
    return summary


def check_lua(folder: Path) -> str:
    # Lua hashes the addresses of C strings and functions, which differ between the two programs.
    fixed = ("-DSTRCACHE_N=1", "-DSTRCACHE_M=2", "-fcoverage-mcdc")
    stock = covered(LUA, HOST, folder / "from-stock", CLANG, *fixed)
    own = covered(LUA, HOST, folder / "from--xpgo", DRIVER, *fixed)
    make([stock, own])
    workload = LUA.workloads[0]
    expected, actual = (export(build, workload.training) for build in (stock, own))
    if actual != expected:
        raise Failure(f"{COV} exports something else for {own.executable} than for stock's")
    return f"same export ({len(actual)} bytes); {cost(stock, own, workload)}"


def function_counts(build: Build) -> dict[str, int]:
    lcov = export(build, (SMALL_BLOCKS, *ZSTD.workloads[1].training), "-format=lcov")
    return {name: int(count) for count, name in re.findall(r"^FNDA:(\d+),(.*)", lcov, re.MULTILINE)}


def check_zstd_counts(folder: Path) -> str:
    stock = covered(ZSTD, HOST, folder / "stock", CLANG, *PORTABLE, "-fprofile-update=atomic")
    builds = [covered(ZSTD, TARGETS[name], folder / name, DRIVER, *PORTABLE)
              for name in MAIN_CROSS_TARGETS]
    make([stock, *builds])
    expected = {name: count for name, count in function_counts(stock).items()
                if not NOT_COMPARABLE.search(name)}
    for build in builds:
        actual = function_counts(build)
        wrong = [f"{name}: {actual.get(name)}, not {count}" for name, count in expected.items()
                 if actual.get(name) != count]
        if wrong:
            raise Failure("\n".join([f"on {build.target.name}:", *wrong]))
    return (f"same counts for {len(expected)} functions, of which "
            f"{sum(map(bool, expected.values()))} ran")


def check_zstd_cost(folder: Path) -> str:
    stock = covered(ZSTD, HOST, folder / "stock", CLANG)
    own = covered(ZSTD, HOST, folder / "xpgo", DRIVER)
    make([stock, own])
    return "; ".join(cost(stock, own, workload) for workload in ZSTD.workloads)
