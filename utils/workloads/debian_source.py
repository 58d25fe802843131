"""Unpacks a Debian source package from the machine's mirror, leaving apt's settings alone."""
import getpass
from pathlib import Path

from .process import Failure, run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def find_mirror() -> str:
    mirrors = run(["apt-get", "indextargets", "--format", "$(REPO_URI)",
                   "Label: Debian", "Identifier: Packages"]).text.split()
    if not mirrors:
        raise Failure("apt knows no Debian mirror to fetch sources from; run apt-get update")
    return mirrors[0]


def unpack(suite: str, package: str, scratch: Path) -> Path:
    """Returns the package's patched tree, which is inside the empty folder `scratch`."""
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "sources.list").write_text(
        f"deb-src [signed-by={KEYRING}] {find_mirror()} {suite} main\n")
    apt = ["apt-get", "-qq", "-o", f"Dir::Etc::sourcelist={scratch}/sources.list",
           "-o", "Dir::Etc::sourceparts=-", "-o", f"Dir::State::lists={scratch}/lists",
           "-o", f"Dir::Cache={scratch}", "-o", f"APT::Sandbox::User={getpass.getuser()}"]
    run([*apt, "update", "--error-on=any"])
    run([*apt, "source", "--download-only", "--only-source", package], scratch)
    # apt has checked the files against the signed index, so the uploader's key is not needed.
    run(["dpkg-source", "-q", "--no-check", "-x", *scratch.glob("*.dsc"), "tree"], scratch)
    return scratch / "tree"
