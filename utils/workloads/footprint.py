"""Measures a thread-safe SQLite's profile size, memory and short runs, with stock Clang and xpgo.

docs/benchmarks.md describes the method.
"""
import argparse
import dataclasses
import statistics
from collections.abc import Mapping
from pathlib import Path

from .builds import Build, remove
from .layout import WORK
from .measurement import raw_profiles, run_afresh, time_ratio
from .process import in_parallel, run
from .programs import SQLITE
from .report import Table
from .toolchains import STOCK, XPGO

MAIN = Path(__file__).with_name("sqlite_threads.c")
PROGRAM = dataclasses.replace(
    SQLITE, flags=("-I.", "-DSQLITE_THREADSAFE=1", "-DSQLITE_OMIT_LOAD_EXTENSION"),
    libraries=("-lm", "-pthread"), stable_output=lambda stdout: stdout)
THREADS = (1, 64, 640)
RUNS = 1000


def make(build: Build, relink: bool) -> None:
    build.folder.mkdir(parents=True, exist_ok=True)
    objects = {source: build.object(Path(source.name)) for source in (Path("sqlite3.c"), MAIN)}
    for source, product in objects.items():
        if not (relink and product.exists()):
            run(build.compile_command(source, "-o", product), PROGRAM.tree())
    run(build.link_command(*objects.values()))


def disk(build: Build) -> str:
    size = sum(file.stat().st_size for file in raw_profiles(build.folder).iterdir())
    return f"{size // 1024:,} KiB"


def measure_threads(builds: Mapping[str, Build], table: Table) -> None:
    for threads in THREADS:
        for title, build in builds.items():
            peak = int(run_afresh(build, [str(threads)]).text)
            label = "1 thread" if threads == 1 else f"{threads} threads"
            table.put(f"Profile, {label}", title, disk(build))
            table.put(f"Peak memory, {label}", title, f"{peak:,} KiB")


def measure_runs(builds: Mapping[str, Build], table: Table) -> None:
    """The builds take turns, and each adds to its one profile."""
    cpu: dict[str, list[float]] = {title: [] for title in builds}
    peak = {}
    for build in builds.values():
        remove(raw_profiles(build.folder))
    for _ in range(RUNS):
        for title, build in builds.items():
            finished = build.run(["1"])
            cpu[title].append(finished.cpu_seconds)
            peak[title] = int(finished.text)
    for title, build in builds.items():
        table.put(f"Profile after {RUNS:,} runs", title, disk(build))
        table.put("Peak memory of the last run", title, f"{peak[title]:,} KiB")
        table.put("CPU time of a run", title, f"{statistics.median(cpu[title]) * 1000:.2f} ms "
                                              f"({time_ratio(cpu[title], cpu[STOCK.title]):.2f})")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--relink", action="store_true",
                        help="keep the last run's objects, when only the runtime has changed")
    relink = parser.parse_args().relink
    builds = {toolchain.title: toolchain.instrumented(PROGRAM, WORK / "footprint" / toolchain.name)
              for toolchain in (STOCK, XPGO)}
    PROGRAM.tree()
    in_parallel(lambda build: make(build, relink), builds.values())
    table = Table("Footprint", "Times are medians, with the ratio to stock Clang's in brackets.")
    measure_threads(builds, table)
    measure_runs(builds, table)
    print(table.markdown())
    return 0
