"""A multiple-choice question, and how its options are chosen."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

from mbtlab.core.messages import gettext

WRONG_OPTIONS = 3


class Option(NamedTuple):
    text: str
    """Numbers and names, and no prose, since an answer file holds it."""
    why: str
    """The working of the right option, or the slip behind a wrong one."""


class Proposal(NamedTuple):
    """A question with all its slips. On some models a slip happens to give the right answer, or another slip's."""

    text: str
    """In Markdown."""
    right: Option
    slips: list[Option]
    machine: str = ""
    """The text of a state machine to draw."""


class Question(NamedTuple):
    text: str
    right: Option
    options: tuple[Option, ...]
    machine: str


Setter = Callable[[Random], Proposal]


def set_question(setter: Setter, random: Random) -> Question:
    """Ask for proposals until one has enough slips that show as different wrong answers."""
    while True:
        proposal = setter(random)
        wrong: dict[str, Option] = {}
        for slip in proposal.slips:
            if slip.text != proposal.right.text:
                wrong.setdefault(slip.text, slip)
        if len(wrong) >= WRONG_OPTIONS:
            options = [proposal.right, *random.sample(list(wrong.values()), WRONG_OPTIONS)]
            random.shuffle(options)
            return Question(proposal.text, proposal.right, tuple(options), proposal.machine)


def number(value: int, why: str) -> Option:
    return Option(str(value), why)


class Share(NamedTuple):
    """A coverage figure, and why someone would give it."""

    covered: int
    items: int
    why: str

    @property
    def percent(self) -> int:
        """A half is rounded up."""
        return (200 * self.covered + self.items) // (2 * self.items)

    def option(self) -> Option:
        working = gettext(
            "{covered} of {items} is {percent}%.", covered=self.covered, items=self.items, percent=self.percent
        )
        return Option(f"{self.percent}%", f"{self.why} {working}")


def coverage_question(text: str, right: Share, slips: list[Share], machine: str = "") -> Proposal:
    """Nobody would choose more than 100%, and an option must not be right but for its rounding."""
    likely = [slip.option() for slip in slips if slip.percent <= 100 and abs(slip.percent - right.percent) > 1]
    return Proposal(text, right.option(), likely, machine)


def listed(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))


def markdown_table(head: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(texts)
