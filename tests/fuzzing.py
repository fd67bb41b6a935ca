"""Damaged files of every format. Whatever is done with one ends in a result or in an `MbtError`.

For a longer run than the tests make: `python -m tests.fuzzing SECONDS [FIRST_SEED]`.
"""

import re
import sys
import time
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import mbtlab as mbt
from mbtlab.core.loading import suffixes as known_suffixes
from mbtlab.core.loading import write
from tests.machines.random_machines import nested_text

ROOT = Path(__file__).parents[1]
BUDGET = mbt.Budget(states=60)
PIECES = [*"{}[]()<>\"'\\/:;,|#%&*=!-+.@~`\t\n\0 ", "[*]", "[H]", "-->", "--", "\n}\n", "else", "1e999", "9" * 400]
PIECES += [
    "한",
    "²",
    "٣",
    "ß",
    "İ",
    "“",
    "\U0001f600",
    "\\n",
    "null",
    "0",
    "-1",
    "1.5",
    "..",
    "/0",
    '""',
    "[]",
    "<<fork>>",
]


@cache
def samples():
    """Pairs of a suffix and a text."""
    files = sorted({*ROOT.glob("tests/cases/*/*"), *ROOT.glob("notebooks/*/*")})
    texts = set(known_suffixes()) - {".layers", ".xlsx"}
    found = [(p.suffix, p.read_text("utf-8")) for p in files if p.suffix in texts]
    login, nested = mbt.load(ROOT / "tests/cases/machines/login.fsm"), mbt.machine(nested_text(Random(3)))
    for model, suffixes in ((login, ".csv .states.csv .states.md .smv"), (nested, ".fsm .mmd .puml .scxml .md")):
        for suffix in suffixes.split():
            text = write(model, suffix)
            found.append((suffix.removeprefix(".states"), text if isinstance(text, str) else text.decode()))
    return found


def damaged(seed):
    random = Random(seed)
    suffix = random.choice(sorted({suffix for suffix, _ in samples()}))
    text = random.choice([text for own, text in samples() if own == suffix])
    for _ in range(random.choice([1, 1, 2, 4])):
        parts = re.findall(random.choice([r"\w+|\W", r"\w+|\W", r".*\n?"]), text) or [""]
        at, other = random.randrange(len(parts)), random.choice(parts)
        word = random.choice(re.findall(r"\w+", text) or [""])
        piece = random.choice(PIECES)
        parts[at] = random.choice(["", other, word, word, parts[at] * 2, parts[at] + other, parts[at] + piece, piece])
        text = "".join(parts)
    return suffix, text


def try_everything(suffix, text, *, draws=False):
    """Whether the text could be read."""
    try:
        model = mbt.read(text, suffix)
    except mbt.MbtError:
        return False
    with suppress(mbt.MbtError):
        repr(mbt.lint(model, budget=BUDGET))
    with suppress(mbt.MbtError):
        picture = mbt.draw(model)
        assert not draws or picture.svg()
    for other in (None, suffix, ".mmd", ".puml", ".scxml", ".csv", ".states.csv"):
        with suppress(mbt.MbtError):
            write(model, other)
    return True


if __name__ == "__main__":
    end, seed, read = time.monotonic() + float(sys.argv[1]), int(*sys.argv[2:3] or [0]), 0
    while time.monotonic() < end:
        try:
            read += try_everything(*damaged(seed), draws=seed % 10 == 0)
        except Exception:
            print(f"seed {seed}, {damaged(seed)[0]}:", traceback.format_exc(limit=-2), flush=True)
        seed += 1
    print(f"stopped before seed {seed}; {read} files could be read")
