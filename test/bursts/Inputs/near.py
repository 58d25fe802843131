"""usage: near.py PROFILE < TALLIES

Checks that a profile is within 10% of what its program counted for itself. Each line of the input
is a fact for stored_profile.py, with one number.
"""
import sys
from pathlib import Path

import stored_profile
from workloads.process import exit_with


def main():
    tallies = [line.split("=") for line in sys.stdin.read().split()]
    assert tallies, "the program printed nothing"
    stored_profile.check(Path(sys.argv[1]), [
        f"{name}={int(count) * 9 // 10}..{int(count) * 11 // 10}" for name, count in tallies])
    return 0


exit_with(main)
