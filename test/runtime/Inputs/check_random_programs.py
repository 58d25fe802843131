"""Checks that -fprofile-use gives random programs the counts that they kept themselves."""
import argparse
import re
import signal
import struct
import subprocess
from collections import Counter
from pathlib import Path

import stored_profile
from applied_profile import Module
from random_program import Program
from workloads.builds import remove
from workloads.process import Failure, exit_with, run
from workloads.targets import TARGETS, Target

MAX_OUTCOMES = 8
Tallies = list[tuple[int, ...]]


def read_tallies(folder: Path) -> Tallies:
    big_endian = (folder / "program").read_bytes()[5] == 2  # ELF's EI_DATA.
    row = f"{'>' if big_endian else '<'}{MAX_OUTCOMES}I"
    return list(struct.iter_unpack(row, (folder / "tallies").read_bytes()))


def applied_outcomes(module: Module) -> Counter[tuple[int, int]]:
    """Sums the weights by site and outcome, since inlining makes copies of a site."""
    outcomes: Counter[tuple[int, int]] = Counter()
    for body in module.functions.values():
        for value, site in re.findall(r"(%\S+) = .* @(?:decide|choose)\(i32 [a-z ]*(\d+)", body):
            user = rf"(?:br|select) i1 {value},.*|switch i32 {value},[^\]]*\].*"
            # The optimiser may test the same value again, after a destructor.
            for code in re.findall(user, body)[:1]:
                cases = [0, *map(int, re.findall(r"i32 (\d+), label", code))]
                for weights in module.numbers(code, "branch_weights"):
                    for outcome, weight in zip(cases if "switch" in code[:6] else [1, 0], weights):
                        outcomes[int(site), outcome] += weight
    return outcomes


def compare(program: Program, tallies: Tallies, module: Module, profiles: Path) -> int:
    """Returns how many of the counts were not zero."""
    pairs = {f"entries of {name}": (module.entry_count(name), tallies[site][0])
             for name, site in program.entries.items()}
    applied = applied_outcomes(module)
    for site in program.branches:
        truth = tallies[site]
        if f"decide({site})" in program.text or f"Cleanup<{site}>" in program.text:
            truth = (truth[0], sum(truth[1:]))
        for outcome, count in enumerate(truth):
            pairs[f"site {site}, outcome {outcome}"] = applied[site, outcome], count
    stored = stored_profile.read(profiles)
    for site, targets in program.calls.items():
        for target, count in zip(targets, tallies[site]):
            pairs[f"calls of {target} at site {site}"] = stored[f"via_{site}:{target}"], count
    wrong = [f"{what}: {got}, not {truth}" for what, (got, truth) in pairs.items() if got != truth]
    if wrong:
        raise Failure(f"{len(wrong)} wrong in {profiles.parent}:\n" + "\n".join(wrong[:10]))
    return sum(truth != 0 for _, truth in pairs.values())


def check(seed: int, target: Target, folder: Path) -> int:
    """The seed's low bits choose the language, the optimisation level and -fPIC."""
    cplusplus, optimized, for_library = (bool(seed >> bit & 1) for bit in range(3))
    program = Program(seed, cplusplus)
    source = folder / ("program.cpp" if cplusplus else "program.c")
    remove(folder)
    folder.mkdir(parents=True)
    source.write_text(program.text)
    build = ["xpgo-clang++" if cplusplus else "xpgo-clang", *target.flags, source.name,
             f"-I{Path(__file__).parent}", "-O2" if optimized else "-O0",
             *["-fPIC"] * for_library]
    run([*build, "-fprofile-generate=profiles", "-o", "program"], folder)
    status = subprocess.run([*target.emulator, "./program"], cwd=folder, timeout=300).returncode
    if status not in (0, -signal.SIGKILL):
        raise Failure(f"{folder}/program ended with status {status}")
    # The inliner, which comes next, would start to scale the weights.
    used = run([*build, "-fprofile-use=profiles", "-Werror=backend-plugin", "-S", "-emit-llvm",
                "-mllvm", "-print-before=always-inline"], folder)
    return compare(program, read_tallies(folder), Module(used.stderr), folder / "profiles")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=8)
    parser.add_argument("--target", choices=TARGETS, default="host")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    compared = sum(check(seed, TARGETS[options.target], options.work.absolute() / str(seed))
                   for seed in seeds)
    print(f"{compared} counts that are not zero agree")
    return 0


if __name__ == "__main__":
    exit_with(main)
