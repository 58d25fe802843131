"""Builds the programs in cases/, runs their cases on a machine, and checks the profiles here.

The comments above each CASE(name) state its outcome:

  // ENV: NAME=VALUE...     its environment
  // STATUS: N              its exit status, negative for a signal; otherwise 0
  // COUNTS: PATH FACT...   what both `xpgo merge` and llvm-profdata read from a file or folder
  // MERGED: PATH FACT...   the same, but llvm-profdata alone may find less

Facts are stored_profile.py's, and rounds=N stands for all that follows from work(N).
{name} is a value that the case gave to tell(). A case must print nothing to standard error.
Each case's files are left in WORK/results/PROGRAM.CASE.
"""
import argparse
import re
import shlex
import signal
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import stored_profile
from machines import MACHINES
from workloads.builds import remove
from workloads.process import Failure, exit_with, run

HERE = Path(__file__).resolve().parent


def expand(fact: str) -> list[str]:
    name, _, value = fact.partition("=")
    if name != "rounds":
        return [fact]
    rounds = int(value)
    return [f"rare={rounds // 4}", f"common={rounds - rounds // 4}",
            f"seldom={rounds // 10}", f"often={rounds - rounds // 10}", f"dispatch={rounds}",
            f"dispatch:seldom={rounds // 10}", f"dispatch:often={rounds - rounds // 10}"]


def check_profile(profile: Path, facts: list[str], is_whole: bool, merged: Path) -> None:
    run(["xpgo", "merge", profile, f"--output={merged}"])
    try:
        stored_profile.check(merged, facts)
    except Failure as failure:
        said = str(failure).removeprefix(f"in {merged}, ").replace("; ", "\n  ")
        raise Failure(f"after xpgo merge of {profile.name}, {said}") from None
    if is_whole:
        stored_profile.check(profile, facts)
        return
    counts = stored_profile.read(profile)
    for name, wanted in (fact.split("=") for fact in facts):
        if counts[name] > int(wanted.rpartition("..")[2]):
            raise Failure(f"in {profile}, {name} is {counts[name]}, over {wanted}")


@dataclass(frozen=True)
class Case:
    program: str
    function: str
    comments: str
    is_larger: bool = False

    @property
    def binary(self) -> str:
        return f"{self.program}-larger" if self.is_larger else self.program

    @property
    def name(self) -> str:
        return f"{self.binary}.{self.function}"

    def said(self, key: str) -> list[str]:
        return re.findall(rf"^// {key}: (.*)$", self.comments, re.M)

    def check(self, folder: Path, status: int) -> None:
        errors = (folder / "stderr").read_text(errors="replace").strip()
        if status == -signal.SIGALRM:
            raise Failure(f"it did not end\n{errors}")
        if status != int((self.said("STATUS") or ["0"])[0]) or errors:
            raise Failure(f"it ended with status {status}\n{errors}")
        told = dict(line.split("=") for line in (folder / "stdout").read_text().splitlines())
        claims = [(key, line) for key in ("COUNTS", "MERGED") for line in self.said(key)]
        if not claims:
            raise Failure("it states no counts")
        for key, line in claims:
            path, *facts = line.format(**told).split()
            check_profile(folder / path, [each for fact in facts for each in expand(fact)],
                          key == "COUNTS", folder / "merged.profdata")


def all_cases() -> Iterator[Case]:
    for source in sorted((HERE / "cases").glob("*.c")):
        for comments, function in re.findall(r"((?:^//.*\n)*)^CASE\((\w+)\)", source.read_text(),
                                             re.M):
            yield Case(source.stem, function, comments)


def select(names: list[str]) -> list[Case]:
    chosen = []
    for name in names:
        if not (found := [case for case in all_cases() if name in (case.program, case.name)]):
            raise Failure(f"there is no program or case called {name}")
        chosen += found
    return chosen


def build(cases: list[Case], target_flags: list[str], flags: list[str], root: Path) -> None:
    root.mkdir(parents=True)
    run(["clang", *target_flags, "-O2", HERE / "runner.c", "-o", root / "init"])
    compiler = ["xpgo-clang", *target_flags, "-O2", "-pthread", "-fprofile-generate=profiles",
                f"-I{HERE}", f"-I{Path(stored_profile.__file__).parent}", *flags]
    for binary, case in {case.binary: case for case in cases}.items():
        run([*compiler, HERE / "cases" / f"{case.program}.c", "-o", root / binary,
             *(["-DLARGER"] if case.is_larger else []),
             *(["-ldl"] if case.program == "dlopen" else [])])
    if any(case.program == "dlopen" for case in cases):
        run([*compiler, HERE / "cases/dlopen.c", "-DLIBRARY", "-fPIC", "-shared",
             "-o", root / "library.so"])
    (root / "plan").write_text("".join(
        " ".join([case.binary, case.function, *case.said("ENV")]) + "\n" for case in cases))


def unpack(log: Path, results: Path) -> tuple[list[str], dict[str, int]]:
    """Recreates the files that the runner printed. Returns the machine's facts and each status."""
    text = log.read_text(errors="replace")
    lines = re.findall(r"^@(\w+) (.*)$", text, re.M)
    if lines[-1:] != [("end", str(len(lines) - 1))]:
        raise Failure(f"the runner's output is incomplete; {log} ends:\n{text[-2000:]}")
    facts, statuses, rows, files = [], {}, {}, {}
    for kind, rest in lines:
        first, _, second = rest.partition(" ")
        if kind == "machine":
            facts = rest.split()
        elif kind == "case":
            statuses[first], folder = int(second), results / first
        elif kind == "file":
            content = files[folder / second] = bytearray(int(first))
        elif kind == "row":
            rows[first] = bytes.fromhex(second)
        elif kind == "at":
            offset = int(first)
            row = rows[second][:len(content) - offset]
            content[offset:offset + len(row)] = row
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return facts, statuses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("machine", choices=MACHINES)
    parser.add_argument("cases", nargs="+", metavar="PROGRAM[.CASE]")
    parser.add_argument("--work", type=Path, required=True, help="a folder, which is emptied")
    parser.add_argument("--cache", type=Path, required=True, help="where kernels are kept")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more compiler flags")
    parser.add_argument("--expect", action="append", default=[], metavar="FACT",
                        help="what the runner must find the machine to be, such as page=65536")
    parser.add_argument("--two-sizes", action="store_true",
                        help="also play each case with 4 KiB more counters, as PROGRAM-larger.CASE")
    options = parser.parse_args()
    machine, cases, work = MACHINES[options.machine], select(options.cases), options.work.absolute()
    if options.two_sizes:
        cases += [replace(case, is_larger=True) for case in cases]

    remove(work)
    build(cases, list(machine.target.flags), options.flags, work / "root")
    machine.play(work / "root", work / "log", options.cache.absolute())
    facts, statuses = unpack(work / "log", work / "results")
    if missing := [fact for fact in options.expect if fact not in facts]:
        raise Failure(f"the machine has {' '.join(facts)}, not {' '.join(missing)}")

    failed = False
    for case in cases:
        try:
            case.check(work / "results" / case.name, statuses[case.name])
            print(f"passed {case.name}")
        except Failure as failure:
            print(f"FAILED {case.name}: {str(failure).strip()}")
            failed = True
    return failed


if __name__ == "__main__":
    exit_with(main)
