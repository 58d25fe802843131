"""Configures lit. Every test may use the substitutions at the end of this file."""
import os
import shutil
import subprocess
import sys

import lit.formats

config = globals()["config"]
parameters = globals()["lit_config"].params

tests = os.path.dirname(os.path.abspath(__file__))
source = os.path.dirname(tests)
build = os.path.abspath(parameters.get("build", os.path.join(source, "build")))
llvm_tools = os.path.realpath(f"{build}/llvm-tools")
version = subprocess.check_output([f"{llvm_tools}/llvm-config", "--version"], text=True)
llvm_major = int(version.split(".")[0])

config.name = "xpgo"
# The tests are Bash scripts. LLVM 23's lit wants to be told twice.
config.test_format = lit.formats.ShTest(
    execute_external=True, **({"force_execute_external": True} if llvm_major >= 23 else {}))
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = tests
config.test_exec_root = os.path.join(build, "test")

# A test that needs a newer Clang says so with, for instance, `REQUIRES: clang-21-or-later`.
config.available_features |= {f"clang-{major}-or-later" for major in range(19, llvm_major + 1)}

# So `clang`, `opt` and `llvm-profdata` are those that xpgo was built for.
config.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", llvm_tools, f"{llvm_tools}/../libexec/llvm", os.environ["PATH"]])
config.environment["XPGO_BIN"] = f"{build}/bin"
config.environment["XDG_CACHE_HOME"] = os.path.join(build, "test-cache")
config.environment["PYTHONPATH"] = os.pathsep.join([f"{tests}/Inputs", f"{source}/utils"])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

# %{s390x} is the flag that builds for a target, and %{run-s390x} runs the result.
sys.path.insert(0, f"{source}/utils")
for target in __import__("workloads.targets").targets.TARGETS.values():
    config.substitutions += [(f"%{{{target.name}}}", " ".join(target.flags)),
                             (f"%{{run-{target.name}}}", " ".join(target.emulator))]

config.substitutions += [
    ("%{scratch}", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%{clang-plugin}", f"clang -Xclang -load -Xclang {build}/lib/xpgo.so"),
    ("%{opt}", f"opt -load-pass-plugin={build}/lib/xpgo-passes.so"),
    ("%{play-cases}",
     f"%{{python}} {tests}/kernels/Inputs/play.py --work %t --cache {build}/debian"),
    ("%{old-major}", "14" if shutil.which("clang-14") else "17"),
    ("%{llvm-major}", str(llvm_major)),
    ("%{python}", sys.executable),
    ("%{inputs}", f"{tests}/Inputs"),
    ("%{build}", build),
    ("%{source}", source),
]
config.recursiveExpansionLimit = 3
