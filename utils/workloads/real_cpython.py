"""CPython by its own PGO flow on the host, and through xpgo optimize for another target."""
import re
from pathlib import Path

from . import debian_source
from .layout import CLANG, DRIVERS
from .process import Failure
from .real_checks import JOBS, Account, Trial

# These start no other Python, which qemu could not run.
TRAINING = ("test_array", "test_binascii", "test_bisect", "test_cmath", "test_difflib",
            "test_float", "test_heapq", "test_operator")
CHECKS = ("test_dict", "test_long", "test_tuple", "test_string", "test_fractions",
          "test_csv", "test_bigmem", "test_math", "test_collections", "test_set",
          "test_descr", "test_codeccallbacks", "test_pickletools", "test_textwrap")
# Runs the tests that its arguments name, and lists the extension modules that they load.
TRAINER = DRIVERS / "cpython_train.py"


def check_modules(build: Path, account: Account) -> int:
    loaded = set((build / "loaded-modules").read_text().split())
    missing = [name for name in loaded if f"PyInit_{name}" not in account.functions]
    if missing or not loaded:
        raise Failure(f"the profile lacks extension modules that ran: {', '.join(missing)}")
    return len(loaded)


def finish(trial: Trial, folder: str, account: Account, seconds: float) -> str:
    modules = check_modules(trial.tree / folder, account)
    said = trial.run([*trial.target.emulator, "./python", "-m", "test", *CHECKS], folder).text
    tests = re.findall(r"Total tests: run=([\d,]+)", said)[0]
    return f"{account.describe(seconds)}, {modules} extension modules, {tests} tests pass"


def follow_own_flow(trial: Trial) -> str:
    trial.run(["./configure", "--enable-optimizations", "CC=xpgo-clang"])
    seconds = trial.run([
        "make", JOBS, f"PROFILE_TASK={TRAINER} --pgo",
        "EXTRA_CFLAGS=-fsave-optimization-record -foptimization-record-passes=xpgo"]).cpu_seconds
    account = trial.check_account(trial.tree / "python", "code.profclangd", "--remarks=.")
    return finish(trial, ".", account, seconds)


def cross_build(trial: Trial) -> str:
    for folder in ("native", "cross"):
        (trial.tree / folder).mkdir()
    # A cross build needs a Python of its own version.
    trial.run(["../configure", f"CC={CLANG}", "OPT=-O0", "--disable-test-modules"], "native")
    trial.run(["make", JOBS], "native")
    configure = (
        f"../configure --host={trial.target.triple} --build=$(../config.guess)"
        " --with-build-python=../native/python --with-pkg-config=no --disable-ipv6"
        " ac_cv_file__dev_ptmx=yes ac_cv_file__dev_ptc=no")
    seconds = trial.optimize(
        "--build", f"(test -e Makefile || {configure}) && make clean && make {JOBS}",
        "--train", f"$RUN ./python '{TRAINER}' {' '.join(TRAINING)}", folder="cross")
    account = trial.check_account(trial.tree / "cross/python", folder="cross")
    return finish(trial, "cross", account, seconds)


def optimize_cpython(trial: Trial) -> str:
    debian_source.unpack("trixie", "python3.13", trial.scratch)
    return cross_build(trial) if trial.target.triple else follow_own_flow(trial)
