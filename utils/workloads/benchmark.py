"""Compares xpgo with plain -O2, stock Clang and GCC on real programs, as Markdown tables.

XPGO_BIN names the bin folder of the xpgo to measure (default: build/bin).
docs/benchmarks.md describes the method.
"""
import argparse
import dataclasses
import fcntl
import os
import platform
import statistics
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import cross, large, library, profiles, scaling, staleness
from .builds import Build, make
from .layout import CLANG, PROFDATA, WORK
from .measurement import (SIZE, code_size, count_instructions, peak_memory, time_interleaved,
                          time_ratio)
from .process import in_parallel, require, run
from .programs import PORTABLE, PROGRAMS, Program, Workload
from .report import Report, Summary, Table
from .sampling import SamplingBenchmark
from .targets import HOST, MAIN_CROSS_TARGETS, NATIVE_I686, TARGETS, Target
from .toolchains import ATOMIC, GCC, STOCK, TOOLCHAINS, XPGO, Toolchain
from .whole_program import BOLT, STOCK_AT_BEST, XPGO_OPTIMIZE

COMPARISONS = {"training", "optimized", "whole-program", "compile", "exchange", "library"}
SECTIONS = (*sorted(COMPARISONS), "cross", "sampled", "stale", "scaling", "large")
PLAIN = "Plain Clang"
GROUPS = {"tuning": [name for name, program in PROGRAMS.items() if not program.held_out],
          "held-out": [name for name, program in PROGRAMS.items() if program.held_out]}

Rows = Mapping[str, Build]


@dataclass(frozen=True)
class Options:
    programs: list[Program]
    toolchains: list[Toolchain]
    sections: set[str]
    targets: list[Target]
    repeats: int
    instructions: bool
    functions: int
    work: Path


def put_comparison(table: Table, column: str, rows: Rows, plain: str,
                   ratio: Callable[[Build, Build], str]) -> None:
    """Fills a column: the plain build's own figure, then each row's ratio to it."""
    for title, build in rows.items():
        table.put(title, column, plain if title == PLAIN else ratio(build, rows[PLAIN]))


