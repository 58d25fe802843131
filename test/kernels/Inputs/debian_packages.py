"""Fetches kernels and C libraries from apt's Debian mirror, and keeps them for later runs.

apt works in a scratch folder, so its own settings and lists stay as they are.

usage: debian_packages.py CACHE [musl-s390x]    prints the path of that sysroot, or of Debian 11's
"""
import fcntl
import getpass
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from workloads.debian_source import KEYRING, find_mirror
from workloads.process import Failure, exit_with, run


class Archive:
    """One suite's packages for one architecture."""

    def __init__(self, suite: str, architecture: str, scratch: Path) -> None:
        (scratch / "lists/partial").mkdir(parents=True)
        (scratch / "status").touch()
        (scratch / "sources.list").write_text(
            f"deb [arch={architecture} signed-by={KEYRING}] {find_mirror()} {suite} main\n")
        settings = {"APT::Architecture": architecture, "APT::Architectures::": architecture,
                    "APT::Sandbox::User": getpass.getuser(), "Acquire::Retries": 3,
                    "Dir::Cache": scratch, "Dir::Etc::sourcelist": scratch / "sources.list",
                    "Dir::Etc::sourceparts": "-", "Dir::State::lists": scratch / "lists",
                    "Dir::State::status": scratch / "status"}
        self.options = [f"-o{name}={value}" for name, value in settings.items()]
        self.scratch = scratch
        run(["apt-get", "-qq", *self.options, "update", "--error-on=any"])

    def first_dependency(self, package: str) -> str:
        listing = run(["apt-cache", *self.options, "depends", package]).text
        if not (found := re.search(r"Depends: (\S+)", listing)):
            raise Failure(f"{package} depends on nothing")
        return found[1]

    def download(self, *packages: str) -> list[Path]:
        run(["apt-get", "-qq", *self.options, "download", *packages], self.scratch)
        return sorted(self.scratch.glob("*.deb"))


def cached(path: Path, make: Callable[[Path], Path]) -> Path:
    """`make` gets a scratch folder and returns its product. Tests that run at once share one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                make(Path(scratch)).rename(path)
    return path


def kernel(cache: Path, architecture: str, flavour: str) -> Path:
    def fetch(scratch: Path) -> Path:
        archive = Archive("bookworm", architecture, scratch)
        [package] = archive.download(archive.first_dependency(f"linux-image-{flavour}"))
        # The image comes before the modules, which take far longer to unpack.
        with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", package], stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as unpacker, \
                tarfile.open(fileobj=unpacker.stdout, mode="r|") as files:
            for file in files:
                if file.name.startswith("./boot/vmlinu"):
                    with open(scratch / "image", "wb") as image:
                        shutil.copyfileobj(files.extractfile(file), image)
                    return scratch / "image"
        raise Failure(f"{package.name} holds no kernel")

    return cached(cache / f"linux-bookworm-{flavour}", fetch)


def old_sysroot(cache: Path) -> Path:
    def fetch(scratch: Path) -> Path:
        root = scratch / "root"
        archive = Archive("bullseye", run(["dpkg", "--print-architecture"]).text, scratch)
        for package in archive.download("libc6", "libc6-dev", "linux-libc-dev", "libgcc-10-dev",
                                        "libgcc-s1"):
            run(["dpkg-deb", "--extract", package, root])
        # An absolute link, such as libpthread.so, would lead to the host's library.
        for link in list(filter(Path.is_symlink, root.rglob("*"))):
            if (target := link.readlink()).is_absolute():
                link.unlink()
                link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))
        # This name for the folder of libraries is the same on every architecture.
        [loader] = root.glob("lib/*/ld-2.31.so")
        (root / "libraries").symlink_to(loader.parent.relative_to(root))
        return root

    return cached(cache / "sysroot-bullseye", fetch)


def musl_sysroot(cache: Path) -> Path:
    """For s390x, as docs/cross-compiling.md makes one."""
    def fetch(scratch: Path) -> Path:
        for package in Archive("bookworm", "s390x", scratch).download("musl", "musl-dev"):
            run(["dpkg-deb", "--extract", package, scratch / "files"])
        root = scratch / "root"
        shutil.copytree(scratch / "files/usr/include/s390x-linux-musl", root / "usr/include")
        (root / "usr/lib").mkdir()
        libgcc = run(["clang", "--target=s390x-linux-gnu", "-print-libgcc-file-name"]).text
        gcc = Path(libgcc).parent
        for file in [*scratch.glob("files/**/lib/s390x-linux-musl/*"), *gcc.glob("crt*.o"),
                     *gcc.glob("libgcc*.a")]:
            if not file.is_symlink():
                shutil.copy(file, root / "usr/lib")
        (root / "usr/lib/libgcc_s.so").write_text("INPUT(-lgcc_eh)\n")
        (root / "lib").mkdir()
        (root / "lib/ld-musl-s390x.so.1").symlink_to("../usr/lib/libc.so")
        return root

    return cached(cache / "sysroot-musl-s390x", fetch)


def main() -> int:
    make = musl_sysroot if sys.argv[2:] == ["musl-s390x"] else old_sysroot
    print(make(Path(sys.argv[1]).absolute()))
    return 0


if __name__ == "__main__":
    exit_with(main)
