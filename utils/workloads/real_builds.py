"""Runs xpgo optimize on real programs, with their own build files unedited.

Each is built in a temporary folder outside the checkout. A case passes when all of the profile
applies, and the optimised program prints what the instrumented one did, or passes its own tests.
"""
import argparse
import contextlib
import os
import shlex
import shutil
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .inputs import LUA_SCRIPT, linux_headers
from .layout import ROOT, XPGO
from .process import Failure, require, run
from .programs import LUA, SQLITE, ZSTD, Program
from .real_checks import JOBS, Trial
from .real_cpython import optimize_cpython
from .real_redis import optimize_redis
from .targets import TARGETS


@dataclass(frozen=True)
class Recipe:
    program: Program
    build: str  # {cross} stands for `cross`, and only in a cross build.
    executable: str
    arguments: str
    cross: str = ""


RECIPES = {
    "lua-make": Recipe(
        LUA, f'make -C src clean && make -C src {JOBS} CC="$CC" SYSCFLAGS=-DLUA_USE_POSIX lua',
        "src/lua", "input.lua 1 1"),
    "zstd-cmake": Recipe(
        ZSTD, "cmake -G Ninja -S build/cmake -B out -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS={level}"
        " -DZSTD_LEGACY_SUPPORT=OFF && ninja -C out zstd", "out/programs/zstd", "-7 -T2 -c input"),
    "zstd-meson": Recipe(
        ZSTD, "meson setup out build/meson {cross} --buildtype=plain -Dc_args={level}"
        " -Dlegacy_level=0 -Dzlib=disabled -Dlzma=disabled -Dlz4=disabled"
        " -Ddefault_library=static && ninja -C out programs/zstd", "out/programs/zstd",
        "-7 -T2 -c input", '--cross-file "$XPGO_MESON_CROSS_FILE"'),
    "sqlite-configure": Recipe(
        SQLITE, "mkdir -p out && cd out && rm -f speedtest1 &&"
        " (test -e Makefile || ../configure {cross} --disable-tcl CFLAGS={level}) &&"
        # With this setting, Debian's makefile builds its parser generator for the build machine.
        " make CROSS_BUILDING=yes speedtest1", "out/speedtest1", "--memdb --verify --size 1",
        "--host={triple}"),
}


def copy_sources(program: Program, tree: Path) -> None:
    shutil.copytree(program.tree(), tree, symlinks=True)
    if program is LUA:
        # Debian replaces Lua's makefiles, and keeps the originals here.
        shutil.copytree(tree / ".pc/0001-build-system.patch", tree, dirs_exist_ok=True)
    shutil.copy(LUA_SCRIPT, tree / "input.lua")
    shutil.copy(linux_headers(), tree / "input")


def follow(recipe: Recipe, trial: Trial) -> str:
    target = trial.target
    copy_sources(recipe.program, trial.tree)
    cross = recipe.cross.format(triple=target.triple) if target.triple else ""
    seconds = trial.optimize("--build", recipe.build.format(level=trial.level, cross=cross),
                             "--train", f"$RUN {recipe.executable} {recipe.arguments} > trained")

    output = trial.run([*target.emulator, recipe.executable, *shlex.split(recipe.arguments)]).stdout
    stable = recipe.program.stable_output
    if not output or stable(output) != stable((trial.tree / "trained").read_bytes()):
        raise Failure("the optimised program's output differs from the instrumented one's")
    return trial.check_account(trial.tree / recipe.executable).describe(seconds)


@dataclass(frozen=True)
class Project:
    optimize: Callable[[Trial], str]
    targets: tuple[str, ...] = ("host", "ppc64")


PROJECTS = {name: Project(partial(follow, recipe)) for name, recipe in RECIPES.items()} | {
    "redis": Project(optimize_redis),
    "cpython": Project(optimize_cpython, ("host", "s390x")),
}


@contextlib.contextmanager
def installed_package(scratch: Path) -> Iterator[str]:
    if Path("/usr/bin/xpgo").exists():
        raise Failure("xpgo is installed already; remove it, or give --xpgo=/usr/bin/xpgo")
    dpkg = ["sudo", "dpkg"] if os.geteuid() else ["dpkg"]
    run(["cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", scratch])
    [package] = scratch.glob("*.deb")
    name = run(["dpkg-deb", "--field", package, "Package"]).text
    try:
        run([*dpkg, "--install", package])
        yield "/usr/bin/xpgo"
    finally:
        run([*dpkg, "--purge", name])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", action="append", choices=PROJECTS, help="default: all")
    parser.add_argument("--target", action="append", choices=TARGETS,
                        help="default: host, and s390x for CPython or else ppc64")
    parser.add_argument("--keep", metavar="FOLDER", help="build there, and leave the trees")
    parser.add_argument("--level", default="2", choices="0123",
                        help="the -O level of zstd and SQLite (default: 2)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--xpgo", default=XPGO, type=Path, help="the command to try")
    source.add_argument("--deb", action="store_true",
                        help="install the .deb on this machine, try that, and remove it")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    cases = [(name, TARGETS[target]) for name in options.build or PROJECTS
             for target in options.target or PROJECTS[name].targets]
    built = str(options.xpgo.absolute())
    require({built: "utils/build",
             **dict.fromkeys(["make", "meson", "tclsh", "file"], "utils/setup test"),
             **{tool: fix for _, target in cases for tool, fix in target.tools.items()}})
    failed = 0
    with contextlib.ExitStack() as stack:
        scratch = Path(options.keep or stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        xpgo = stack.enter_context(installed_package(scratch)) if options.deb else built
        for name, target in cases:
            start = time.monotonic()
            folder = Path(tempfile.mkdtemp(prefix=f"{name}-{target.name}-", dir=scratch))
            try:
                result = PROJECTS[name].optimize(
                    Trial(Path(xpgo), target, f"-O{options.level}", folder))
                print(f"ok    {name} on {target.name}: {result} "
                      f"({time.monotonic() - start:.0f} s)", flush=True)
            except Failure as failure:
                failed += 1
                print(f"FAIL  {name} on {target.name}\n"
                      f"{textwrap.indent(str(failure), ' ' * 6)}", flush=True)
            if not options.keep:
                shutil.rmtree(folder)
    return 1 if failed else 0
