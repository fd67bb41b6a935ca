"""Texts that real code gets wrong: the empty one, long ones, mixed case, and letters outside ASCII."""

from collections.abc import Iterator
from random import Random

from mbtlab.core.logic.boundary import boundary_values
from mbtlab.core.logic.domain import MAX_TEXT
from mbtlab.core.logic.expr import Var, walk
from mbtlab.core.trace import Moment

SORTS = ("foreign", "mixed", "long", "empty")
_LONG = 300
"""The length of a long text, where nothing limits it."""
_USUAL = 7
_FOREIGN = ("éÖßñ", "김민수한", "山田さん", "ЖяΩλ")  # not a message


def texts(sort: str, var: Var, moment: Moment, chance: Random) -> Iterator[str]:
    """Some texts of one sort for an input of this step. The last has the present length, which the guards allow."""
    present = len(str(moment.step.inputs[var.name]))
    if sort == "empty":
        lengths = [0]
    elif sort == "long":
        limits = boundary_values(var, *(read.guard for read in moment.move.guards))[var]
        lengths = sorted({_longest(var), *(len(str(text)) for text in limits)}, reverse=True)
        lengths = [length for length in lengths if length > present]
    else:
        lengths = [min(max(_USUAL, present), _longest(var)), present]
    for length in dict.fromkeys(lengths):
        text = made_up(length, chance, foreign=sort == "foreign")
        if var.domain.holds(text) and (text or sort == "empty"):
            yield text


def near_misses(moment: Moment, before: Moment) -> list[str]:
    """The texts that the step's guards can compare with, in the other case. Careless code takes them for the same."""
    nodes = [node for read in moment.move.guards for node in walk(read.guard)]
    held = [before.view.values.get(node.name) if isinstance(node, Var) else node for node in nodes]
    return [text.swapcase() for text in held if isinstance(text, str) and text.swapcase() != text]


def made_up(length: int, chance: Random, *, foreign: bool) -> str:
    """Capitals and small letters by turns. If it is `foreign`, each third letter is, the first among them."""
    letters = []
    for position in range(length):
        if foreign and position % 3 == 0:
            letters.append(chance.choice(chance.choice(_FOREIGN)))
        else:
            letters.append(chance.choice("kmqxz" if position % 2 else "BDGRW"))
    return "".join(letters)


def _longest(var: Var) -> int:
    if var.domain.high is None:
        return max(_LONG, int(var.domain.low or 0))
    return min(int(var.domain.high), MAX_TEXT)
