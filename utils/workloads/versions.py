"""test/each-clang's steps on Lua, for the xpgo that XPGO_BIN names.

  train VERSION          Go round the cycle, and compare names and hashes with stock Clang's.
  use VERSION OTHER...   Read the profiles that `train` left for the others, and measure some.
"""
import sys
from pathlib import Path

from . import profiles
from .builds import Build, make, remove
from .cycle import Case, go_round
from .layout import CLANG, DRIVER, WORK, XPGO
from .measurement import count_instructions
from .process import Failure, exit_with, in_parallel, run
from .programs import LUA
from .targets import HOST, TARGETS, Target

# Of the instructions that a profile from the compiler's own version saves.
MIN_GAIN_KEPT = 0.95


def home(version: str, target: Target = HOST) -> Path:
    return WORK / "versions" / version / f"{LUA.name}-{target.name}"


def stock_records(target: Target, folder: Path) -> list[profiles.Record]:
    raw, merged = folder / "profiles", folder / "merged.profdata"
    generate = (f"-fprofile-generate={raw}",)
    # Stock Clang has a runtime only for the host, but its objects can use xpgo's.
    link = generate if target == HOST else (
        "-u", "__llvm_profile_runtime", run([XPGO, "runtime", *target.flags]).text)
    build = Build(LUA, target, folder, CLANG, generate, link)
    make([build])
    build.run(LUA.workloads[0].training)
    profiles.merge(raw, merged)
    return profiles.read(merged)


def train(version: str) -> None:
    remove(home(version).parent)
    for target in (HOST, TARGETS["s390x"]):
        folder = home(version, target)
        go_round(Case(LUA, target), folder.parent)
        stock = stock_records(target, folder / "stock")
        if differing := profiles.differing_functions(
                stock, profiles.read(folder / "merged.profdata")):
            raise Failure(f"these lack stock's name and hash on {target.name}: {differing}")
        print(f"Lua on {target.name}: same output, and stock's name and hash for all "
              f"{len(stock)} functions", flush=True)


def counts_in(profile: Path, scratch: Path) -> set[profiles.Record]:
    """As this version's llvm-profdata shows them, once its xpgo has converted them."""
    run([XPGO, "merge", profile, "-o", scratch])
    return {record for record in profiles.read(scratch) if any(record.counters)}


def use(version: str, others: list[str]) -> None:
    plain, fresh = (Build(LUA, HOST, home(version) / name, CLANG)
                    for name in ("plain", "optimized"))
    others = sorted(set(others) - {version})
    older = [other for other in others if other < version]
    # The longest upgrade and the shortest, or for the oldest version the longest way back.
    measured = older[:1] + older[-1:] or others[-1:]
    builds = {}
    for other in others:
        raw, indexed = home(other) / "profiles", home(other) / "merged.profdata"
        scratch = home(version) / "other.profdata"
        if counts_in(raw, scratch) != counts_in(indexed, scratch):
            raise Failure(f"Clang {version}'s xpgo reads different counts in {raw} and {indexed}")
        if other in measured:
            builds[other] = Build(LUA, HOST, home(version) / f"from-{other}", DRIVER,
                                  (f"-fprofile-use={indexed}", "-Werror"))
    if not builds:
        return
    make(list(builds.values()))
    arguments = LUA.workloads[0].emulated
    for build in builds.values():
        build.check_output(build.run(arguments), plain.run(arguments))
    without, best, *counts = in_parallel(lambda build: count_instructions(build, arguments),
                                         [plain, fresh, *builds.values()])
    kept = {other: (without - count) / (without - best) for other, count in zip(builds, counts)}
    print(f"Clang {version}: its own profile saves {1 - best / without:.1%} of the instructions; "
          + ", ".join(f"{other}'s keeps {share:.1%}" for other, share in kept.items()), flush=True)
    if min(kept.values()) < MIN_GAIN_KEPT:
        raise Failure(f"a profile keeps less than {MIN_GAIN_KEPT:.0%} of the gain")


def main() -> int:
    step, version, *others = sys.argv[1:]
    if step == "train":
        train(version)
    else:
        use(version, others)
    return 0


if __name__ == "__main__":
    exit_with(main)
