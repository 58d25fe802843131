"""Measures how much of PGO's gain a profile keeps when it was trained on something else."""
import dataclasses
import random
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from . import profiles
from .builds import Build, make, remove
from .layout import CLANG, DRIVER, LLVM_TOOLS, PROFDATA
from .measurement import count_instructions, raw_profiles
from .process import in_parallel, run
from .programs import LUA, SQLITE, Program
from .report import Report
from .targets import HOST, TARGETS, Target
from .toolchains import STOCK, XPGO

PROGRAMS = (LUA, SQLITE)
CROSS_TARGETS = [TARGETS[name] for name in ("s390x", "ppc64", "mips64")]
FRESH, MOVED = "The very build", "Another folder"


def progress(program: Program, step: str) -> None:
    print(f"{program.name}: {step}", file=sys.stderr)


def trainer(program: Program, target: Target, folder: Path, *flags: str) -> Build:
    generate = XPGO.generate_flags(raw_profiles(folder))
    return Build(program, target, folder, DRIVER, (*generate, *flags), generate)


def train(build: Build) -> Path:
    make([build])
    remove(raw_profiles(build.folder))
    build.run(build.program.workloads[0].training)
    profile = build.folder / "merged.profdata"
    profiles.merge(raw_profiles(build.folder), profile)
    return profile


def rewrite(profile: Path, name: str, pattern: str, replacement: str | None = None) -> Path:
    """A copy in which `pattern` is replaced, by default with a random count."""
    dice = random.Random(1)
    text = run([PROFDATA, "merge", "--text", profile, "-o", "-"]).text
    copy = profile.with_name(f"{name}.proftext")
    copy.write_text(re.sub(pattern, replacement or (lambda counts: re.sub(
        r"\d+", lambda _: str(dice.randrange(10 ** dice.randrange(9))), counts[0])), text) + "\n")
    run([PROFDATA, "merge", copy, "-o", copy.with_suffix(".profdata")])
    return copy.with_suffix(".profdata")


def weight_applied(program: Program, target: Target, profile: Path) -> float:
    remarks = "".join(step.stderr for step in in_parallel(
        lambda source: run([DRIVER, *target.flags, "-O2", *program.flags, "-Rpass=xpgo-use",
                            f"-fprofile-use={profile}", "-emit-llvm", "-c", source,
                            "-o", "/dev/null"], program.tree()), program.sources()))
    applied = dict(re.findall(r"(?:applied to|profile of) '([^']*)'[^(\n]*\(weight (\d+)", remarks))
    total = sum(sum(record.counters) for record in profiles.read(profile))
    return sum(map(int, applied.values())) / total


def machine_code(build: Build) -> bytes:
    return run([LLVM_TOOLS / "llvm-objcopy", "-O", "binary", "-j", ".text",
                build.executable, "-"]).stdout


def use_all(program: Program, folder: Path, compiler: str,
            given: Mapping[str, Path]) -> dict[str, Build]:
    return {title: Build(program, HOST, folder / f"{Path(compiler).name}-{index}", compiler,
                         (f"-fprofile-use={profile}", "-w"))
            for index, (title, profile) in enumerate(given.items())}


def measure(program: Program, work: Path, report: Report) -> None:
    folder = work / program.name / "stale"
    trainers = {
        FRESH: trainer(program, HOST, folder / "fresh"),
        "Debian 12's release": trainer(dataclasses.replace(program, suite="bookworm"), HOST,
                                       folder / "older"),
        "-Os": trainer(program, HOST, folder / "small", "-Os"),
        **{target.name: trainer(program, target, folder / target.name) for target in CROSS_TARGETS},
    }
    progress(program, "training on other builds")
    trained = dict(zip(trainers, in_parallel(train, trainers.values())))
    # A folder shows in a profile only as the path in the names of local functions.
    trained[MOVED] = rewrite(trained[FRESH], "moved", r"(?m)^(?=[^#\n]+;)", "/another/folder/")
    other = SQLITE if program == LUA else LUA
    harmful = {
        "Unrelated": train(trainer(other, HOST, folder / "other", "-O0")),
        "Random counts": rewrite(trained[FRESH], "random", r"Counter Values:\n[\d\n]+"),
    }

    progress(program, "building with each profile")
    plain = STOCK.plain(program, work / program.name / "plain")
    built = {XPGO.title: use_all(program, folder, DRIVER, trained | harmful),
             STOCK.title: use_all(program, folder, CLANG, trained)}
    builds = [plain, *(build for rows in built.values() for build in rows.values())]
    make(builds)
    measured = program.workloads[0].measured
    expected = plain.run(measured)
    for build in builds[1:]:
        build.check_output(build.run(measured), expected)
    progress(program, "counting instructions")
    counts = dict(zip(builds, in_parallel(lambda one: count_instructions(one, measured), builds)))

    for title, rows in built.items():
        gain = counts[plain] - counts[rows[FRESH]]
        for source, build in rows.items():
            cell = f"{(counts[plain] - counts[build]) / gain:.1%}"
            if source in harmful:
                report.harm.put(source, program.name, f"{counts[build] / counts[plain]:.3f}")
                continue
            if source == FRESH:
                cell = f"({gain / counts[plain]:.1%} fewer)"
            elif source == MOVED and machine_code(build) == machine_code(rows[FRESH]):
                cell = "the same code"
            report.gain_kept.put(source, f"{program.name}, {title}", cell)

    progress(program, "applying the host's profile to other targets")
    shares = in_parallel(lambda target: weight_applied(program, target, trained[FRESH]),
                         CROSS_TARGETS)
    for target, share in zip(CROSS_TARGETS, shares):
        report.weight_applied.put(target.name, program.name, f"{share:.1%}")
