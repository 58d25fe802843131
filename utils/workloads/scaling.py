"""Measures how the time to match a profile grows with a function, and with the profile."""
import json
import random
import re
from pathlib import Path

from .layout import DRIVER, PROFDATA
from .process import Failure, run
from .programs import SQLITE
from .report import Report


def seconds_in_use_pass(trace: Path) -> float:
    events = json.loads(trace.read_text())["traceEvents"]
    return sum(float(event["dur"]) for event in events if event["name"] == "xpgo::UsePass") / 1e6


def long_function(blocks: int, edited: bool) -> str:
    """Each statement is two blocks. The edit adds one statement in a hundred."""
    dice = random.Random(1)
    lines = [f"void f{callee}(void) {{}}" for callee in range(50)] + ["void work(int n) {"]
    for statement in range(blocks // 2):
        lines.append(f"if (n % {dice.randrange(2, 30)} == 1) f{dice.randrange(50)}();")
        if edited and statement % 100 == 0:
            lines.append("while (n < 0) f0();")
    return "\n".join([*lines, "}", "int main(void) { for (int n = 0; n < 99; n++) work(n); }"])


def time_matching(folder: Path, profile: str) -> str:
    remarks = run([DRIVER, f"-fprofile-use={profile}", "-Rpass=xpgo-use", "-ftime-trace=trace.json",
                   "-emit-llvm", "-c", "edited.c"], folder).stderr
    if not re.search(r"profile of 'work' matched", remarks):
        raise Failure(f"the edited function in {folder} was not matched")
    return f"{seconds_in_use_pass(folder / 'trace.json'):.3f} s"


def train_long_function(folder: Path, blocks: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "trained.c").write_text(long_function(blocks, edited=False))
    (folder / "edited.c").write_text(long_function(blocks, edited=True))
    (folder / "work.profraw").unlink(missing_ok=True)
    run([DRIVER, "-fprofile-generate", "trained.c"], folder)
    run(["env", "LLVM_PROFILE_FILE=work.profraw", "./a.out"], folder)


def measure(work: Path, report: Report) -> None:
    folder = work / "scaling"
    for blocks in (10_000, 100_000, 1_000):
        train_long_function(folder, blocks)
        report.scaling.put(f"A function of {blocks:,} blocks", "Time",
                           time_matching(folder, "work.profraw"))
    for functions in (100_000, 1_000_000):
        (folder / "many.proftext").write_text(":ir\n" + "".join(
            f"dir/file{number // 50}.c;function{number}\n{number}\n2\n{number % 97}\n1\n"
            for number in range(functions)))
        run([PROFDATA, "merge", "many.proftext", "work.profraw", "-o", "many.profdata"], folder)
        report.scaling.put(f"A profile of {functions:,} functions", "Time",
                           time_matching(folder, "many.profdata"))

    older = work / SQLITE.name / "stale/older/merged.profdata"
    if older.exists():
        trace = folder / "sqlite.json"
        whole = run([DRIVER, "-O2", *SQLITE.flags, f"-fprofile-use={older}", "-w",
                     f"-ftime-trace={trace}", "-c", "sqlite3.c", "-o", folder / "sqlite3.o"],
                    SQLITE.tree())
        seconds = seconds_in_use_pass(trace)
        report.scaling.put("SQLite, with Debian 12's profile", "Time",
                           f"{seconds:.3f} s, {seconds / whole.cpu_seconds:.1%} of the compile")
