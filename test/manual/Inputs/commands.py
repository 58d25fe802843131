"""Prints the `sh` blocks of a Markdown page as one script."""
import re
import sys
from pathlib import Path

blocks = re.findall(r"^```sh\n(.*?)^```$", Path(sys.argv[1]).read_text(), re.DOTALL | re.MULTILINE)
if not blocks:
    sys.exit(f"{sys.argv[1]} has no commands")
print("set -ex", *blocks, sep="\n")