class ProgramBenchmark:
    """Builds one program in every way that the options need, and adds it to the report."""

    def __init__(self, program: Program, options: Options, report: Report) -> None:
        self.program, self.options, self.report = program, options, report
        self.folder = options.work / program.name
        self.compile_seconds: dict[Build, float] = {}
        self.instructions: dict[tuple[Build, Workload], int] = {}
        self.one_thread_cost: dict[str, float] = {}
        self.plain = {PLAIN: STOCK.plain(program, self.folder / "plain")}
        self.instrumented = {
            toolchain.title: toolchain.instrumented(program, self.folder / toolchain.label)
            for toolchain in options.toolchains}

    def run(self) -> None:
        sections = self.options.sections
        self.make(self.plain | self.instrumented)
        if "compile" in sections:
            self.report_compile_time(self.report.compile_instrumented, self.program.workloads[0],
                                     self.plain | self.instrumented)
        for workload in self.program.workloads:
            if "training" in sections:
                self.report_training(workload)
            if sections & {"optimized", "whole-program", "compile", "exchange"}:
                self.use_profiles(workload)
        if "library" in sections:
            library.measure(self.plain[PLAIN], self.instrumented[XPGO.title],
                            self.options.repeats, self.options.instructions, self.report.library)

    def use_profiles(self, workload: Workload) -> None:
        sections = self.options.sections
        trained = {toolchain: toolchain.train(self.instrumented[toolchain.title], workload)
                   for toolchain in self.options.toolchains}
        optimized = {toolchain.title: self.optimize(toolchain, toolchain.label, workload, profile)
                     for toolchain, profile in trained.items()}
        self.make(optimized)
        rows = self.plain | optimized
        if "compile" in sections:
            self.report_compile_time(self.report.compile_optimized, workload, rows)
        if "whole-program" in sections:
            rows |= self.optimize_whole_program(workload)
        if sections & {"optimized", "whole-program"}:
            self.report_optimized(workload, rows)
        if "exchange" in sections:
            self.report_exchange(workload, trained, optimized[STOCK.title])

    def optimize(self, toolchain: Toolchain, name: str, workload: Workload, profile: Path) -> Build:
        return toolchain.optimized(self.program, self.folder / f"{name}-{workload.name}", profile)

    def optimize_whole_program(self, workload: Workload) -> Rows:
        print(f"{workload.name}: optimising the whole program", file=sys.stderr)
        return {way.title: way.build(
                    self.instrumented[way.toolchain.title],
                    self.folder / f"{way.toolchain.label}-{way.name}-{workload.name}", workload)
                for way in (STOCK_AT_BEST, XPGO_OPTIMIZE)
                if way.toolchain in self.options.toolchains}

    def make(self, rows: Rows) -> None:
        print(f"{self.program.name}: building {'; '.join(rows)}", file=sys.stderr)
        # Compile times compare only within one run.
        made = make(list(rows.values()), use_cache="compile" not in self.options.sections)
        for build, compilation in made.items():
            self.compile_seconds[build] = compilation.cpu_seconds
            sys.stderr.write(compilation.diagnostics)

    def count(self, workload: Workload, builds: Sequence[Build]) -> dict[Build, int]:
        print(f"{workload.name}: counting instructions", file=sys.stderr)
        new = [(build, workload) for build in builds if (build, workload) not in self.instructions]
        self.instructions.update(zip(new, in_parallel(
            lambda key: count_instructions(key[0], workload.measured), new)))
        return {build: self.instructions[build, workload] for build in builds}

    def summarize(self, row: str, workload: Workload, rows: Rows,
                  ratio: Callable[[Build, Build], float], digits: int = 2,
                  peer: str = STOCK.title, own: str = XPGO.title) -> None:
        if own in rows and peer in rows:
            self.report.summary.put_ratio(row, workload, ratio(rows[own], rows[peer]), digits)

    def report_speed(self, table: Table, workload: Workload, rows: Rows) -> dict[str, float]:
        """Returns each row's CPU time over the plain build's."""
        builds, plain = list(rows.values()), rows[PLAIN]
        print(f"{workload.name}: timing", file=sys.stderr)
        seconds = time_interleaved(builds, workload.measured, self.options.repeats,
                                   workload.threads, relinks=True)
        counts = self.count(workload, builds) if self.options.instructions else {}

        def in_time(build: Build, base: Build) -> float:
            return time_ratio(seconds[build], seconds[base])

        def in_instructions(build: Build, base: Build) -> float:
            return counts[build] / counts[base]

        def cell(build: Build, base: Build) -> str:
            time = f"{in_time(build, base):.2f}"
            return f"{time} ({in_instructions(build, base):.3f})" if counts else time

        own = f"{statistics.median(seconds[plain]):.2f} s"
        put_comparison(table, workload.name, rows,
                       f"{own} ({counts[plain] / 1e9:.2f} G)" if counts else own, cell)
        self.summarize(f"{table.title}, CPU time", workload, rows, in_time, digits=3)
        self.summarize("The same, over its atomic mode", workload, rows, in_time, peer=ATOMIC.title)
        if counts:
            self.summarize(f"{table.title}, instructions", workload, rows, in_instructions, 3)
        return {title: in_time(build, plain) for title, build in rows.items()}

    def report_optimized(self, workload: Workload, rows: Rows) -> None:
        print(f"{workload.name}: timing", file=sys.stderr)
        builds = list(rows.values())
        seconds = time_interleaved(builds, workload.measured, self.options.repeats,
                                   workload.threads)
        figures: dict[Summary, Mapping[Build, Sequence[float]]] = {
            self.report.optimized: seconds,
            self.report.size: {build: [code_size(build)] for build in builds},
            self.report.memory: {build: [peak_memory(build, workload.measured)]
                                 for build in builds}}
        if self.options.instructions:
            figures[self.report.instructions] = {
                build: [count] for build, count in self.count(workload, builds).items()}
        for table, samples in figures.items():
            def ratio(build: Build, base: Build) -> float:
                return time_ratio(samples[build], samples[base])

            for title in list(rows)[1:]:
                table.put_ratio(title, workload, ratio(rows[title], rows[PLAIN]), digits=3)
            self.summarize(f"{table.title}: the same flags", workload, rows, ratio, 3)
            for peer in (STOCK.title, STOCK_AT_BEST.title):
                self.summarize(f"{table.title}: {XPGO_OPTIMIZE.title} over {peer}", workload, rows,
                               ratio, 3, peer, XPGO_OPTIMIZE.title)

    def report_training(self, workload: Workload) -> None:
        cost = self.report_speed(self.report.training, workload, self.plain | self.instrumented)
        if workload.threads == 1:
            self.one_thread_cost = cost
        elif self.one_thread_cost:
            for title in self.instrumented:
                self.report.threads.put(title, workload.name,
                                        f"{cost[title] / self.one_thread_cost[title]:.2f}")

    def report_compile_time(self, table: Table, workload: Workload, rows: Rows) -> None:
        seconds = self.compile_seconds
        put_comparison(table, workload.name, rows, f"{seconds[rows[PLAIN]]:.1f} s",
                       lambda build, base: f"{seconds[build] / seconds[base]:.2f}")
        self.summarize(table.title, workload, rows,
                       lambda build, base: seconds[build] / seconds[base])

    def report_exchange(self, workload: Workload, trained: Mapping[Toolchain, Path],
                        stock: Build) -> None:
        records = profiles.read(trained[STOCK])
        names = {record.name for record in records}
        differing = profiles.differing_functions(records, profiles.read(trained[XPGO]))
        for name in sorted(differing):
            print(f"{workload.name}: {name} lacks stock's name or hash", file=sys.stderr)
        self.report.exchange.put("Functions with stock's name and hash", workload.name,
                                 f"{len(names - differing)} of {len(names | differing)}")
        rows = {f"{trainer.title}'s profile, used by {user.title}": dataclasses.replace(
                    self.optimize(user, f"{trainer.name}-to-{user.name}", workload,
                                  trained[trainer]), cached=False)
                for trainer, user in ((STOCK, XPGO), (XPGO, STOCK))}
        self.make(rows)
        expected = self.plain[PLAIN].run(workload.measured)
        counts = self.count(workload, [stock, *rows.values()])
        for title, build in rows.items():
            build.check_output(build.run(workload.measured), expected)
            self.report.exchange.put(title, workload.name, f"{counts[build] / counts[stock]:.3f}")


