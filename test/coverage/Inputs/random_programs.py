"""Compares llvm-cov's lines and branches for random programs with the programs' own tallies."""
import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from workloads.targets import TARGETS, Target

INPUTS = Path(__file__).parent
NUM_FUNCTIONS = 8


class Program:
    """Each line with LINE tallies its runs, and each condition with SIDE its two outcomes."""

    def __init__(self, seed: int, cplusplus: bool) -> None:
        self.random, self.cplusplus = random.Random(seed), cplusplus
        self.num_conditions = self.num_names = 0
        self.functions: list[str] = []
        self.lines = ["#include <assert.h>", "#include <events.h>", "#define CHECK(C) assert(C)"]
        for number in range(NUM_FUNCTIONS):
            self.function(f"f{number}")
        self.lines += ["void entry(void) {", f"switch (Seed / 7 % {len(self.functions)}) {{",
                       *(f"case {number}: LINE; {name}();\nbreak;"
                         for number, name in enumerate(self.functions)), "}", "LINE;", "}"]

    def function(self, name: str) -> None:
        kinds = ["", "static ", "static inline "]
        kind = self.random.choice(kinds + ["inline ", "template <int> "] * self.cplusplus)
        self.lines.append(f"{kind}void {name}(void)")
        self.block(3, [], 5)
        self.functions += [f"{name}<1>", f"{name}<2>"] if "<" in kind else [name]

    def name(self) -> str:
        self.num_names += 1
        return f"N{self.num_names}"

    def leaf(self, value: str = "") -> str:
        self.num_conditions += 1
        value = value or self.random.choice(["COIN", "COIN", "(event(), COIN)"])
        return f"(Last = {value}, SIDE({self.num_conditions}), Last)"

    def condition(self, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.6:
            return self.leaf()
        both = self.random.choice([" && ", " || "]).join(self.condition(depth - 1) for _ in "ab")
        return self.random.choice(["(", "(", "!("]) + both + ")"

    def block(self, depth: int, jumps: list[str], most: int = 3) -> None:
        self.lines.append("{")
        for _ in range(self.random.randint(1, most)):
            self.statement(depth, jumps)
        self.lines.append("}")

    def simple(self, jumps: list[str]) -> str:
        choices = [lambda: "event()", lambda: "event()", lambda: "Last = 0", lambda: "TWO_EVENTS",
                   lambda: "assert(Tally)", lambda: "CHECK((event(), Tally))",
                   lambda: "RETURN_IF(COIN)", lambda: "UNLESS(COIN) event()",
                   lambda: f"Last = {self.condition()} ? 1 : 2",
                   lambda: f"{self.condition()} ? event() : (void)0",
                   lambda: f"Last = {self.leaf()} || {self.condition()}",
                   lambda: f"if ({self.condition()}) {self.random.choice(['return', *jumps])}"]
        if self.functions:
            callee = self.random.choice(self.functions)
            choices += [lambda: f"{callee}()", lambda: f"inTwoThreads({callee})"]
        if self.cplusplus:
            choices.append(lambda: f"Guard {self.name()}")
        return self.random.choice(choices)()

    def statement(self, depth: int, jumps: list[str]) -> None:
        kinds = ["if", "else", "for", "while", "do", "once", "switch", "goto", "setjmp", "bare",
                 *["try", "lambda", "range"] * self.cplusplus]
        kind = self.random.choice(kinds) if depth and self.random.random() < 0.45 else ""
        add, name = self.lines.append, self.name()
        in_loop = [*jumps, "break", "continue"]
        if kind in ("if", "else"):
            add(f"LINE; if ({self.condition()})")
            self.block(depth - 1, jumps)
            if kind == "else":
                add("else")
                self.block(depth - 1, jumps)
                self.lines[-1] = self.random.choice(["}", "}", "LINE; return;\n}"])
        elif kind == "for":
            add(f"for (volatile int {name} = 0; (LINE, {name} < 2); {name} = {name} + 1)")
            self.block(depth - 1, in_loop)
        elif kind == "while":
            add(f"while ((LINE, 1) && {self.leaf()})")
            self.block(depth - 1, in_loop)
        elif kind in ("do", "once"):
            add("do")
            self.block(depth - 1, in_loop)
            add(f"while ({self.leaf() if kind == 'do' else 0});")
        elif kind == "switch":
            add("LINE; switch (COIN + Seed / 9 % 3)\n{")
            for label in self.random.sample(["case 0", "case 1", "case 2 ... 99", "default"], 3):
                add(f"{label}: LINE;")
                self.block(depth - 1, [*jumps, "break"])
                add(self.random.choice(["", "LINE; break;"]))
            add("}")
        elif kind == "goto":
            self.block(depth - 1, [*jumps, f"goto {name}"])
            add(f"{name}: LINE;")
        elif kind == "setjmp":
            add(f"LINE; jmp_buf {name};\nLINE; setjmp({name});\nLINE; maybeJumpTo({name});")
        elif kind == "bare":
            self.block(depth - 1, jumps)
        elif kind == "try":
            add("try")
            self.block(depth - 1, jumps)
            add("catch (int)")
            self.block(depth - 1, jumps)
        elif kind == "lambda":
            add(f"LINE; auto {name} = []")
            self.block(depth - 1, [])
            add(f";\nLINE; {name}();")
        elif kind == "range":
            add(f"LINE; for (char {name} : \"a\")")
            self.block(depth - 1, in_loop)
        else:
            # A fork makes the end of a line run more often than its start, so the tally is apart.
            simple = self.simple(jumps)
            # A macro at the start of a line runs as often as the tally before it.
            same = " // AS BEFORE" if re.match(r"assert|[A-Z_]{5}", simple) else ""
            add(f"LINE;\n{simple};{same}\nLINE;")


def run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def shown_lines(lcov: str) -> dict[int, int]:
    return {int(line): int(count) for line, count in re.findall(r"^DA:(\d+),(\d+)", lcov, re.M)}


def shown_sides(export: str) -> Counter[tuple[int, int, int]]:
    """By line, column and side. Instances of a template add up."""
    sides: Counter[tuple[int, int, int]] = Counter()
    for function in json.loads(export)["data"][0]["functions"]:
        for line, column, _, _, true, false, file, *_ in function["branches"]:
            if file == 0:
                sides.update({(line, column, 0): true, (line, column, 1): false})
    return sides


def check(seed: int, target: Target, flags: list[str]) -> tuple[list[str], int]:
    """Returns the differences, and how many counts that are not zero were compared."""
    language = "cpp" if seed % 2 else "c"
    source = Path(f"random-{seed}.{language}")
    source.write_text("\n".join(Program(seed, language == "cpp").lines) + "\n")
    # Clang maps a system header's macros in another way.
    run("xpgo-clang", *target.flags, "-w", "-isystem" if seed // 4 % 2 else "-I", str(INPUTS),
        "-O2" if seed // 2 % 2 else "-O0",
        "-fprofile-instr-generate=run.profraw", "-fcoverage-mapping", *flags, str(source),
        "events.o", "-lstdc++", "-pthread", "-o", "program")
    Path("run.profraw").unlink(missing_ok=True)
    line_tallies, side_tallies = (row.split() for row in run(
        *target.emulator, "./program", str(seed), language).splitlines())
    run("llvm-profdata", "merge", "run.profraw", "-o", "run.profdata")
    export = ("llvm-cov", "export", "program", "-instr-profile=run.profdata", str(source))
    lines, sides = shown_lines(run(*export, "-format=lcov")), shown_sides(run(*export))

    pairs = []
    for number, text in enumerate(source.read_text().splitlines(), 1):
        if "LINE" in text or "AS BEFORE" in text:
            tallied = number if "LINE" in text else number - 1
            pairs.append((f"{number}", lines.get(number), int(line_tallies[tallied])))
        for leaf in re.finditer(r"\(Last = [^;]*?SIDE\((\d+)\)", text):
            for side, tally in enumerate(side_tallies[int(leaf[1])].split(",")):
                column = leaf.start() + 1
                pairs.append((f"{number}:{column}", sides[number, column, side], int(tally)))
    return ([f"{source}:{place}: {shown}, not {tally}" for place, shown, tally in pairs
             if shown != tally], sum(1 for _, _, tally in pairs if tally))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", default="host", choices=TARGETS)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=4)
    parser.add_argument("--flags", default="")
    options = parser.parse_args()
    target = TARGETS[options.target]
    run("clang++", *target.flags, "-c", str(INPUTS / "events.cpp"))
    compared = 0
    for seed in range(options.first_seed, options.first_seed + options.count):
        wrong, num_counts = check(seed, target, options.flags.split())
        if wrong:
            print("\n".join(wrong))
            return 1
        compared += num_counts
    print(f"{compared} counts that are not zero agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
