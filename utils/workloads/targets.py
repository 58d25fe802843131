"""The machines that a program can be built for and run on."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    triple: str = ""  # Empty for the host.
    more_flags: tuple[str, ...] = ()
    native_loader: str = ""  # Set if the host runs the target's programs without qemu.

    @property
    def flags(self) -> tuple[str, ...]:
        return (f"--target={self.triple}", *self.more_flags) if self.triple else ()

    @property
    def sysroot(self) -> str:
        return f"/usr/{self.triple}"

    @property
    def emulator(self) -> tuple[str, ...]:
        if not self.triple or self.native_loader:
            return ()
        # The loader would take the host's own 32-bit libc, with which fork hangs.
        own_libc = ("-E", f"LD_LIBRARY_PATH={self.sysroot}/lib") if self.name == "i386" else ()
        return (f"qemu-{self.name}", "-L", self.sysroot, *own_libc)

    @property
    def tools(self) -> dict[str, str]:
        needed = [self.native_loader or f"qemu-{self.name}", f"{self.triple}-ld",
                  f"{self.sysroot}/include"]
        return dict.fromkeys(needed, f"utils/setup {self.name}") if self.triple else {}


HOST = Target("host")
TARGETS = {target.name: target for target in (
    HOST,
    Target("s390x", "s390x-linux-gnu"),
    Target("ppc64", "powerpc64-linux-gnu"),
    Target("mips64", "mips64-linux-gnuabi64"),
    Target("ppc64le", "powerpc64le-linux-gnu"),
    Target("sparc64", "sparc64-linux-gnu"),
    Target("riscv64", "riscv64-linux-gnu"),
    Target("aarch64", "aarch64-linux-gnu"),
    Target("arm", "arm-linux-gnueabihf"),
    Target("mips", "mips-linux-gnu"),
    Target("i386", "i686-linux-gnu"),
    # GNU ld warns of Clang's default, a PLT that is both written and run.
    Target("ppc", "powerpc-linux-gnu", ("-msecure-plt",)),
)}
NATIVE_I686 = Target("i386", "i686-linux-gnu", native_loader="/lib/ld-linux.so.2")
MAIN_CROSS_TARGETS = ("s390x", "ppc64", "mips64")
