"""Whole applications, on the host only. CPython and Vim have megabytes of code."""
from pathlib import Path

from ..inputs import Argument, linux_headers, llvm_headers
from ..layout import CLANG, DRIVERS
from ..process import require, run
from .program import Program, Workload

CPYTHON_MODULES = (
    "config", "main", "gcmodule", "getbuildinfo", "getpath", "atexitmodule", "faulthandler",
    "posixmodule", "signalmodule", "_tracemalloc", "_suggestions", "_codecsmodule",
    "_collectionsmodule", "errnomodule", "_io/*", "itertoolsmodule", "_sre/sre", "_sysconfig",
    "_threadmodule", "timemodule", "_typingmodule", "_weakref", "_abc", "_functoolsmodule",
    "_localemodule", "_operator", "_stat", "symtablemodule", "pwdmodule")
VIM_DISABLED = ("acl", "canberra", "channel", "gpm", "gui", "libsodium", "netbeans", "nls",
                "selinux", "smack", "terminal", "xattr")
# For other systems, disabled features and other programs, or included by another file.
VIM_UNUSED = ("*_test", "channel", "create_nvcmdidxs", "dlldata", "dosinst", "gui", "gui_[!x]*",
              "gui_x11", "gui_xm*", "if_[!cx]*", "iid_ole", "iscygpty", "job", "nbdebug",
              "netbeans", "os_[!u]*", "regexp_*", "termlib", "uninstall", "vimrun", "winclip",
              "xpm_w32")


def prepare_ethereal(tree: Path) -> None:
    """The search needs only these of the endgame tables' library."""
    (tree / "src/tbprobe.h").write_text(
        "#define TB_LOSS 0\n#define TB_WIN 4\n#define TB_RESULT_FAILED 0xFFFFFFFF\n")


def prepare_cpython(tree: Path) -> None:
    """Only a built interpreter can make the headers that hold the frozen modules."""
    require({"make": "utils/setup benchmark"})
    run(["./configure", f"CC={CLANG}", "OPT=-O0", "--without-mimalloc"], tree)
    run(["make", "Python/frozen.o"], tree)


def cpython_arguments(*arguments: str) -> tuple[Argument, ...]:
    return (lambda: CPYTHON.tree() / "Lib", str(DRIVERS / "cpython_mixed.py"), *arguments)


def prepare_vim(tree: Path) -> None:
    require({"make": "utils/setup benchmark"})
    run(["./configure", f"CC={CLANG}", "CFLAGS=-O0", "--with-tlib=tinfo", "--without-x",
         *(f"--disable-{feature}" for feature in VIM_DISABLED)], tree)
    run(["make", "auto/osdef.h", "auto/pathdef.c"], tree / "src")


def vim_arguments(text: Argument, lines: int) -> tuple[Argument, ...]:
    return ("-u", "NONE", "-i", "NONE", "-N", "-n", "-es", "--cmd", f"let lines = {lines}",
            "-S", str(DRIVERS / "vim_edit.vim"), "--cmd", "autocmd BufReadCmd * :", text)


ETHEREAL = Program(
    name="ethereal",
    package="ethereal-chess",
    patterns=("src/*.c",),
    excluded=("src/uci.c", "src/syzygy.c", "src/texel.c"),
    driver="ethereal_search.c",
    flags=("-DNDEBUG", "-pthread"),
    libraries=("-lm", "-pthread"),
    workloads=(Workload("ethereal", ("0", "9"), ("1", "11")),),
    prepare=prepare_ethereal,
)
CPYTHON = Program(
    name="cpython",
    package="python3.13",
    patterns=("Objects/*.c", "Parser/**/*.c", "Python/*.c", "Python/asm_trampoline.S",
              *(f"Modules/{module}.c" for module in CPYTHON_MODULES)),
    excluded=("Python/*bytecodes.c", "Python/dup2.c", "Python/dynload_hpux.c",
              "Python/dynload_stub.c", "Python/dynload_win.c", "Python/emscripten_*.c",
              "Modules/_io/winconsoleio.c"),
    driver="cpython_run.c",
    flags=("-I.", "-IInclude", "-IInclude/internal", "-std=c11", "-fno-strict-overflow", "-DNDEBUG",
           "-DPy_BUILD_CORE", "-DPy_BUILD_CORE_BUILTIN", '-DSOABI="any"', '-DABIFLAGS=""',
           '-DPLATFORM="linux"', '-DPREFIX="/"', '-DEXEC_PREFIX="/"', '-DVERSION="3.13"',
           '-DVPATH=""', '-DPLATLIBDIR="lib"'),
    libraries=("-lm", "-ldl", "-pthread"),
    workloads=(Workload("cpython", cpython_arguments("2", "1"), cpython_arguments("15", "2"),
                        held_out=True),),
    prepare=prepare_cpython,
)
VIM = Program(
    name="vim",
    package="vim",
    patterns=("src/*.c", "src/auto/pathdef.c", "src/xdiff/*.c"),
    excluded=tuple(f"src/{name}.c" for name in VIM_UNUSED),
    flags=("-Isrc", "-Isrc/proto", "-DHAVE_CONFIG_H"),
    libraries=("-lm", "-ltinfo"),
    workloads=(Workload("vim", vim_arguments(linux_headers, 2000),
                        vim_arguments(llvm_headers, 2000), held_out=True),),
    prepare=prepare_vim,
)
