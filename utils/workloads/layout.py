"""Where the tools and the working files are."""
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = (ROOT / "build/workloads").resolve()
DRIVERS = ROOT / "utils/workloads/drivers"
OWN_BIN = (ROOT / "build/bin").resolve()
BIN = Path(os.environ.get("XPGO_BIN") or OWN_BIN).resolve()
# A build folder links to its Clang's tools. An installed xpgo is taken to suit build/'s.
LLVM_TOOLS = next(filter(Path.exists, [BIN.parent / "llvm-tools"]),
                  ROOT / "build/llvm-tools").resolve()

CLANG = str(LLVM_TOOLS / "clang")
PROFDATA = str(LLVM_TOOLS / "llvm-profdata")
DRIVER = str(BIN / "xpgo-clang")
XPGO = str(BIN / "xpgo")
PLUGIN = str(BIN.parent / "lib/xpgo.so")
