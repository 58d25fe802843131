"""The PGO implementations that the benchmark compares, and how each builds and trains."""
import zlib
from dataclasses import dataclass
from pathlib import Path

from . import profiles
from .builds import Build, is_current, mark_current, remove
from .layout import BIN, CLANG, DRIVER, OWN_BIN
from .measurement import raw_profiles, run_afresh
from .programs import Program, Workload
from .targets import HOST


@dataclass(frozen=True)
class Toolchain:
    """One with Clang's flags and profile format."""

    name: str
    title: str
    compiler: str
    instrument_flags: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """For the names of folders. Builds of xpgo that share a work folder each have their own."""
        if self.compiler != DRIVER or BIN == OWN_BIN:
            return self.name
        return f"{self.name}-{zlib.crc32(bytes(BIN)):08x}"

    def generate_flags(self, raw: Path) -> tuple[str, ...]:
        return (f"-fprofile-generate={raw}", *self.instrument_flags)

    def use_flags(self, profile: Path) -> tuple[str, ...]:
        return (f"-fprofile-use={profile}",)

    def keep_profile(self, raw: Path, profile: Path) -> None:
        profiles.merge(raw, profile)

    def plain(self, program: Program, folder: Path) -> Build:
        return Build(program, HOST, folder, self.compiler, cached=True)

    def instrumented(self, program: Program, folder: Path) -> Build:
        flags = self.generate_flags(raw_profiles(folder))
        return Build(program, HOST, folder, self.compiler, flags, flags, cached=True)

    def optimized(self, program: Program, folder: Path, profile: Path) -> Build:
        return Build(program, HOST, folder, self.compiler, self.use_flags(profile),
                     profile=profile, cached=True)

    def train(self, instrumented: Build, workload: Workload) -> Path:
        """Returns the profile. It lasts as long as the build, to keep the builds that use it."""
        profile = instrumented.folder / f"{workload.name}-training.profile"
        recipe = repr(instrumented.run_command(workload.training))
        if not is_current(profile, recipe):
            run_afresh(instrumented, workload.training)
            self.keep_profile(raw_profiles(instrumented.folder), profile)
            mark_current(profile, recipe)
        return profile


class GccToolchain(Toolchain):
    """GCC names profiles and local functions after the object's folder, unless given -dumpdir."""

    def generate_flags(self, raw: Path) -> tuple[str, ...]:
        return (f"-fprofile-generate={raw}", "-dumpdir", "./")

    def use_flags(self, profile: Path) -> tuple[str, ...]:
        return (f"-fprofile-use={profile}", "-dumpdir", "./", "-Werror=missing-profile")

    def optimized(self, program: Program, folder: Path, profile: Path) -> Build:
        flags = (*self.use_flags(profile), "-O2", "-flto")
        return Build(program, HOST, folder, self.compiler, flags, flags, profile, cached=True)

    def keep_profile(self, raw: Path, profile: Path) -> None:
        remove(profile)
        raw.rename(profile)


STOCK = Toolchain("stock", "Stock Clang", CLANG)
ATOMIC = Toolchain("atomic", "Stock Clang, atomic", CLANG, ("-fprofile-update=atomic",))
GCC = GccToolchain("gcc", "GCC, with LTO", "gcc")
XPGO = Toolchain("xpgo", "xpgo", DRIVER)
TOOLCHAINS = {toolchain.name: toolchain for toolchain in (STOCK, ATOMIC, GCC, XPGO)}
