"""Trains a program, and compares its profile with the truth that its comments state.

  // FLAGS: ...      more compiler flags
  // LIBRARY: ...    also build it with -DLIBRARY and these flags, as ./libcase.so;
                     ENTRY and BRANCH then speak of the library
  // REPEAT: N       run it N times
  // STATUS: N       its exit status, negative for a signal
  // ENTRY: f N      f's entry count under -fprofile-use; N is a number or LOW..HIGH
  // BRANCH: f N N   one branch in f gets these weights, in either order
  // STORED: ...     facts for stored_profile.py
  // MAX-BYTES: N    the most that the runs may leave on disk

The program must print nothing to standard error.
"""
import argparse
import itertools
import re
import resource
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import stored_profile
from applied_profile import Module
from stored_profile import within
from workloads.builds import remove
from workloads.process import Failure, exit_with, run
from workloads.targets import TARGETS, Target

TIMEOUT_SECONDS = 120


class Case:
    def __init__(self, source: Path, compiler: str, target: Target, flags: str, work: Path) -> None:
        self.said: dict[str, list[str]] = defaultdict(list)
        for key, text in re.findall(r"^// ([A-Z-]+):(.*)$", source.read_text(), re.M):
            self.said[key].append(text.strip())
        if source.suffix == ".cpp":
            compiler = compiler.replace("clang", "clang++")
        build = [compiler, *target.flags, "-O2", "-fno-unroll-loops", f"-I{Path(__file__).parent}",
                 str(source), *self.words("FLAGS"), *shlex.split(flags)]
        self.builds = {"case": build}
        if "LIBRARY" in self.said:
            self.builds["libcase.so"] = [*build, "-DLIBRARY", "-fPIC", "-shared",
                                         *self.words("LIBRARY")]
        self.emulator, self.work, self.profiles = target.emulator, work, work / "profiles"

    def words(self, key: str) -> list[str]:
        return shlex.split(" ".join(self.said.get(key, [])))

    def number(self, key: str, default: int) -> int:
        return int(self.words(key)[0]) if key in self.said else default

    def train(self) -> None:
        remove(self.work)
        self.work.mkdir(parents=True)
        for output, build in self.builds.items():
            run([*build, f"-fprofile-generate={self.profiles}", "-o", output], self.work)
        for _ in range(self.number("REPEAT", 1)):
            done = subprocess.run([*self.emulator, "./case"], cwd=self.work, text=True,
                                  capture_output=True, timeout=TIMEOUT_SECONDS)
            said = re.sub(r"qemu: uncaught target signal.*\n", "", done.stderr)
            if done.returncode != self.number("STATUS", 0) or said:
                raise Failure(f"it ended with status {done.returncode}\n{said}")

    def check_applied(self) -> None:
        run(["llvm-profdata", "merge", self.profiles, "-o", "case.profdata"], self.work)
        module = Module(run([*list(self.builds.values())[-1], "-fprofile-use=case.profdata",
                             "-Qunused-arguments", "-Werror", "-S", "-emit-llvm", "-o", "-"],
                            self.work).text)
        for function, wanted in map(str.split, self.said["ENTRY"]):
            if not within(entries := module.entry_count(function), wanted):
                raise Failure(f"{function} was entered {entries} times, not {wanted}")
        for function, *weights in map(str.split, self.said["BRANCH"]):
            branches = module.numbers(module.body(function), "branch_weights")
            if not any(len(order) == len(weights) and all(map(within, order, weights))
                       for branch in branches for order in (branch, branch[::-1])):
                raise Failure(f"{function} has the weights {branches}, not {weights}")

    def check(self) -> None:
        self.train()
        size = sum(file.stat().st_size for file in self.profiles.iterdir())
        if size > self.number("MAX-BYTES", size):
            raise Failure(f"it left {size} bytes on disk")
        if self.said["STORED"]:
            stored_profile.check(self.profiles, self.words("STORED"))
        if self.said["ENTRY"] or self.said["BRANCH"]:
            self.check_applied()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--compiler", default="xpgo-clang")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=["host"])
    parser.add_argument("--flags", action="append", help="each use is a build of its own")
    parser.add_argument("--emulator", type=shlex.split, help="in place of the target's own")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    failed = False
    for target, (index, flags) in itertools.product(options.targets,
                                                    enumerate(options.flags or [""])):
        try:
            case = Case(options.source.absolute(), options.compiler, TARGETS[target], flags,
                        options.work.absolute() / f"{target}-{index}")
            case.emulator = options.emulator or case.emulator
            case.check()
        except Failure as failure:
            print(f"{options.source.name} on {target} [{flags}]: {failure}", file=sys.stderr)
            failed = True
    return failed


if __name__ == "__main__":
    exit_with(main)
