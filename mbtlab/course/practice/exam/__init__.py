"""An exam paper of generated multiple-choice questions.

The engines work out each right option. Each wrong one is what a particular slip gives, and says which.
"""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.messages import N_, gettext
from mbtlab.course.practice import EXAM, practice_name
from mbtlab.course.practice.exam import pairwise, states, tables, values
from mbtlab.course.practice.exam.question import Question, Setter, set_question

MINUTES_EACH = 2


class Topic(NamedTuple):
    title: str
    lesson: int
    setters: tuple[Setter, ...]


TOPICS = {
    "states": Topic(N_("State transitions"), 7, (states.invalid, states.switches, states.covered)),
    "tables": Topic(N_("Decision tables"), 4, (tables.covered, tables.gaps, tables.next_test)),
    "partitions": Topic(N_("Partitions"), 11, (values.one_of_each, values.partitions_covered, values.each_choice)),
    "boundaries": Topic(N_("Boundaries"), 11, (values.two_value, values.three_value, values.boundaries_covered)),
    "pairwise": Topic(N_("Pairwise"), 11, (pairwise.pairs, pairwise.covered, pairwise.fewest)),
}


class Paper(NamedTuple):
    name: str
    seed: int
    questions: dict[str, Question]
    """By the keys under which an answer file holds their answers, such as `states-2`."""

    @property
    def minutes(self) -> int:
        return MINUTES_EACH * len(self.questions)


def topic_of(key: str) -> Topic:
    return TOPICS[key.partition("-")[0]]


def paper(seed: int, topics: Iterable[str] = ()) -> Paper:
    """The paper of this seed, on these topics or else on all."""
    wanted = list(topics)
    name = practice_name(EXAM, seed, wanted)
    for topic in wanted:
        if topic not in TOPICS:
            text = gettext("Practice on {subject} has no topic `{topic}`.", subject=EXAM, topic=topic)
            raise MbtError(text + did_you_mean(topic, TOPICS))
    questions = {}
    for topic in TOPICS:
        if wanted and topic not in wanted:
            continue
        for number, setter in enumerate(TOPICS[topic].setters, 1):
            # Each question has its own seed, so that a change to one leaves stored answers to the others right.
            key = f"{topic}-{number}"
            questions[key] = set_question(setter, Random(f"{name} {key}"))
    return Paper(name, seed, questions)
