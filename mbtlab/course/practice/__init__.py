"""Endless practice. Each module here is a `Subject`, and `_subject` lists them.

A problem's name, such as `practice-defects-7+trap`, seeds the random choices, so it is all that it takes to make the
problem again. Answer files rely on that: a subject must keep drawing the same numbers in the same order.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from random import Random
from typing import Protocol

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.messages import gettext, language
from mbtlab.course.exercise import Exercise, Files

SUBJECTS = ("counting", "defects", "fixpoints", "ideas", "tables")
EXAM = "exam"
"""Asked for as a subject is, but a timed paper and no exercise: see `exam/`."""
_NAME = re.compile(r"practice-(?P<subject>.*?)-\d+(?P<topics>(?:\+[^+]+)*)")


class Subject(Protocol):
    @property
    def TOPICS(self) -> Collection[str]:
        """What a learner may ask for."""

    def problem(self, random: Random, topics: list[str]) -> Files:
        """A problem on these topics or, with none, on the subject's own choice."""


def _subject(name: str) -> Subject | None:
    """Each is imported only when it is asked for, since it brings its engines along."""
    match name:
        case "counting":
            from mbtlab.course.practice import counting

            return counting
        case "defects":
            from mbtlab.course.practice import defects

            return defects
        case "fixpoints":
            from mbtlab.course.practice import fixpoints

            return fixpoints
        case "ideas":
            from mbtlab.course.practice import ideas

            return ideas
        case "tables":
            from mbtlab.course.practice import tables

            return tables
    return None


def is_practice(name: str) -> bool:
    return name.startswith("practice-")


def practice_name(subject: str, seed: int, topics: Iterable[str] = ()) -> str:
    if not isinstance(seed, int) or seed < 0:
        raise MbtError(gettext("A seed is a whole number, 0 or more, not {given}.", given=repr(seed)))
    return "+".join([f"practice-{subject}-{seed}", *sorted(set(map(str, topics)))])


def problem(name: str) -> Exercise:
    """The problem that a name stands for."""
    return _problem(name, language())


@lru_cache(maxsize=32)
def _problem(name: str, spoken: str) -> Exercise:
    """`spoken` is only there so that the cache misses in another language."""
    match = _NAME.fullmatch(name)
    subject_name = match["subject"] if match else name
    subject = _subject(subject_name)
    if not match or not subject:
        text = gettext("There is no practice called `{name}`.", name=name)
        raise MbtError(text + did_you_mean(subject_name, [*SUBJECTS, EXAM]))
    topics = match["topics"].split("+")[1:]
    for topic in topics:
        if topic not in subject.TOPICS:
            text = gettext("Practice on {subject} has no topic `{topic}`.", subject=subject_name, topic=topic)
            raise MbtError(text + did_you_mean(topic, subject.TOPICS))
    files = subject.problem(Random(name), topics)
    return Exercise.of(name, files.definition, files.solution)
