"""Where the tools and the working files are."""
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build/workloads"

CLANG = "clang-22"
PROFDATA = "llvm-profdata-22"
DRIVER = str(ROOT / "build/bin/xpgo-clang")
XPGO = str(ROOT / "build/bin/xpgo")
PLUGIN = str(ROOT / "build/lib/xpgo.so")
