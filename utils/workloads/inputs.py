"""The files that the programs read."""
import tempfile
from collections.abc import Callable
from pathlib import Path

from .layout import LLVM_TOOLS, WORK
from .process import Failure, run

# A file that is made on first use stands in an argument list as the function that makes it.
Argument = str | Callable[[], Path]

LUA_SCRIPT = str(Path(__file__).resolve().with_name("mixed.lua"))


def input_file(name: str, make: Callable[[], bytes]) -> Path:
    """Made on first use, and then kept."""
    path = WORK / "inputs" / name
    if not path.exists():
        contents = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            partial.write(contents)
        Path(partial.name).rename(path)
    return path


def join_headers(name: str, folder: Path, size: int) -> Path:
    def join() -> bytes:
        text = b"".join(header.read_bytes() for header in sorted(folder.rglob("*.h")))
        if not text:
            raise Failure(f"{folder} has no headers to use as input; run utils/setup")
        return text[:size]

    return input_file(name, join)


def linux_headers() -> Path:
    return join_headers("linux-headers", Path("/usr/include/linux"), 4_000_000)


def llvm_headers(megabytes: int = 30) -> Path:
    folder = Path(run([LLVM_TOOLS / "llvm-config", "--includedir"]).text, "llvm")
    return join_headers(f"llvm-headers-{megabytes}", folder, megabytes * 1_000_000)


def fewer_llvm_headers() -> Path:
    return llvm_headers(10)
