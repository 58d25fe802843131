"""Measures the costs of training that could grow with a program, on a generated one."""
import dataclasses
import signal
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from . import layout, profiles
from .builds import Build, make, remove
from .measurement import raw_profiles, run_afresh, time_interleaved, time_ratio
from .process import run
from .programs import LUA, synthetic
from .report import Table
from .targets import NATIVE_I686
from .toolchains import STOCK, XPGO

TOOLCHAINS = (STOCK, XPGO)
MERGERS = {STOCK.compiler: layout.PROFDATA, XPGO.compiler: layout.XPGO}
FORKS = 50
SHORT_THREADS = 200
KILLED_THREADS = 400
COMPILED_FUNCTIONS = 10_000  # Each file takes as long as the next, so a sample will do.

Figures = Sequence[float]  # Stock Clang's, then xpgo's.


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.3f} ms"


def kibibytes(size: float) -> str:
    return f"{size / 1024:,.0f} KiB"


def put(table: Table, row: str, figures: Figures, show: Callable[[float], str]) -> None:
    for toolchain, figure in zip(TOOLCHAINS, figures):
        table.put(row, toolchain.title, show(figure))
    stock, own = figures
    table.put(row, "Ratio", f"{own / stock:,.2f}" if stock else "")


def medians(builds: Sequence[Build], rounds: int, measure: Callable[[Build], float]) -> Figures:
    """The builds take turns."""
    results = [[measure(build) for build in builds] for _ in range(rounds)]
    return [statistics.median(own) for own in zip(*results)]


def instrumented(functions: int, folder: Path) -> list[Build]:
    program = synthetic.generate(functions)
    return [toolchain.instrumented(program, folder / program.name / toolchain.label)
            for toolchain in TOOLCHAINS]


def raw_size(build: Build) -> int:
    return sum(file.stat().st_size for file in raw_profiles(build.folder).glob("*"))


def merged(build: Build) -> Path:
    return build.folder / "merged.profdata"


def merge(build: Build, merger: str) -> float:
    # xpgo looks for the binary below the working folder, so that folder is part of the time.
    return run([merger, "merge", raw_profiles(build.folder), "-o", merged(build)],
               build.folder).cpu_seconds


def measure_forks(builds: Sequence[Build], rounds: int, table: Table) -> None:
    for pattern in ("%m", "%p"):
        def cost(build: Build) -> float:
            named = ["env", f"LLVM_PROFILE_FILE={raw_profiles(build.folder)}/{pattern}.profraw"]
            return float(run_afresh(build, ["forks", str(FORKS)], named).text)

        put(table, f"A fork and exec, with `{pattern}`", medians(builds, rounds, cost),
            milliseconds)
        put(table, f"Raw profiles after {FORKS} of them, with `{pattern}`",
            [raw_size(build) for build in builds], kibibytes)


def measure_short_threads(builds: Sequence[Build], small: Sequence[Build], rounds: int,
                          table: Table) -> None:
    put(table, "The first thread's start and end",
        medians(builds, rounds, lambda build: float(run_afresh(build, ["threads", "1"]).text)),
        milliseconds)
    later = ["later-threads", str(SHORT_THREADS)]
    costs = medians([*builds, *small], rounds, lambda build: float(run_afresh(build, later).text))
    in_large, in_small = costs[:len(builds)], costs[len(builds):]
    put(table, "A later thread's start and end", in_large, milliseconds)
    put(table, "The same in a small program", in_small, milliseconds)
    put(table, "The first over the second", [own / base for own, base in zip(in_large, in_small)],
        "{:,.2f}".format)


def requests_found(build: Build) -> int:
    if not raw_size(build):
        return 0
    merge(build, layout.XPGO)
    return profiles.total_count(merged(build), "request")


def measure_kill(builds: Sequence[Build], rounds: int, table: Table) -> None:
    printed = {}

    def serve_and_die(build: Build) -> float:
        remove(raw_profiles(build.folder))
        finished = run(build.run_command(["kill", str(KILLED_THREADS)]), build.folder,
                       killed_by=signal.SIGKILL)
        printed[build] = [int(word) for word in finished.text.split()]
        return finished.cpu_seconds

    row = f"{KILLED_THREADS} threads, then a kill"
    put(table, f"{row}: CPU time", medians(builds, rounds, serve_and_die), milliseconds)
    calls, peaks = zip(*printed.values())
    put(table, f"{row}: peak memory", [peak * 1024 for peak in peaks], kibibytes)
    put(table, f"{row}: calls counted", [requests_found(build) for build in builds],
        lambda found: f"{found:,} of {calls[0]:,}")


def measure_profiles(builds: Sequence[Build], rounds: int, table: Table) -> None:
    put(table, "A short run, from start to exit",
        medians(builds, rounds, lambda build: run_afresh(build, ["work"]).cpu_seconds),
        milliseconds)
    put(table, "Merging its profile",
        medians(builds, rounds, lambda build: merge(build, MERGERS[build.compiler])), milliseconds)
    put(table, "The indexed profile", [merged(build).stat().st_size for build in builds], kibibytes)


def measure_compiling(functions: int, folder: Path, table: Table) -> None:
    compiled = make(instrumented(functions, folder), use_cache=False)
    put(table, "Instrumenting at `-O0`, for each 1,000 functions",
        [one.cpu_seconds * 1000 / functions for one in compiled.values()], milliseconds)


def measure(functions: int, folder: Path, rounds: int, table: Table) -> None:
    print(f"large: building {functions:,} functions", file=sys.stderr)
    table.caption = f"It has {functions:,} functions. {table.caption}"
    measure_compiling(min(functions, COMPILED_FUNCTIONS), folder, table)
    builds, small = instrumented(functions, folder), instrumented(0, folder)
    make(builds)
    make(small)
    put(table, "The binary", [build.executable.stat().st_size for build in builds], kibibytes)
    print("large: timing", file=sys.stderr)
    measure_profiles(builds, rounds, table)
    measure_forks(builds, rounds, table)
    measure_short_threads(builds, small, rounds, table)
    measure_kill(builds, rounds, table)


def measure_i686(folder: Path, rounds: int, table: Table) -> None:
    print("lua: for i686", file=sys.stderr)
    plain, *builds = (dataclasses.replace(build, target=NATIVE_I686) for build in (
        STOCK.plain(LUA, folder / "plain"),
        *(toolchain.instrumented(LUA, folder / toolchain.label) for toolchain in TOOLCHAINS)))
    make([plain, *builds])
    seconds = time_interleaved([plain, *builds], LUA.workloads[0].measured, rounds)
    put(table, "Training Lua on i686, over its plain build",
        [time_ratio(seconds[build], seconds[plain]) for build in builds], "{:.2f}".format)
