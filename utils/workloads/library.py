"""Measures what training costs in a shared library, against an executable."""
import sys
from dataclasses import dataclass
from pathlib import Path

from .builds import Build, make
from .measurement import count_instructions, raw_profiles, time_interleaved, time_ratio
from .process import Finished, in_parallel, run
from .report import Summary
from .toolchains import XPGO


@dataclass(frozen=True)
class LibraryBuild(Build):
    """All of the program, main too, is in a library that an empty executable loads."""

    def link(self, *objects: Path) -> Finished:
        library = self.executable.with_suffix(".so")
        linked = run([*self.link_command(*objects), "-shared"])
        self.executable.rename(library)
        run([self.compiler, library, "-o", self.executable])
        return linked


def as_library(build: Build, instrumented: bool) -> LibraryBuild:
    folder = build.folder.with_name(f"{build.folder.name}-library")
    flags = XPGO.generate_flags(raw_profiles(folder)) if instrumented else ()
    return LibraryBuild(build.program, build.target, folder, build.compiler, ("-fPIC", *flags),
                        flags, cached=build.cached)


def measure(plain: Build, instrumented: Build, rounds: int, instructions: bool,
            table: Summary) -> None:
    print(f"{plain.program.name}: as a shared library", file=sys.stderr)
    pairs = {"Plain Clang": (as_library(plain, instrumented=False), plain),
             XPGO.title: (as_library(instrumented, instrumented=True), instrumented)}
    make([library for library, _ in pairs.values()])
    workload = plain.program.workloads[0]
    builds = [build for pair in pairs.values() for build in pair]
    seconds = time_interleaved(builds, workload.measured, rounds)
    for title, (library, executable) in pairs.items():
        table.put_ratio(f"{title}, CPU time", workload,
                        time_ratio(seconds[library], seconds[executable]))
        if instructions:
            counts = in_parallel(lambda build: count_instructions(build, workload.measured),
                                 (library, executable))
            table.put_ratio(f"{title}, instructions", workload, counts[0] / counts[1], 3)
