"""Takes real programs round the PGO cycle: instrument, train, and rebuild with the profile.

A case passes when the instrumented and the optimised program give the plain build's output,
every executed function has its profile applied, and nothing warns.
"""
import argparse
import re
import textwrap
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import profiles
from .builds import Build, make, remove
from .layout import CLANG, DRIVER, PLUGIN, PROFDATA, WORK, XPGO
from .process import Command, Failure, require, run
from .programs import PORTABLE, Program
from .targets import MAIN_CROSS_TARGETS, TARGETS, Target

REMARKS = "-Rpass=xpgo-use"

Narrator = Callable[[str, Sequence[Command]], None]


@dataclass(frozen=True)
class Case:
    program: Program
    target: Target
    driver: bool = True

    def __str__(self) -> str:
        return f"{self.program.name} on {self.target.name}{'' if self.driver else ', no driver'}"

    @property
    def tools(self) -> dict[str, str]:
        return (dict.fromkeys([CLANG, PROFDATA], "utils/setup") | self.target.tools
                | dict.fromkeys([DRIVER if self.driver else XPGO, PLUGIN], "utils/build"))


@dataclass(frozen=True)
class Outcome:
    plain: Build
    optimized: Build
    executed: list[profiles.Record]


def plan_builds(case: Case, folder: Path, raw: Path, merged: Path) -> tuple[Build, Build]:
    """The instrumented build and the optimised one."""
    generate = f"-fprofile-generate={raw}"
    instrumented = (case.program, case.target, folder / "instrumented")
    optimized = (case.program, case.target, folder / "optimized")
    if case.driver:
        use = f"-fprofile-use={raw}"
        return (Build(*instrumented, DRIVER, (generate,), (generate,)),
                Build(*optimized, DRIVER, (use, REMARKS), (use,)))
    load = ("-Xclang", "-load", "-Xclang", PLUGIN)
    triple = case.target.triple or run([CLANG, "-dumpmachine"]).text
    runtime = run([XPGO, "runtime", f"--target={triple}"]).text
    return (Build(*instrumented, CLANG, (*load, generate), (runtime,)),
            Build(*optimized, CLANG, (*load, f"-fprofile-use={merged}", REMARKS)))


def make_without_warnings(build: Build) -> str:
    diagnostics = make([build])[build].diagnostics
    warnings = [line for line in diagnostics.splitlines() if "warning:" in line]
    if warnings:
        raise Failure("\n".join([f"the {build.folder.name} build warned:", *warnings[:10]]))
    return diagnostics


def check_applied(executed: Sequence[profiles.Record], remarks: str) -> None:
    if not executed:
        raise Failure("every counter in the profile is zero")
    applied = set(re.findall(r"profile applied to '([^']*)'", remarks))
    lost = sorted({record.name for record in executed} - applied)
    if lost:
        raise Failure(f"no profile was applied to {len(lost)} of {len(executed)} executed "
                      f"functions, such as {', '.join(lost[:10])}")


def go_round(case: Case, work: Path, narrate: Narrator = lambda step, commands: None) -> Outcome:
    def build_commands(build: Build) -> list[Command]:
        sources = filter(None, (*case.program.patterns, case.program.driver))
        return [build.compile_command(*sources), build.link_command(Path("*.o"))]

    home = work / f"{case.program.name}-{case.target.name}"
    folder = home if case.driver else home / "no-driver"
    raw, merged = folder / "profiles", folder / "merged.profdata"
    inputs = [workload.training for workload in case.program.workloads]
    plain = Build(case.program, case.target, home / "plain", CLANG, cached=True)
    instrumented, optimized = plan_builds(case, folder, raw, merged)

    narrate("Build without a profile, for comparison", build_commands(plain))
    make([plain])
    expected = [plain.run(arguments) for arguments in inputs]

    def check_runs(build: Build) -> None:
        for arguments, output in zip(inputs, expected):
            build.check_output(build.run(arguments), output)

    narrate("Instrument", build_commands(instrumented))
    make_without_warnings(instrumented)

    narrate("Train", [instrumented.run_command(arguments) for arguments in inputs])
    remove(raw)  # The runtime adds to the profiles that it finds.
    check_runs(instrumented)
    profiles.merge(raw, merged)
    executed = [record for record in profiles.read(merged) if any(record.counters)]

    narrate("Rebuild with the profile", build_commands(optimized))
    check_applied(executed, make_without_warnings(optimized))
    check_runs(optimized)
    return Outcome(plain, optimized, executed)


def all_cases() -> list[Case]:
    lua = PORTABLE["lua"]
    return ([Case(lua, target) for target in TARGETS.values()]
            + [Case(lua, TARGETS[name], driver=False) for name in MAIN_CROSS_TARGETS]
            + [Case(program, TARGETS[name]) for program in PORTABLE.values() if program != lua
               for name in ("host", *MAIN_CROSS_TARGETS)])


def parse_arguments() -> tuple[list[Case], Path]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", nargs="+", action="extend", choices=PORTABLE,
                        help="default: lua")
    parser.add_argument("--target", nargs="+", action="extend", choices=TARGETS, metavar="TARGET",
                        help=f"{', '.join(TARGETS)} (default: host)")
    parser.add_argument("--no-driver", action="store_true",
                        help=f"load the plugin into {CLANG} and link the runtime by hand")
    parser.add_argument("--all", action="store_true",
                        help="every program on the host, s390x, ppc64 and mips64; Lua on every "
                             "target; and Lua with no driver on those three")
    parser.add_argument("--work", type=Path, default=WORK / "cycle", metavar="DIR",
                        help="where to build (default: build/workloads/cycle)")
    options = parser.parse_args()
    if options.all and (options.program or options.target or options.no_driver):
        parser.error("--all chooses the cases itself; drop --program, --target and --no-driver")
    chosen = [Case(PORTABLE[program], TARGETS[target], not options.no_driver)
              for program in options.program or ["lua"] for target in options.target or ["host"]]
    return all_cases() if options.all else chosen, options.work.resolve()


def main() -> int:
    cases, work = parse_arguments()
    require({tool: fix for case in cases for tool, fix in case.tools.items()})
    failed = 0
    for case in cases:
        start = time.monotonic()
        try:
            outcome = go_round(case, work)
            print(f"ok    {case}: same output, profile applied to all {len(outcome.executed)} "
                  f"executed functions ({time.monotonic() - start:.0f} s)", flush=True)
        except Failure as failure:
            failed += 1
            print(f"FAIL  {case}\n{textwrap.indent(str(failure), ' ' * 6)}", flush=True)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0
