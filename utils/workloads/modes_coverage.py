"""Compares xpgo's source coverage of real programs, and its cost, with stock Clang's."""
import re
from collections.abc import Sequence
from pathlib import Path

from . import profiles
from .builds import Build, make
from .inputs import Argument
from .layout import CLANG, DRIVER, LLVM_TOOLS
from .measurement import raw_profiles, run_afresh, time_interleaved, time_ratio
from .process import Command, Failure, run
from .programs import LUA, PROGRAMS, ZSTD, Program, Workload
from .targets import HOST, MAIN_CROSS_TARGETS, TARGETS, Target

COV = str(LLVM_TOOLS / "llvm-cov")
TIMING_ROUNDS = 7
COMPILE_ROUNDS = 3
COST_LIMIT = 1.3  # Over stock's CPU time.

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
    if ratio > (COST_LIMIT if workload.threads == 1 else 1):
        raise Failure(summary)
    return summary


def shown_counts(build: Build, arguments: Sequence[Argument]) -> dict[str, str]:
    """Each function's, line's and branch's count, under its kind and its place."""
    counts = {}
    file = ""
    for record in export(build, arguments, "-format=lcov").splitlines():
        kind, _, fields = record.partition(":")
        if kind == "SF":
            file = fields
        elif kind == "FNDA":
            count, name = fields.split(",", 1)
            counts[f"function {name}"] = count
        elif kind in ("DA", "BRDA"):
            place, count = fields.rsplit(",", 1)
            counts[f"{'line' if kind == 'DA' else 'branch'} {file}:{place}"] = count
    return counts


def compare_with_stock(program: Program, folder: Path, *flags: str) -> str:
    """Some counts differ because stock has them wrong, so it lists those to be read."""
    stock = covered(program, HOST, folder / "from-stock", CLANG, *flags)
    own = covered(program, HOST, folder / "from--xpgo", DRIVER, *flags)
    make([stock, own])
    workload = program.workloads[0]
    expected, actual = (shown_counts(build, workload.training) for build in (stock, own))
    different = [place for place in expected | actual if expected.get(place) != actual.get(place)]
    listing = folder / "differences.txt"
    listing.write_text("".join(f"{place}: {actual.get(place)}, stock {expected.get(place)}\n"
                               for place in different))
    if not expected.keys() <= actual.keys() or len(different) > len(expected) / 50:
        raise Failure(f"counts are missing, or more than 2% differ from stock's; see {listing}")
    return (f"{len(different)} of {len(expected)} counts differ from stock's, as in {listing}; "
            f"{cost(stock, own, workload)}")


def check_lua(folder: Path) -> str:
    # Lua hashes the addresses of C strings and functions, which differ between the two programs.
    return compare_with_stock(LUA, folder, "-DSTRCACHE_N=1", "-DSTRCACHE_M=2", "-fcoverage-mcdc")


def check_jsoncpp(folder: Path) -> str:
    return compare_with_stock(PROGRAMS["jsoncpp"], folder)


def check_compile_cost(folder: Path) -> str:
    ratios = {}
    for program in (LUA, PROGRAMS["jsoncpp"]):
        stock = covered(program, HOST, folder / program.name / "stock", CLANG, "-O0")
        own = covered(program, HOST, folder / program.name / "xpgo", DRIVER, "-O0")
        rounds = [make([stock, own], use_cache=False) for _ in range(COMPILE_ROUNDS)]
        ratios[program.name] = time_ratio([each[own].cpu_seconds for each in rounds],
                                          [each[stock].cpu_seconds for each in rounds])
    summary = "-O0 compile over stock's: " + ", ".join(
        f"{name} {ratio:.2f}" for name, ratio in ratios.items())
    if max(ratios.values()) > COST_LIMIT:
        raise Failure(summary)
    return summary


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
