"""Prints how many direct unconditional jumps a function ran. usage: FUNCTION PROGRAM"""
import re
import subprocess
import sys
from pathlib import Path

function, program = sys.argv[1:]
subprocess.run(["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no",
                "--compress-pos=no", f"--toggle-collect={function}", "--callgrind-out-file=runs",
                program], check=True)
runs = re.findall(r"^0x(\w+) (\d+)$", Path("runs").read_text(), re.MULTILINE)
listing = subprocess.check_output(["llvm-objdump", f"--disassemble-symbols={function}", program],
                                  text=True)
jumps = re.findall(r"^ *(\w+):.*\tjmp\t0x", listing, re.MULTILINE)
print(sum(int(count) for address, count in runs if address in jumps))
