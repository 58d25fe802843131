"""What describes a real program: where it comes from, how it is compiled, and what it is run on."""
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .. import debian_source
from ..inputs import Argument
from ..layout import DRIVERS, WORK
from ..process import require


@dataclass(frozen=True)
class Workload:
    name: str
    training: tuple[Argument, ...]
    measured: tuple[Argument, ...]
    emulated: tuple[Argument, ...] = ()  # Measured under qemu, so shorter.
    threads: int = 1
    held_out: bool = False  # It judges changes to xpgo, and must not guide them.


@dataclass(frozen=True)
class Program:
    name: str
    package: str
    patterns: tuple[str, ...]  # The source files, relative to the package's tree.
    flags: tuple[str, ...]
    libraries: tuple[str, ...]
    workloads: tuple[Workload, ...]
    excluded: tuple[str, ...] = ()  # Patterns of files to leave out.
    driver: str = ""  # The file in drivers/ that has main, if the package's own does not serve.
    prepare: Callable[[Path], None] = lambda tree: None
    stable_output: Callable[[bytes], bytes] = lambda stdout: stdout
    suite: str = "trixie"

    @property
    def held_out(self) -> bool:
        return self.workloads[0].held_out

    def tree(self) -> Path:
        """The sources, fetched on first use, with a link to the driver."""
        tree = WORK / "sources" / f"{self.package}-{self.suite}"
        if not tree.exists():
            require({"apt-get": "this on Debian", "dpkg-source": "utils/setup"})
            tree.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
                unpacked = debian_source.unpack(self.suite, self.package, Path(scratch))
                self.prepare(unpacked)
                unpacked.rename(tree)
        if self.driver and not (tree / self.driver).exists():
            (tree / self.driver).unlink(missing_ok=True)
            (tree / self.driver).symlink_to(DRIVERS / self.driver)
        return tree

    def sources(self) -> list[Path]:
        """Relative, since a local function's profile name holds the path. Largest first."""
        tree = self.tree()

        def matching(*patterns: str) -> set[Path]:
            return {file for pattern in patterns if pattern for file in tree.glob(pattern)}

        files = sorted(matching(*self.patterns, self.driver) - matching(*self.excluded),
                       key=lambda file: (-file.stat().st_size, file))
        return [file.relative_to(tree) for file in files]
