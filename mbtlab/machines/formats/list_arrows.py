"""The arrows of a list, and when they fire where the list has no events, or has priorities."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from typing import NamedTuple

from mbtlab.core.errors import Span
from mbtlab.core.logic.scan import unquote
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.builder import MachineBuilder
from mbtlab.machines.formats.conventions import BACK
from mbtlab.machines.formats.labels import Label
from mbtlab.machines.formats.list_states import is_state
from mbtlab.machines.formats.outline import TERMINAL
from mbtlab.machines.formats.prose import like

POLL = "step"
"""The event at which a list with no events looks at its conditions."""


class Arrow(NamedTuple):
    source: Span
    target: Span
    label: Label
    id: str | None = None
    priority: str = ""


def caused_by_the_user(arrows: list[Arrow]) -> list[Arrow]:
    """An arrow with no event or guard gets an event, where firing by itself would cut off its state's other arrows."""
    ways_out = Counter(arrow.source for arrow in arrows if is_state(arrow.target))
    kept = []
    for arrow in arrows:
        is_bare = not (arrow.label.event or arrow.label.guard) and is_state(arrow.source) and is_state(arrow.target)
        if is_bare and (ways_out[arrow.source] > 1 or arrow.source == arrow.target):
            event = Span(f"{unquote(arrow.source)} to {unquote(arrow.target)}")
            arrow = arrow._replace(label=arrow.label._replace(event=event))
        kept.append(arrow)
    return kept


def with_first_as_start(arrows: list[Arrow]) -> list[Arrow]:
    """A later row from `(new)` only adds a way in, if nothing leads to the state that the first row leaves."""
    first = arrows[0].source if arrows else TERMINAL
    has_start = any(arrow.source == TERMINAL for arrow in arrows)
    is_entered = any(arrow.target == first and arrow.source != first for arrow in arrows)
    if first == TERMINAL or not has_start or is_entered:
        return arrows
    return [Arrow(like(first, TERMINAL), Span.of(first), Label()), *arrows]


def with_ways_back(arrows: list[Arrow]) -> list[Arrow]:
    """An arrow to `previous state` becomes one to each state that leads to its source. The tester picks."""
    left = {arrow.source for arrow in arrows}
    answered = {(arrow.source, arrow.label.event) for arrow in arrows}
    kept = []
    for arrow in arrows:
        if arrow.target in left or not BACK.fullmatch(arrow.target):
            kept.append(arrow)
            continue
        before = [
            one.source for one in arrows if one.target == arrow.source and one.source not in (TERMINAL, one.target)
        ]
        said = unquote(arrow.label.event).removesuffix(f" to {arrow.target}") or arrow.source
        for state in dict.fromkeys(before):
            label = arrow.label._replace(event=f"{said} to {state}")
            if (arrow.source, label.event) not in answered:
                kept.append(Arrow(arrow.source, like(arrow.target, state), label))
        if not before:
            kept.append(arrow)
    return kept


def go_round(arrows: list[Arrow]) -> bool:
    """Whether arrows with nothing but a guard lead in a circle. Those are a controller's, which polls its inputs."""
    before: dict[str, list[str]] = {}
    for arrow in arrows:
        if arrow.label.guard and not arrow.label.event and "=" not in arrow.label.action:
            target = arrow.source if arrow.target == "stay" else arrow.target
            before.setdefault(target, []).append(arrow.source)
    try:
        TopologicalSorter(before).prepare()
    except CycleError:
        return True
    return False


def polled(arrows: list[Arrow]) -> list[Arrow]:
    """Each arrow with a guard fires at a poll. A state with no `else` waits for the next."""
    guarded = [arrow for arrow in arrows if arrow.label.guard and arrow.source != TERMINAL]
    answered = {arrow.source for arrow in arrows if arrow.label.guard in ("else", "")}
    waiting = dict.fromkeys(arrow.source for arrow in guarded if arrow.source not in answered)
    return [
        *(arrow._replace(label=arrow.label._replace(event=POLL)) if arrow in guarded else arrow for arrow in arrows),
        *(Arrow(state, like(state, "stay"), Label(POLL, like(state, "else"))) for state in waiting),
    ]


def add_priorities(builder: MachineBuilder, arrows: dict[int, Arrow]) -> None:
    """Among the arrows of one state and event, the lower priority wins. They come by the builder's number for them."""
    rivals: dict[tuple[str, str], list[int]] = {}
    for number, arrow in arrows.items():
        rivals.setdefault((arrow.source, arrow.label.event), []).append(number)
    for numbers in rivals.values():
        for winner, loser in permutations(numbers, 2):
            if int(arrows[winner].priority) < int(arrows[loser].priority):
                builder.priority(winner, loser)
                builder.note(gettext("of two rows that apply, the one with the lower priority number wins"))
