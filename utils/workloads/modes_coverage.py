"""Compares xpgo's source coverage of real programs, and its cost, with stock Clang's."""
import re
from collections.abc import Sequence
from pathlib import Path

from . import profiles
from .builds import Build, make
from .inputs import Argument
from .layout import CLANG, DRIVER
from .measurement import raw_profiles, run_afresh, time_interleaved, time_ratio
from .process import Command, Failure, run
from .programs import LUA, ZSTD, Program, Workload
from .targets import HOST, MAIN_CROSS_TARGETS, TARGETS, Target

COV = "llvm-cov-22"
TIMING_ROUNDS = 7

# These choose zstd's portable code on every target.
PORTABLE = ("-O0", "-DZSTD_NO_INTRINSICS", "-DDYNAMIC_BMI2=0", "-DXXH_FORCE_MEMORY_ACCESS=0")
# Blocks under 128 KiB are not split, which zstd does by a hash of native-endian words.
SMALL_BLOCKS = "--zstd=wlog=16"
# What zstd's source makes depend on the target: each is called on one side of a test.
BY_TARGET = (
    r"MEM_swap(32|64)|MEM_write16|XXH_swap64",  # Byte order, in mem.h and xxhash.h.
    r"ZSTD_count(Leading|Trailing)Zeros64",  # Byte order, in ZSTD_NbCommonBytes.
    r"ZSTD_cpuid_bmi2",  # Only after x86's BMI1 is found, in ZSTD_cpuSupportsBmi2.
)
# What it makes depend on the threads' timing.
BY_TIMING = (
    # FIO_compressZstdFrame goes round until a worker has room for its input...
    r"setOutBuffer|AIO_ReadPool_consumeBytes|ZSTD_(toFlushNow|compressStream2|isError)",
    r"ZSTD_(setBufferExpectations|checkBufferStability)|POOL_tryAdd",
    r"(zstd_compress|zstdmt_compress|zstd_common)\.c:ERR_isError",
    r"ZSTDMT_(toFlushNow|compressStream_generic|createCompressionJob|flushProduced)",
    # ...and writes whatever output is ready, in as many pieces.
    r"AIO_WritePool_(enqueueAndReacquireWriteJob|executeWriteJob)|AIO_fwriteSparse",
    r"AIO_IOPool_(acquireJob|enqueueJob|releaseIoJob|(un)?lockJobsMutex|threadPoolActive)",
    r"POOL_add(_internal)?|isQueueFull",
    # AIO_ReadPool_getNextCompletedJob looks again after each wait.
    r"AIO_ReadPool_(findNextWaitingOffsetCompletedJob_locked|numReadsInFlight)",
    # ZSTDMT_getBuffer allocates unless a finished job has given a buffer back.
    r"zstdmt_compress\.c:ZSTD_custom(Malloc|Free)",
    # ZSTD_advanceHashSalt mixes in the jobs that a context had, which moves false matches.
    r"ZSTD_VecMask_next",
)


def covered(program: Program, target: Target, folder: Path, compiler: str, *flags: str) -> Build:
    generate = f"-fprofile-instr-generate={raw_profiles(folder)}/run.profraw"
    return Build(program, target, folder, compiler, (generate, "-fcoverage-mapping", *flags),
                 (generate,), cached=compiler == CLANG)


def export(build: Build, arguments: Sequence[Argument], *flags: str, under: Command = ()) -> str:
    run_afresh(build, arguments, under)
    merged = build.folder / "run.profdata"
    profiles.merge(raw_profiles(build.folder), merged)
    return run([COV, "export", build.executable, f"-instr-profile={merged}", *flags]).text


def cost(stock: Build, own: Build, workload: Workload) -> str:
    seconds = time_interleaved([stock, own], workload.measured, TIMING_ROUNDS, workload.threads)
    ratio = time_ratio(seconds[own], seconds[stock])
    summary = f"{ratio:.2f} of stock's CPU time with {workload.threads} thread(s)"
    if ratio > (1.2 if workload.threads == 1 else 1):
        raise Failure(summary)
    return summary


def check_lua(folder: Path) -> str:
    # Lua hashes the addresses of C strings and functions, which differ between the two programs.
    fixed = ("-DSTRCACHE_N=1", "-DSTRCACHE_M=2", "-fcoverage-mcdc")
    stock = covered(LUA, HOST, folder / "from-stock", CLANG, *fixed)
    own = covered(LUA, HOST, folder / "from--xpgo", DRIVER, *fixed)
    make([stock, own])
    workload = LUA.workloads[0]
    expected, actual = (export(build, workload.training) for build in (stock, own))
    if actual != expected:
        raise Failure(f"{COV} exports something else for {own.executable} than for stock's")
    return f"same export ({len(actual)} bytes); {cost(stock, own, workload)}"


def function_counts(build: Build, arguments: Sequence[Argument]) -> dict[str, int]:
    lcov = export(build, (SMALL_BLOCKS, *arguments), "-format=lcov")
    return {name: int(count) for count, name in re.findall(r"^FNDA:(\d+),(.*)", lcov, re.MULTILINE)}


def compare_counts(stock: Build, builds: Sequence[Build], arguments: Sequence[Argument],
                   left_out: Sequence[str]) -> str:
    counts = function_counts(stock, arguments)
    expected = {name: count for name, count in counts.items()
                if not re.fullmatch(rf"(.*:)?({'|'.join(left_out)})", name)}
    for build in builds:
        actual = function_counts(build, arguments)
        wrong = [f"{name}: {actual.get(name)}, not {count}" for name, count in expected.items()
                 if actual.get(name) != count]
        if wrong:
            raise Failure("\n".join([f"on {build.target.name}:", *wrong]))
    return (f"same counts for {len(expected)} of {len(counts)} functions, and "
            f"{sum(map(bool, expected.values()))} of {sum(map(bool, counts.values()))} that ran")


def check_zstd_counts(folder: Path) -> str:
    stock = covered(ZSTD, HOST, folder / "stock", CLANG, *PORTABLE, "-fprofile-update=atomic")
    builds = [covered(ZSTD, TARGETS[name], folder / name, DRIVER, *PORTABLE)
              for name in MAIN_CROSS_TARGETS]
    make([stock, *builds])
    one, two = (workload.training for workload in ZSTD.workloads)
    return (f"two threads: {compare_counts(stock, builds, two, BY_TARGET + BY_TIMING)}; "
            f"one: {compare_counts(stock, builds, ('--no-asyncio', *one), BY_TARGET)}")


def check_zstd_cost(folder: Path) -> str:
    stock = covered(ZSTD, HOST, folder / "stock", CLANG)
    own = covered(ZSTD, HOST, folder / "xpgo", DRIVER)
    make([stock, own])
    return "; ".join(cost(stock, own, workload) for workload in ZSTD.workloads)
