"""The builds that optimise across files, and so take more than one pair of flags."""
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .builds import Build, is_current, make, mark_current, remove
from .layout import DRIVER, LLVM_TOOLS, PROFDATA, XPGO as COMMAND
from .measurement import raw_profiles, run_afresh
from .process import Command, run
from .programs import Workload
from .toolchains import STOCK, XPGO, Toolchain

BOLT = str(LLVM_TOOLS / "llvm-bolt")
BOLT_FLAGS = ("-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions",
              "-split-all-cold", "-split-eh", "-icf=safe")


def with_thin_lto(like: Build, folder: Path, profile: Path, *flags: str) -> Build:
    common = ("-flto=thin", *STOCK.use_flags(profile), *flags)
    # BOLT needs the relocations.
    linking = (*common, "-O2", "-fuse-ld=lld", "-Wl,--emit-relocs")
    build = replace(like, folder=folder, compile_flags=common, link_flags=linking, profile=profile)
    make([build])
    return build


def apply_bolt(linked: Build, result: Build, workload: Workload) -> None:
    """BOLT counts for itself, since a virtual machine has no branch records."""
    counts = result.folder / "bolt.fdata"
    run([BOLT, linked.executable, "-instrument", f"-instrumentation-file={counts}",
         "-o", result.executable])
    result.run(workload.training)
    run([BOLT, linked.executable, f"-data={counts}", *BOLT_FLAGS, "-o", result.executable])


def stock_at_best(instrumented: Build, folder: Path, workload: Workload) -> Build:
    """ThinLTO, the context-sensitive second round, and BOLT."""
    first = STOCK.train(instrumented, workload)
    result = replace(instrumented, folder=folder)
    recipe = repr([instrumented.recipe(), first.stat().st_mtime_ns, BOLT_FLAGS])
    if not is_current(result.executable, recipe):
        raw, both = raw_profiles(folder / "second"), folder / "both.profdata"
        second = with_thin_lto(instrumented, raw.parent, first, f"-fcs-profile-generate={raw}")
        run_afresh(second, workload.training)
        run([PROFDATA, "merge", first, raw, "-o", both])
        apply_bolt(with_thin_lto(instrumented, folder / "linked", both), result, workload)
        mark_current(result.executable, recipe)
    return result


def makefile(build: Build) -> str:
    """The plain build, with make's compiler in place of its own."""
    def line(command: Command) -> str:
        return f"$(CC) {shlex.join(map(str, command[1:])).replace('$', '$$')}"

    sources = build.program.sources()
    steps = [f"step{number}" for number in range(len(sources))]
    return "\n".join([
        f"all: {' '.join(steps)}",
        f"\t{line(build.link_command(*map(build.object, sources)))}",
        *(f"{step}:\n\t{line(build.compile_command(source, '-o', build.object(source)))}"
          for step, source in zip(steps, sources)), ""])


def xpgo_optimize(instrumented: Build, folder: Path, workload: Workload) -> Build:
    """One command on the plain build, which is left to choose its own flags."""
    result = Build(instrumented.program, instrumented.target, folder, DRIVER)
    if not is_current(result.executable, recipe := result.recipe()):
        remove(folder)
        folder.mkdir(parents=True)
        (folder / "Makefile").write_text(makefile(result))
        build = shlex.join(["make", "-sC", str(result.program.tree()), "-f", f"{folder}/Makefile"])
        train = shlex.join(map(str, result.run_command(workload.training)))
        run([COMMAND, "optimize", "--build", f"{build} -j$(nproc)",
             "--train", f"{train} > /dev/null"], folder)
        mark_current(result.executable, recipe)
    return result


@dataclass(frozen=True)
class WholeProgram:
    name: str
    title: str
    toolchain: Toolchain
    build: Callable[[Build, Path, Workload], Build]  # From the toolchain's instrumented build.


STOCK_AT_BEST = WholeProgram("best", "Stock Clang at its best", STOCK, stock_at_best)
XPGO_OPTIMIZE = WholeProgram("optimize", "`xpgo optimize`", XPGO, xpgo_optimize)