def parse_arguments() -> Options:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, choices in (("--program", [*PROGRAMS, *GROUPS]), ("--toolchain", list(TOOLCHAINS)),
                          ("--section", list(SECTIONS))):
        parser.add_argument(flag, nargs="+", action="extend", choices=choices, help="default: all")
    parser.add_argument("--target", nargs="+", action="extend", metavar="TARGET",
                        choices=[name for name, target in TARGETS.items() if target.triple],
                        help=f"for the cross section (default: {' '.join(MAIN_CROSS_TARGETS)})")
    parser.add_argument("--repeats", type=int, default=7, metavar="N",
                        help="timed runs of each build (default: %(default)s)")
    parser.add_argument("--instructions", action="store_true",
                        help="give instruction counts beside CPU times, which is slow")
    parser.add_argument("--functions", type=int, default=150_000, metavar="N",
                        help="the size of the large section's program (default: %(default)s)")
    parser.add_argument("--work", type=Path, default=WORK / "benchmark", metavar="DIR",
                        help="where to build (default: build/workloads/benchmark)")
    given = parser.parse_args()
    for option in ("repeats", "functions"):
        if getattr(given, option) < 1:
            parser.error(f"--{option} must be at least 1")
    names = {name for word in given.program or PROGRAMS for name in GROUPS.get(word, [word])}
    programs = [program for name, program in PROGRAMS.items() if name in names]
    chosen = [TOOLCHAINS[name] for name in TOOLCHAINS if name in (given.toolchain or TOOLCHAINS)]
    sections = set(given.section or SECTIONS)
    for section, needed in (("exchange", [STOCK, XPGO]), ("library", [XPGO]),
                            ("large", [STOCK, XPGO])):
        if not set(needed) <= set(chosen):
            if section in (given.section or ()):
                parser.error(f"the {section} section needs --toolchain "
                             f"{' '.join(toolchain.name for toolchain in needed)}")
            sections.discard(section)
    for section, able in (("cross", list(PORTABLE.values())), ("stale", list(staleness.PROGRAMS))):
        if section in (given.section or ()) and not set(able) & set(programs):
            parser.error(f"the {section} section needs one of --program "
                         f"{' '.join(program.name for program in able)}")
    targets = [TARGETS[name] for name in given.target or MAIN_CROSS_TARGETS if "cross" in sections]
    return Options(programs, chosen, sections, targets, given.repeats, given.instructions,
                   given.functions, given.work.resolve())


