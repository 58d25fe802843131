"""Measures builds that sample their next profile, and the programs built from those."""
import sys
from dataclasses import replace
from pathlib import Path

from .builds import Build, make, remove
from .library import LibraryBuild
from .measurement import code_size, raw_profiles, time_interleaved, time_ratio
from .programs import PORTABLE, Program
from .report import Summary
from .targets import HOST, Target
from .toolchains import STOCK, XPGO, Toolchain

SAMPLED = "-fplugin-arg-xpgo-counters=sampled"
STOCK_SAMPLED = Toolchain("stock-sampled", "Stock Clang, sampled", STOCK.compiler,
                          ("-mllvm", "-sampled-instrumentation"))
THIN_LTO = ("-flto=thin", "-fuse-ld=lld", "-O2")
GENERATIONS = 3
SECONDS_SAMPLED = 5


class SamplingBenchmark:
    def __init__(self, program: Program, target: Target, work: Path, rounds: int,
                 table: Summary) -> None:
        self.program, self.target, self.rounds, self.table = program, target, rounds, table
        self.workload = program.workloads[0]
        self.folder = work / program.name / ("" if target == HOST else target.name)

    def build(self, name: str, profile: Path | None, *flags: str, samples: bool = False,
              kind: type[Build] = Build) -> Build:
        folder = self.folder / f"{XPGO.label}-{name}"
        all_flags = (*flags, *(XPGO.use_flags(profile) if profile else ()),
                     *((SAMPLED, *XPGO.generate_flags(raw_profiles(folder))) if samples else ()))
        return kind(self.program, self.target, folder, XPGO.compiler, all_flags, all_flags,
                    profile, cached=True)

    def train(self, build: Build) -> Path:
        make([build])
        return XPGO.train(build, self.workload)

    def sample(self, build: Build) -> Path:
        make([build])
        raw, profile = raw_profiles(build.folder), build.folder / "samples.profdata"
        if not profile.exists():
            remove(raw)
            seconds = 0.0
            while seconds < SECONDS_SAMPLED:
                seconds += build.run(self.workload.training).cpu_seconds
            XPGO.keep_profile(raw, profile)
        return profile

    def put(self, row: str, ratio: float) -> None:
        prefix = "" if self.target == HOST else f"{self.target.name}: "
        self.table.put_ratio(prefix + row, self.workload, ratio, digits=3)

    def run(self) -> None:
        print(f"{self.program.name}: sampling on {self.target.name}", file=sys.stderr)
        plain = replace(STOCK.plain(self.program, self.folder / "plain"), target=self.target)
        exact = self.train(replace(XPGO.instrumented(self.program, self.folder / XPGO.label),
                                   target=self.target))
        usual, sampling = self.build("usual", exact), self.build("sampling", exact, samples=True)
        pairs = {"Sampling, over the same build without counters": (sampling, usual),
                 "Sampling, over plain": (sampling, plain)}
        compiled = make([usual, sampling], use_cache=False)
        if self.target == HOST:
            pairs |= self.host_pairs(plain, exact, usual)
        builds = list(dict.fromkeys([plain, *(build for pair in pairs.values() for build in pair)]))
        make(builds)

        arguments = self.workload.measured if self.target == HOST else self.workload.emulated
        seconds = time_interleaved(builds, arguments, self.rounds)
        for row, (own, base) in pairs.items():
            self.put(row, time_ratio(seconds[own], seconds[base]))
        self.put("Code size, over the same build without counters",
                 code_size(sampling) / code_size(usual))
        self.put("Compile time, over the same build without counters",
                 compiled[sampling].cpu_seconds / compiled[usual].cpu_seconds)

    def host_pairs(self, plain: Build, exact: Path, usual: Build) -> dict[str, tuple[Build, Build]]:
        first = self.build("generation-1", None, samples=True)
        profiles = [self.sample(first)]
        for number in range(2, GENERATIONS + 1):
            profiles.append(
                self.sample(self.build(f"generation-{number}", profiles[-1], samples=True)))
        pairs = {
            "Sampling with ThinLTO, over the same build without counters": (
                self.build("sampling-lto", exact, *THIN_LTO, samples=True),
                self.build("usual-lto", exact, *THIN_LTO)),
            "Sampling with no profile, over plain": (first, plain),
            "Stock Clang's sampled mode, over plain": (
                STOCK_SAMPLED.instrumented(self.program, self.folder / STOCK_SAMPLED.label), plain),
            "Built from samples, over built from exact counts": (
                self.build("from-first", profiles[0]), usual),
            "The same after three generations": (self.build("from-last", profiles[-1]), usual)}
        if self.program.name in PORTABLE:
            pairs["Sampling in a shared library, over the same without counters"] = (
                self.build("sampling-library", exact, "-fPIC", samples=True, kind=LibraryBuild),
                self.build("usual-library", exact, "-fPIC", kind=LibraryBuild))
        return pairs
