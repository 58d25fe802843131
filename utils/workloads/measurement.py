"""Measures builds of one program against each other."""
import os
import re
import statistics
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .builds import Build, remove
from .inputs import Argument
from .layout import LLVM_TOOLS
from .process import Command, Failure, Finished, in_parallel, run

SIZE = str(LLVM_TOOLS / "llvm-size")


def raw_profiles(folder: Path) -> Path:
    """Where the instrumented build in `folder` has to write, for each run to start afresh."""
    return folder / "profiles"


def run_afresh(build: Build, arguments: Sequence[Argument], under: Command = ()) -> Finished:
    remove(raw_profiles(build.folder))
    return build.run(arguments, under)


def run_together(builds: Sequence[Build], arguments: Sequence[Argument]) -> list[Finished]:
    """On one core, so that they alternate every few milliseconds and meet the same noise."""
    pinned = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    with ThreadPoolExecutor(len(builds)) as pool:
        return list(pool.map(lambda build: run_afresh(build, arguments, pinned), builds))


def time_interleaved(builds: Sequence[Build], arguments: Sequence[Argument], rounds: int,
                     threads: int = 1, relinks: bool = False) -> dict[Build, list[float]]:
    """Each build's CPU time in each round. The first build's output is the right one.

    With `relinks`, each round has a link order of its own. The last is that of the sources.
    """
    expected = run_afresh(builds[0], arguments)  # Also brings the input into memory.
    seconds: dict[Build, list[float]] = {build: [] for build in builds}
    for number in range(rounds):
        if relinks:
            in_parallel(partial(Build.relink, order=rounds - 1 - number), builds)
        first = number % len(builds)
        order = [*builds[first:], *builds[:first]]
        # Threads contend only if they have the cores to themselves.
        runs = (run_together(order, arguments) if threads == 1
                else [run_afresh(build, arguments) for build in order])
        for build, finished in zip(order, runs):
            build.check_output(finished, expected)
            seconds[build].append(finished.cpu_seconds)
    return seconds


def time_ratio(seconds: Sequence[float], baseline: Sequence[float]) -> float:
    """Compares within each round, since the machine's speed drifts between rounds."""
    return statistics.median(own / base for own, base in zip(seconds, baseline))


def count_instructions(build: Build, arguments: Sequence[Argument]) -> int:
    counts = build.folder / "cachegrind.out"
    run_afresh(build, arguments, ["valgrind", "--quiet", "--tool=cachegrind", "--cache-sim=no",
                                  f"--cachegrind-out-file={counts.name}"])
    summary = re.search(rb"^summary: (\d+)", counts.read_bytes(), re.MULTILINE)
    if not summary:
        raise Failure(f"{counts} has no instruction count")
    return int(summary[1])


def peak_memory(build: Build, arguments: Sequence[Argument]) -> int:
    """In KiB. Through `time`, since a child's own figure starts from its parent's."""
    figure = build.folder / "memory.txt"
    run_afresh(build, arguments, ["time", "--format=%M", f"--output={figure}"])
    return int(figure.read_text())


def code_size(build: Build) -> int:
    sections = run([SIZE, "-A", build.executable]).text
    return sum(map(int, re.findall(r"^\.text\S* +(\d+)", sections, re.MULTILINE)))
