"""The names of the models that are made up for practice."""

from mbtlab.core.messages import language
from mbtlab.course.translating.catalogue import catalogue_of

UNIT = "practice"
"""One catalogue has them all, and the options that are prose. An answer file holds both in English."""


def named(text: str) -> str:
    """A name, a model's text or an option, in the learner's language."""
    catalogue = catalogue_of(UNIT, language())
    return catalogue.swapped(text) if catalogue else text


def all_named(*texts: str) -> tuple[str, ...]:
    return tuple(map(named, texts))
