"""Compiles, links and runs one program with one set of flags."""
import dataclasses
import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .inputs import Argument
from .layout import BIN, DRIVER
from .process import Command, Failure, Finished, in_parallel, run
from .programs import Program
from .targets import Target


def xpgo_files() -> list[Path]:
    """The driver, the plugins and the runtime's sources."""
    return sorted(file for pattern in ("bin/xpgo*", "lib/xpgo*", "share/xpgo/**/*")
                  for file in BIN.parent.glob(pattern))


@dataclass(frozen=True)
class Build:
    program: Program
    target: Target
    folder: Path
    compiler: str
    compile_flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    profile: Path | None = None  # What the flags tell the compiler to read.
    cached: bool = False  # Whether it is kept for as long as its recipe stays the same.

    @property
    def executable(self) -> Path:
        return self.folder / self.program.name

    def object(self, source: Path) -> Path:
        return self.folder / "-".join(source.with_suffix(".o").parts)

    def compile_command(self, *files: str | Path) -> Command:
        return [self.compiler, *self.target.flags, "-O2", *self.program.flags,
                *self.compile_flags, "-c", *files]

    def link_command(self, *objects: Path) -> Command:
        return [self.compiler, *self.target.flags, *objects, *self.link_flags,
                *self.program.libraries, "-o", self.executable]

    def link(self, *objects: Path) -> Finished:
        return run(self.link_command(*objects))

    def relink(self, order: int) -> None:
        """Order 0 is that of the sources. Each other is random, and the same for every build."""
        objects = [self.object(source) for source in self.program.sources()]
        if order:
            random.Random(order).shuffle(objects)
        self.link(*objects)

    def run_command(self, arguments: Sequence[Argument]) -> Command:
        words = [word if isinstance(word, str) else str(word()) for word in arguments]
        return [*self.target.emulator, self.executable, *words]

    def run(self, arguments: Sequence[Argument], under: Command = ()) -> Finished:
        """Runs the program, and keeps only the output that is the same in every run."""
        finished = run([*under, *self.run_command(arguments)], self.folder)
        return dataclasses.replace(finished, stdout=self.program.stable_output(finished.stdout))

    def check_output(self, actual: Finished, plain: Finished) -> None:
        if actual.stdout != plain.stdout:
            raise Failure(f"{self.executable} printed {actual.stdout[:80]!r} "
                          f"({len(actual.stdout)} bytes), but the plain build printed "
                          f"{plain.stdout[:80]!r} ({len(plain.stdout)} bytes)")
        if actual.stderr != plain.stderr:
            raise Failure(f"{self.executable} said, unlike the plain build:\n{actual.stderr}")

    def recipe(self) -> str:
        """Everything that decides the executable's contents."""
        tree, sources = self.program.tree(), self.program.sources()
        files = [tree, *(tree / source for source in sources), *filter(None, [self.profile]),
                 *(xpgo_files() if self.compiler == DRIVER else [])]
        return repr([run([self.compiler, "--version"]).text, self.compile_command(),
                     self.link_command(), sources, [file.stat().st_mtime_ns for file in files]])


@dataclass(frozen=True)
class Compilation:
    diagnostics: str
    cpu_seconds: float  # A link counts only with a profile: others may build xpgo's runtime.


def is_current(product: Path, recipe: str) -> bool:
    stamp = product.with_suffix(".recipe")
    return product.exists() and stamp.exists() and stamp.read_text() == recipe


def mark_current(product: Path, recipe: str) -> None:
    product.with_suffix(".recipe").write_text(recipe)


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def make(builds: Sequence[Build], use_cache: bool = True) -> dict[Build, Compilation]:
    """Makes builds of one program, and returns those that had to be compiled.

    The builds take turns at each file, so that a busy machine slows them all alike.
    """
    tree, sources = builds[0].program.tree(), builds[0].program.sources()
    stale = [build for build in builds
             if not (use_cache and build.cached and is_current(build.executable, build.recipe()))]
    recipes = {build: build.recipe() for build in stale if build.cached}
    for build in stale:
        remove(build.folder)
        build.folder.mkdir(parents=True)
    steps = in_parallel(lambda command: run(command, tree),
                        [build.compile_command(source, "-o", build.object(source))
                         for source in sources for build in stale])
    compilations = {}
    for index, build in enumerate(stale):
        own = steps[index::len(stale)]
        link = build.link(*map(build.object, sources))
        timed = [*own, link] if build.profile else own
        compilations[build] = Compilation("".join(step.stderr for step in [*own, link]),
                                          sum(step.cpu_seconds for step in timed))
        if build.cached:
            mark_current(build.executable, recipes[build])
    return compilations
