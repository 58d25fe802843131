"""Compares llvm-cov's counts for random programs that fork with the programs' own tallies."""
import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

NUM_FUNCTIONS = 10


class Program:
    """Every condition and every statement is a site of forking.h."""

    def __init__(self, seed: int, cplusplus: bool) -> None:
        self.random, self.cplusplus = random.Random(seed), cplusplus
        self.num_sites = 0
        functions = [self.function(number) for number in range(NUM_FUNCTIONS)]
        runs = "".join(f"run(f{number}{'<int>' * cplusplus});" for number in range(NUM_FUNCTIONS))
        self.text = "\n".join([f"#define NUM_SITES {self.num_sites}", '#include "forking.h"',
                               "#define ONCE(Body) do Body while (0)", *functions,
                               f"static void runAll(void) {{ {runs} }}\n"])

    def site(self, kind: str) -> str:
        self.num_sites += 1
        return f"{kind}({self.num_sites - 1})"

    def function(self, number: int) -> str:
        body = "\n".join(self.block(0, []) for _ in range(2))
        return (f"{'template <class> ' * self.cplusplus}static void f{number}(void) {{\n"
                f"{body}\nend: {self.site('mark')};\n}}")

    def leaf(self) -> str:
        return self.site(self.random.choice(["toss", "split"]))

    def condition(self, depth: int = 0) -> str:
        if depth == 2 or self.random.random() < 0.65:
            return self.leaf()
        form = self.random.choice(["({} && {})", "({} || {})", "!({} && {})"])
        return form.format(self.condition(depth + 1), self.condition(depth + 1))

    def block(self, depth: int, jumps: list[str], ending: str = "", start: str = "mark") -> str:
        lines = ["{", f"{self.site(start)};"]
        if self.random.random() < 0.3:
            lines.append("Guard Held;")
        for _ in range(self.random.randint(0 if depth else 1, 2 if depth < 3 else 0)):
            lines += [self.statement(depth + 1, jumps), f"{self.site('mark')};"]
        return "\n".join([*lines, ending, "}"])

    def statement(self, depth: int, jumps: list[str]) -> str:
        def arm(*more: str, start: str = "mark") -> str:
            ways = [*jumps, *more] * 2 + ["return;", "goto end;", "exit(0);"]
            ending = self.random.choice(ways + [""] * len(ways))
            return self.block(depth, [*jumps, *more], ending, start)

        def side() -> str:
            return arm(start="enter")

        def body() -> str:
            return arm("break;", "continue;")

        def switch() -> str:
            labels = self.random.sample(["case 0", "case 100", "case 200 ... 299", "default"],
                                        self.random.randint(1, 3))
            choice = self.site("choose")
            cases = "".join(f"{label}: // {choice}\n{arm('break;')}\n" for label in labels)
            return f"switch ({choice}) {{\n{cases}}}"

        test, leaf = self.condition, self.leaf
        forms = [
            lambda: f"if ({test()}) {side()}",
            lambda: f"if ({test()}) {side()}",
            lambda: f"if ({test()}) {side()} else {side()}",
            lambda: f"if ({self.random.randint(0, 1)}) {arm()} else {arm()}",
            lambda: f"if ({self.site('never')}) die();",
            lambda: f"if ({self.site('never')} || {self.site('never')}) die();",
            lambda: f"if (!{self.site('never')}) {side()} else {{ {self.site('enter')}; die(); }}",
            lambda: f"if ({test()}) {side()} else {{ ONCE({{ {self.site('mark')}; }}); exit(0); }}",
            lambda: f"while ({test()}) {body()}",
            lambda: f"for (int I = 0; {test()}; {self.site('mark')}) {body()}",
            lambda: f"do {body()} while ({test()});",
            lambda: f"{self.random.choice(['for (;;)', 'while (1)'])} "
                    f"{{ if ({leaf()}) break; else {body()} }}",
            lambda: f"ONCE({body()});",
            lambda: f"(void)({test()} ? {self.site('enter')} : {self.site('enter')});",
            lambda: f"Shared->Random += {leaf()} ? 1 : 2;",
            lambda: f"Shared->Random += {test()};",
            switch]
        if self.cplusplus:
            forms.append(lambda: f"try {arm('throw 1;')} catch (int) {arm()}")
        return self.random.choice(forms)()


def count_agreeing(function: dict[str, Any], tallies: list[list[int]]) -> int:
    source = Path(function["filenames"][0])
    lines = source.read_text().split("\n")

    def site_at(region: list[int], pattern: str) -> int | None:
        if region[-3] != 0:  # In a macro's definition.
            return None
        text = "\n".join(lines[region[0] - 1:region[2]])
        text = text[region[1] - 1:len(text) - len(lines[region[2] - 1]) + region[3] - 1]
        found = re.match(pattern, text)
        return int(found[1]) if found else None

    def expect(holds: bool, site: int, region: list[int]) -> int:
        if not holds:
            sys.exit(f"{source}:{region[0]}: site {site} tallied {tallies[site]}, not {region}")
        return tallies[site] != [0, 0]

    agreeing = 0
    for branch in function["branches"]:
        site = site_at(branch, r"(?:toss|split|never)\((\d+)\)$")
        if site is not None:
            agreeing += expect(branch[4:6] == tallies[site], site, branch)
        if case := re.match(r"(?:case|default|switch)[^{]*choose\((\d+)\)", lines[branch[0] - 1]):
            site = int(case[1])
            agreeing += expect(sum(branch[4:6]) == sum(tallies[site]), site, branch)
    for region in function["regions"]:
        site = site_at(region, r"\{?\s*enter\((\d+)\)")
        if site is not None:
            agreeing += expect(region[4] == tallies[site][0], site, region)
        # Clang may give any other region the count of one before the fork.
        site = site_at(region, r"\{?\s*mark\((\d+)\)")
        if site is not None:
            expect(min(tallies[site][0], 1) <= region[4] <= tallies[site][0], site, region)
    return agreeing


def check(folder: Path, seed: int, flags: list[str], emulator: list[str]) -> int:
    def run(*command: str | Path) -> str:
        return subprocess.check_output(command, cwd=folder, text=True, timeout=120)

    cplusplus = seed % 2 == 1
    source = folder / f"{seed}.{'cpp' if cplusplus else 'c'}"
    source.write_text(Program(seed, cplusplus).text)
    run("xpgo-clang++" if cplusplus else "xpgo-clang", "-w", "-O2" if seed & 2 else "-O0", *flags,
        "-fprofile-instr-generate=run.profraw", "-fcoverage-mapping",
        f"-I{Path(__file__).resolve().parent}", source, "-o", "program")
    tallies = [list(map(int, line.split())) for line in run(*emulator, "./program").splitlines()]
    run("llvm-profdata", "merge", "run.profraw", "-o", "run.profdata")
    (folder / "run.profraw").unlink()
    export = run("llvm-cov", "export", "program", "-skip-expansions", "-instr-profile=run.profdata")
    return sum(count_agreeing(function, tallies)
               for function in json.loads(export)["data"][0]["functions"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=4)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--flags", default="")
    parser.add_argument("--emulator", default="")
    given = parser.parse_args()
    agreeing = sum(check(Path.cwd(), seed, given.flags.split(), given.emulator.split())
                   for seed in range(given.first_seed, given.first_seed + given.count))
    print(agreeing, "counts that are not zero agree")


if __name__ == "__main__":
    main()
