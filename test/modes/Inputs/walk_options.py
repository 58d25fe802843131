"""Checks each row of the manual's table of options, through the driver and the plugin alone."""
import re
import shutil
import subprocess
import sys
from pathlib import Path

MANUAL, SOURCE, PLUGIN = sys.argv[1:]
COMPILERS = (["xpgo-clang"], ["clang", f"-fplugin={PLUGIN}"])

GENERATE = "-fprofile-generate"
FRONT_END = "-fprofile-instr-generate"
COVERAGE = f"{FRONT_END} -fcoverage-mapping"
USE = "-fprofile-use=counts.profdata"
SAMPLES = "-fprofile-sample-use=samples.prof"

# What follows an option in a complete command. The others need only -fprofile-generate.
REST = {
    GENERATE: "", FRONT_END: "",
    "-fcs-profile-generate": "",
    "-fcoverage-mapping": f" {FRONT_END}",
    "-fcoverage-mcdc": f" {COVERAGE}",
    "-fcoverage-compilation-dir": f"=. {COVERAGE}",
    "-fcoverage-prefix-map": f"=/=/ {COVERAGE}",
    "-fprofile-update": f"=prefer-atomic {GENERATE}",
    "-fprofile-list": f"=functions.list {GENERATE}",
    "-fprofile-function-groups": f"=2 {GENERATE}",
    "-fprofile-selected-function-group": f"=1 -fprofile-function-groups=2 {GENERATE}",
    "-fprofile-generate-cold-function-coverage": "",
    "-mllvm -pgo-function-size-threshold": f"=2 {GENERATE}",
    "-mllvm -enable-value-profiling": f" {FRONT_END}",
    "-fprofile-use": "=counts.profdata",
    "-fprofile-instr-use": "=counts.profdata",
    "-fprofile-remapping-file": f"=names.map {USE}",
    "-mllvm -disable-icp": f" {USE}",
    "-mllvm -disable-memop-opt": f" {USE}",
    "-fprofile-sample-use": "=samples.prof",
    "-fprofile-sample-accurate": f" {SAMPLES}",
    "-fsample-profile-use-profi": f" {SAMPLES}",
    "-fdebug-info-for-profiling": " -g",
    "-fpseudo-probe-for-profiling": "",
    "--coverage": "", "-fprofile-arcs": "", "-ftest-coverage": "", "-fmemory-profile": "",
    "-fprofile-filter-files": "=.* --coverage",
    "-fprofile-exclude-files": "=none --coverage",
    "-fmemory-profile-use": "=memory.profdata",
    "-mllvm -profile-correlate": f"=binary {GENERATE}",
    "-mllvm -profile-context-root": f"=main {GENERATE}",
    "-mllvm -use-ctx-profile": f"=none {GENERATE}",
    "-mllvm -enable-single-byte-coverage": f" {COVERAGE}",
}


def run(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def counts(command: list[str]) -> bool:
    run(*command, "-c", "-o", "program.o")
    run("xpgo-clang", GENERATE, "program.o", "-o", "program")
    shutil.rmtree("raw", ignore_errors=True)
    run("env", "LLVM_PROFILE_FILE=raw/run.profraw", "./program")
    shown = run("llvm-profdata", "show", "raw/run.profraw",
                *(["--showcs"] if "-fcs-profile-generate" in command else []))
    return ("xpgo_counters" in run("llvm-objdump", "-h", "program.o")
            and bool(re.search(r"Total count: [1-9]", shown)))


def applies(command: list[str]) -> bool:
    return bool(re.search(r'"function_entry_count", i64 [1-9]',
                          run(*command, "-S", "-emit-llvm", "-o", "-")))


def is_clangs_own(command: list[str]) -> bool:
    output = ["-S", "-o", "-"]
    return run(*command, *output) == run("clang", *command[command.index(SOURCE):], *output)


def is_refused(command: list[str]) -> bool:
    result = subprocess.run([*command, "-c"], text=True, capture_output=True)
    return result.returncode == 1 and bool(re.search(r"xpgo does not support; \w", result.stderr))


CHECKS = {"counts": counts, "applies": applies, "Clang's own": is_clangs_own, "refused": is_refused}

table = {option: verdict
         for options, verdict in re.findall(r"^\| (`-.*?) \| (.*?) \|", Path(MANUAL).read_text(),
                                            re.MULTILINE)
         for option in re.findall(r"`(.*?)`", options)}
offered = set(re.findall(r"^  (-f(?!no-|sanitize)[\w-]*(?:profil|coverage)[\w-]*)",
                         run("clang", "--help-hidden"), re.MULTILINE))
assert GENERATE in offered and offered <= table.keys(), offered - table.keys()

for option, verdict in table.items():
    flags = (option + REST.get(option, f" {GENERATE}")).split()
    for compiler in COMPILERS:
        command = [*compiler, SOURCE, "-O1", "-Werror", *flags]
        assert CHECKS[verdict](command), (verdict, command)
