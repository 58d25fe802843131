"""Where the tools and the working files are."""
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = (ROOT / "build/workloads").resolve()
DRIVERS = ROOT / "utils/workloads/drivers"
OWN_BIN = (ROOT / "build/bin").resolve()
BIN = Path(os.environ.get("XPGO_BIN") or OWN_BIN).resolve()

CLANG = "clang-22"
PROFDATA = "llvm-profdata-22"
DRIVER = str(BIN / "xpgo-clang")
XPGO = str(BIN / "xpgo")
PLUGIN = str(BIN.parent / "lib/xpgo.so")
