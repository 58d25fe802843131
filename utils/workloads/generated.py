"""Inputs that seeded generators make."""
import array
import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

from .inputs import input_file

SAMPLE_RATE = 44_100
SYLLABLES = "an ber co da el fi gon hu is ja ko lum me nor o pra qui ro sta tu ve wy".split()


def word(dice: random.Random) -> str:
    return "".join(dice.choices(SYLLABLES, k=dice.randint(1, 4)))


def value(dice: random.Random, depth: int) -> object:
    kind = dice.randrange(12 if depth else 9)
    if kind < 3:
        words = " ".join(word(dice) for _ in range(dice.randint(1, 7)))
        return words + dice.choice(["", "", "", "", ".", ': "é"\n'])
    if kind < 6:
        return dice.randrange(-100, 10 ** dice.randint(1, 9))
    if kind < 7:
        return round(dice.uniform(-1000, 1000), 3)
    if kind < 9:
        return dice.choice([True, False, None])
    if kind < 10:
        return [value(dice, depth - 1) for _ in range(dice.randrange(7))]
    return {word(dice): value(dice, depth - 1) for _ in range(dice.randrange(7))}


def records(count: int, seed: int) -> list[dict[str, object]]:
    dice = random.Random(seed)
    return [{"id": number, "owner": word(dice),
             **{f"{word(dice)}_{field}": value(dice, 3) for field in range(dice.randint(2, 8))}}
            for number in range(count)]


def json_records(count: int, seed: int) -> Path:
    """An array of objects, each with an id, an owner and nested fields."""
    return input_file(f"records-{count}-{seed}.json",
                      lambda: json.dumps(records(count, seed), indent=1).encode())


def yaml_lines(label: str, node: object, indent: str) -> Iterator[str]:
    """Maps are in block style, and the lists in them in flow style."""
    if isinstance(node, dict) and node:
        yield f"{indent}{label}"
        for key, child in node.items():
            yield from yaml_lines(f"{key}:", child, f"{indent}  ")
    elif isinstance(node, str) and ":" not in node:
        yield f"{indent}{label} {node}"
    else:
        yield f"{indent}{label} {json.dumps(node)}"


def yaml_records(count: int, seed: int) -> Path:
    """The same data as json_records."""
    return input_file(f"records-{count}-{seed}.yaml", lambda: "".join(
        f"{line}\n" for record in records(count, seed)
        for line in yaml_lines("-", record, "")).encode())


def chord(dice: random.Random) -> Iterator[int]:
    """Three fading notes over noise, as left and right samples in turn."""
    low, middle, high = (2 * math.pi * 110 * 2 ** (octave + dice.randrange(18) / 12) / SAMPLE_RATE
                         for octave in range(3))
    loudness, noise = dice.uniform(1000, 9000), dice.choice([0.002, 0.02, 0.3])
    for time in range(dice.randrange(SAMPLE_RATE // 10, SAMPLE_RATE // 2)):
        loudness *= 0.9999
        shared = math.sin(low * time) + noise * dice.random()
        yield int(loudness * (shared + math.sin(middle * time)))
        yield int(loudness * (shared + math.sin(high * time) + noise * dice.random()))


def music(seconds: int, seed: int) -> Path:
    """Raw 16-bit stereo, in the host's byte order."""
    def synthesize() -> bytes:
        dice, samples, length = random.Random(seed), array.array("h"), 2 * SAMPLE_RATE * seconds
        while len(samples) < length:
            samples.extend(chord(dice))
        return samples[:length].tobytes()

    return input_file(f"music-{seconds}-{seed}.pcm", synthesize)
