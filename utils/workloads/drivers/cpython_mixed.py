"""Edits, compares and reformats generated text with the standard library, and prints a checksum.

usage: cpython_mixed.py ROUNDS SEED

It uses only modules that need no C extension.
"""
import collections
import difflib
import json
import re
import sys
import textwrap

SYLLABLES = "an ber co da el fi gon hu is ja ko lum me nor o pra qui ro sta tu ve wy".split()


class Dice:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, limit: int) -> int:
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2 ** 64
        return (self.state >> 33) % limit

    def word(self) -> str:
        return "".join(SYLLABLES[self.below(len(SYLLABLES))] for _ in range(1 + self.below(3)))


def one_round(dice: Dice) -> str:
    text = " ".join(dice.word() for _ in range(3000))
    edited = re.sub(r"\b(\w+)sta(\w+)\b", lambda match: f"{match[2].title()}-{match[1]}", text)
    changes = list(difflib.unified_diff(textwrap.wrap(text, 40), textwrap.wrap(edited, 40)))
    index = [{"word": word, "count": count, "share": count / len(text), "letters": sorted({*word})}
             for word, count in collections.Counter(edited.split()).most_common(400)]
    return repr([changes, json.loads(json.dumps(index, indent=1, sort_keys=True))])


def main() -> None:
    rounds, seed = map(int, sys.argv[1:])
    dice, checksum = Dice(seed), 0
    for _ in range(rounds):
        checksum = (checksum * 31 + int.from_bytes(one_round(dice).encode(), "big")) % (2 ** 61 - 1)
    print(checksum)


main()
