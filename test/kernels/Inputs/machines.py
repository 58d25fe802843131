"""The places where the runner plays its cases: kernels under qemu-system, and the host."""
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import debian_packages
from workloads.process import Command, Failure, require, run
from workloads.targets import HOST, TARGETS, Target

TIMEOUT_SECONDS = 800


def capture(command: Command, folder: Path, log: Path) -> None:
    with open(log, "wb") as output:
        try:
            subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output,
                           stderr=subprocess.STDOUT, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure(f"{command[0]} did not end; see {log}") from None


@dataclass(frozen=True)
class Host:
    file_system: str = ""  # Empty for the disk that the build is on.
    target: Target = HOST

    def play(self, root: Path, log: Path, cache: Path) -> None:
        folder = root / "tmp"
        folder.mkdir()
        mount = [Path(__file__).with_name("mounted"), self.file_system, folder]
        capture([*(mount if self.file_system else []), "./init", folder], root, log)


@dataclass(frozen=True)
class Guest:
    target: Target
    architecture: str  # Debian's name.
    flavour: str  # Of Debian's kernel.
    emulator: str
    arguments: str  # For the kernel.

    def add_libc(self, root: Path) -> None:
        headers = run(["llvm-readelf", "--program-headers", root / "init"]).text
        loader = re.findall(r"program interpreter: /(.*)\]", headers)[0]
        for path in (loader, "lib/libc.so.6", "lib/libgcc_s.so.1"):
            (root / path).parent.mkdir(exist_ok=True)
            shutil.copy(Path(self.target.sysroot, path), root / path)

    def play(self, root: Path, log: Path, cache: Path) -> None:
        emulator = self.emulator.split()
        require(dict.fromkeys([emulator[0], "cpio"], "utils/setup test"))
        kernel = debian_packages.kernel(cache, self.architecture, self.flavour)
        self.add_libc(root)
        for folder in ("proc", "tmp"):
            (root / folder).mkdir()
        initrd = root.with_name("initrd")
        initrd.write_bytes(run(["sh", "-c", "find . | cpio -o -H newc -R 0:0"], root).stdout)
        capture([*emulator, "-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio",
                 "-no-reboot", "-kernel", kernel, "-initrd", initrd,
                 "-append", f"{self.arguments} quiet panic=-1 cryptomgr.notests"], root, log)


MACHINES: dict[str, Host | Guest] = {
    "host": Host(),
    "tmpfs": Host("tmpfs"),
    "overlayfs": Host("overlayfs"),
    "s390x": Guest(TARGETS["s390x"], "s390x", "s390x",
                   "qemu-system-s390x -M s390-ccw-virtio -m 512", "console=ttysclp0"),
    "ppc64le": Guest(TARGETS["ppc64le"], "ppc64el", "powerpc64le",
                     "qemu-system-ppc64 -M pseries,x-vof=on -cpu power9 -m 1024", "console=hvc0"),
    "mips64el": Guest(Target("mips64el", "mips64el-linux-gnuabi64"), "mips64el", "5kc-malta",
                      "qemu-system-mips64el -M malta -cpu MIPS64R2-generic -m 256",
                      "console=ttyS0 nokaslr"),
}
