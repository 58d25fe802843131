"""The programs that are also built for other targets, and run under qemu."""
import re
from pathlib import Path

from ..inputs import LUA_SCRIPT, fewer_llvm_headers, linux_headers, llvm_headers
from ..layout import CLANG
from ..process import Failure, require, run
from .program import Program, Workload


def prepare_lua(tree: Path) -> None:
    (tree / "src/luac.c").unlink()  # A second program.
    (tree / "src/lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "any"\n')


def prepare_sqlite(tree: Path) -> None:
    require(dict.fromkeys(["tclsh", "make"], "utils/setup benchmark"))
    run(["./configure", f"CC={CLANG}", f"BUILD_CC={CLANG}", "CFLAGS=-O0"], tree)
    run(["make", "sqlite3.c"], tree)


def prepare_leveldb(tree: Path) -> None:
    for pattern in ("*/*_test.cc", "util/testutil.cc", "util/env_windows.cc", "db/leveldbutil.cc",
                    "db/c.cc", "db/dumpfile.cc", "db/repair.cc", "util/histogram.cc"):
        for unused in tree.glob(pattern):
            unused.unlink()


def verification_hash(stdout: bytes) -> bytes:
    """The rest of speedtest1's output is timings."""
    line = re.search(rb"^Verification Hash: .*", stdout, re.MULTILINE)
    if not line:
        raise Failure("speedtest1 printed no verification hash")
    return line[0]


def zstd_workload(name: str, threads: int, *flags: str) -> Workload:
    arguments = ("-7", "-q", "-c", *flags)
    return Workload(name, (*arguments, linux_headers), (*arguments, llvm_headers),
                    (*arguments, fewer_llvm_headers), threads)


LUA = Program(
    name="lua",
    package="lua5.4",
    patterns=("src/*.c",),
    # Lua seeds its hashes and pivots from the clock; fixed seeds make instruction counts repeat.
    flags=("-DLUA_USE_POSIX", "-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0"),
    libraries=("-lm",),
    workloads=(Workload("lua", (LUA_SCRIPT, "2", "1"), (LUA_SCRIPT, "12", "2"),
                        (LUA_SCRIPT, "2", "2")),),
    prepare=prepare_lua,
)
SQLITE = Program(
    name="sqlite",
    package="sqlite3",
    patterns=("sqlite3.c", "test/speedtest1.c"),
    flags=("-I.", "-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"),
    libraries=("-lm",),
    workloads=(Workload("sqlite", ("--memdb", "--verify", "--size", "5"),
                        ("--memdb", "--verify", "--size", "25"),
                        ("--memdb", "--verify", "--size", "10")),),
    prepare=prepare_sqlite,
    stable_output=verification_hash,
)
ZSTD = Program(
    name="zstd",
    package="libzstd",
    patterns=("lib/common/*.c", "lib/compress/*.c", "lib/decompress/*.c", "programs/zstdcli.c",
              "programs/util.c", "programs/timefn.c", "programs/fileio*.c"),
    flags=("-pthread", "-DZSTD_MULTITHREAD", "-DZSTD_DISABLE_ASM", "-DZSTD_NOBENCH",
           "-DZSTD_NODICT", "-DZSTD_NOTRACE", "-DZSTD_LEGACY_SUPPORT=0"),
    libraries=("-pthread",),
    workloads=(zstd_workload("zstd", 1, "--single-thread"),
               zstd_workload("zstd-2-threads", 2, "-T2", "--block-size=1048576")),
)
LEVELDB = Program(
    name="leveldb",
    package="leveldb",
    patterns=("db/*.cc", "table/*.cc", "util/*.cc", "helpers/memenv/memenv.cc"),
    driver="leveldb_store.cpp",
    flags=("-I.", "-Iinclude", "-DLEVELDB_PLATFORM_POSIX", "-DNDEBUG"),
    libraries=("-lstdc++", "-lm", "-pthread"),
    workloads=(Workload("leveldb", ("50000", "1"), ("200000", "2"), ("60000", "2")),),
    prepare=prepare_leveldb,
)