def describe_run(options: Options) -> str:
    compilers = [CLANG, GCC.compiler] if GCC in options.toolchains else [CLANG]
    versions = [run([compiler, "--version"]).text.splitlines()[0] for compiler in compilers]
    return (f"{platform.machine()}, {len(os.sched_getaffinity(0))} cores; {'; '.join(versions)}. "
            f"Timed rounds: {options.repeats}.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Runs that share a work folder take turns at each part of it."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"{folder.name}: waiting for another run", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def main() -> int:
    options = parse_arguments()
    counting = options.instructions or options.sections & {"exchange", "stale"}
    i686 = "large" in options.sections and platform.machine() == "x86_64"
    require({toolchain.compiler: "utils/build" if toolchain == XPGO else "utils/setup benchmark"
             for toolchain in options.toolchains}
            | dict.fromkeys([CLANG, PROFDATA, SIZE, "time", *(["valgrind"] if counting else []),
                             *([BOLT, "make"] if "whole-program" in options.sections else [])],
                            "utils/setup benchmark")
            | (NATIVE_I686.tools if i686 else {})
            | {tool: fix for target in options.targets for tool, fix in target.tools.items()})
    report = Report(options.instructions)
    try:
        for program in options.programs:
            with locked(options.work / program.name):
                if options.sections & COMPARISONS:
                    ProgramBenchmark(program, options, report).run()
                if "sampled" in options.sections:
                    SamplingBenchmark(program, HOST, options.work, options.repeats,
                                      report.sampled).run()
                if "stale" in options.sections and program in staleness.PROGRAMS:
                    staleness.measure(program, options.work, report)
        for target in options.targets:
            for program in options.programs:
                if program.name in PORTABLE:
                    with locked(options.work / program.name):
                        cross.measure(program, target, options.work, options.repeats, report.cross)
                        if "sampled" in options.sections:
                            SamplingBenchmark(program, target, options.work, options.repeats,
                                              report.sampled).run()
        if "scaling" in options.sections:
            with locked(options.work / "scaling"):
                scaling.measure(options.work, report)
        if "large" in options.sections:
            folder = options.work / "large"
            with locked(folder):
                large.measure(options.functions, folder, options.repeats, report.large)
                if i686:
                    large.measure_i686(folder / "lua-i686", options.repeats, report.large)
    finally:  # A late failure should not cost the figures before it.
        print(f"{describe_run(options)}\n\n{report.markdown()}")
    return 0
