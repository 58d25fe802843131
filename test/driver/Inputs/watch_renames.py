"""Runs a command, and prints each name that it renames a file to or from in a folder."""
import ctypes
import os
import struct
import subprocess
import sys

# Watching both ends keeps the kernel from folding equal events into one.
IN_MOVE = 0xC0
HEADER = struct.Struct("iIII")

libc = ctypes.CDLL(None)
watcher = libc.inotify_init1(os.O_NONBLOCK)
assert libc.inotify_add_watch(watcher, os.fsencode(sys.argv[1]), IN_MOVE) >= 0
subprocess.run(sys.argv[2:], check=True)
events = os.read(watcher, 1 << 20)
while events:
    end = HEADER.size + HEADER.unpack_from(events)[3]
    print(events[HEADER.size:end].rstrip(b"\0").decode())
    events = events[end:]
