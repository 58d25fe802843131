"""Kills runs of ./victim that share a profile, at random instants, and checks what they leave.

usage: kill_at_random.py [EMULATOR...]   (which runs a big-endian ./victim)
"""
import os
import random
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import stored_profile
from workloads.builds import remove
from workloads.process import Failure, exit_with

KILLS = 1000
AT_ONCE = 4
EMULATOR = sys.argv[1:]
PAUSE, TALLIES = (0.04, ">2Q") if EMULATOR else (0.002, "2Q")
ROUNDS_PER_FILE = 5  # A new file's shards are still to be set up.
PER_ROUND = {"rare": 5, "common": 15, "dispatch:seldom": 2, "dispatch:often": 18}
PROFILES, PROGRESS = Path("profiles"), Path("progress")


def check() -> None:
    """The victims may be running."""
    _, done = struct.unpack(TALLIES, PROGRESS.read_bytes())
    counts = stored_profile.read(PROFILES)
    begun, _ = struct.unpack(TALLIES, PROGRESS.read_bytes())
    for name, each in PER_ROUND.items():
        if not done * each <= counts[name] <= begun * each:
            raise Failure(f"{name} is {counts[name]}, not {done * each}..{begun * each}")


def kill_some(chance: random.Random, read_meanwhile: bool) -> None:
    alive = []
    try:
        for _ in range(AT_ONCE):
            alive.append(subprocess.Popen([*EMULATOR, "./victim"], start_new_session=True,
                                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
            time.sleep(chance.uniform(0, PAUSE))
            if not read_meanwhile and chance.random() < 0.6:
                kill(alive.pop(chance.randrange(len(alive))))
        if read_meanwhile:
            check()
    finally:
        for victim in alive:
            kill(victim)


def kill(victim: "subprocess.Popen[bytes]") -> None:
    os.killpg(victim.pid, signal.SIGKILL)
    said, _ = victim.communicate()  # The pipe ends when the forked child has gone too.
    if said or victim.returncode != -signal.SIGKILL:
        raise Failure(f"a victim ended with status {victim.returncode}: {said!r}")


def main() -> int:
    chance = random.Random(1)
    total = 0
    for number in range(KILLS // AT_ONCE):
        if number % ROUNDS_PER_FILE == 0:
            remove(PROFILES)
            PROFILES.mkdir()
            (PROFILES / "empty").touch()  # llvm-profdata needs a file, if no victim made one.
            PROGRESS.write_bytes(bytes(16))
        kill_some(chance, read_meanwhile=number % (3 * ROUNDS_PER_FILE) == ROUNDS_PER_FILE - 1)
        check()
        total += struct.unpack(TALLIES, PROGRESS.read_bytes())[1]
    print(f"{KILLS} kills, {total} rounds of work")
    return 0


if __name__ == "__main__":
    exit_with(main)
