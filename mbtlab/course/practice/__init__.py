"""Endless practice. Each module here is a subject, with `TOPICS` and `problem(random, topics)`.

`problem` gives a definition and a solution, shaped like the files of any other exercise. An exercise's name,
such as `practice-defects-7+trap`, is all that it takes to make the problem again.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module
from pkgutil import iter_modules
from random import Random

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.course.exercise import Exercise


def subjects() -> list[str]:
    return [
        module.name
        for module in iter_modules(__path__)
        if hasattr(import_module(f"{__name__}.{module.name}"), "problem")
    ]


def is_practice(name: str) -> bool:
    return name.startswith("practice-")


def practice_name(subject: str, seed: int, topics: Iterable[str] = ()) -> str:
    if not isinstance(seed, int) or seed < 0:
        raise MbtError(f"A seed is a whole number, 0 or more, not {seed!r}.")
    return "+".join([f"practice-{subject}-{seed}", *sorted(set(map(str, topics)))])


@lru_cache(maxsize=32)
def problem(name: str) -> Exercise:
    match = re.fullmatch(r"practice-(.*?)-\d+((?:\+[^+]+)*)", name)
    if not match or match[1] not in subjects():
        raise MbtError(f"There is no practice called `{name}`.{did_you_mean(match[1] if match else name, subjects())}")
    subject, topics = import_module(f"{__name__}.{match[1]}"), match[2].split("+")[1:]
    for topic in topics:
        if topic not in subject.TOPICS:
            raise MbtError(f"Practice on {match[1]} has no topic `{topic}`.{did_you_mean(topic, subject.TOPICS)}")
    return Exercise.of(name, *subject.problem(Random(name), topics))
