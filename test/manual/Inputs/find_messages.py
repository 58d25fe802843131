"""Fails if the diagnostics page quotes a message that is nowhere in the sources."""
import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
sources = "".join(file.read_text() for part in ("clang-plugin", "llvm-passes", "runtime", "utils")
                  for file in (root / part).rglob("*.cpp"))
sources = re.sub(r'"\s+"', "", sources)  # Joins a string that runs over several lines.
cells = re.findall(r"^\| (`.*?`) \|", (root / "docs/diagnostics.md").read_text(), re.MULTILINE)
messages = [message for cell in cells for message in re.findall("`(.*?)`", cell)]
missing = [message for message in messages
           if not all(part.strip() in sources for part in message.split("..."))]
if missing or not messages:
    sys.exit(f"not in the sources: {missing}")
