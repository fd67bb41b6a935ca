"""Where a page's table and its diagram of the same machine disagree.

The two seldom word a label alike, so what is compared is which state leads to which. Events are compared only if the
two use the same names for most of them.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.messages import gettext
from mbtlab.machines.model import Machine, Transition

DIAGRAM_DIFFERS = Rule("diagram-differs", None, "warning")
RULES = [DIAGRAM_DIFFERS]


class _Arrow(NamedTuple):
    """In the diagram's names."""

    source: str
    target: str


Arrows = dict[_Arrow, list[Transition]]


def check(table: Machine) -> Iterator[Finding]:
    if table.diagram is None:
        return
    listed, drawn = _without_start(_arrows(table), table, table.diagram), _arrows(table.diagram)
    outer = _outer_states(table.diagram)
    sentences = []
    stand_ins = {arrow: _stand_ins(arrow, outer) for arrow in listed}
    undrawn = [arrow for arrow in listed if drawn.keys().isdisjoint(stand_ins[arrow])]
    swept_up = _swept_up(listed, drawn)
    only_listed = [arrow for arrow in undrawn if arrow not in swept_up]
    covered = set().union(*stand_ins.values())
    only_drawn = [arrow for arrow in drawn if arrow not in covered]
    if not only_listed and 2 * len(listed) < len(drawn):  # the table is about a part, such as what timers do
        only_drawn = []
    if only_listed:
        sentences.append(gettext("Only the table has {arrows}.", arrows=_spelt(only_listed, listed, table)))
    if only_drawn:
        sentences.append(gettext("Only the diagram has {arrows}.", arrows=_spelt(only_drawn, drawn, table.diagram)))
    sentences += _other_events(listed, drawn, table)
    if sentences:
        yield DIAGRAM_DIFFERS.finding(
            [listed[arrow][0].id for arrow in only_listed],
            " ".join([gettext("This table and the page's diagram of the same states disagree."), *sentences]),
            gettext("Bring the one that is out of date into line with the other."),
            line=next((transition.line for transition in table.transitions), None),
        )


def _without_start(listed: Arrows, table: Machine, diagram: Machine) -> Arrows:
    """A table may have a name such as `none` for what the diagram draws as `[*]`."""
    start = table.first_state
    if start in table.drawn_as or any(arrow.target == start for arrow in listed):
        return listed
    return {arrow: ways for arrow, ways in listed.items() if arrow != (start, diagram.first_state)}


def _swept_up(listed: Arrows, drawn: Arrows) -> set[_Arrow]:
    """The arrows that leave an end of the diagram only because a row is for "any state", which people mean loosely."""
    states = {name for arrow in listed for name in arrow}
    ends = states - {arrow.source for arrow in drawn}
    by_row: dict[int | None, list[_Arrow]] = {}
    for arrow, transitions in listed.items():
        by_row.setdefault(transitions[0].line, []).append(arrow)
    for_any = (row for row in by_row.values() if {name for arrow in row for name in arrow} == states and len(row) > 1)
    return {arrow for row in for_any for arrow in row if arrow.source in ends}


def _arrows(machine: Machine) -> Arrows:
    """The ways from one state to another. Drawings leave out loops and refusals, and tables the start and the end."""
    arrows: Arrows = {}
    for transition in machine.transitions:
        if machine.state[transition.source].kind == "state" and not transition.source.startswith("(start"):
            for target in _states_reached(machine, transition.target) - {transition.source}:
                ends = (machine.drawn_as.get(name, name) for name in (transition.source, target))
                arrows.setdefault(_Arrow(*ends), []).append(transition)
    return dict(sorted(arrows.items(), key=lambda item: (item[1][0].line or 0, item[0])))


def _states_reached(machine: Machine, target: str) -> set[str]:
    """The target itself, or the states beyond it if it is a choice."""
    reached = [target]
    for name in reached:
        if machine.state[name].kind != "state":
            reached += [one.target for one in machine.leaving.get(name, ()) if one.target not in reached]
    return {name for name in reached if machine.state[name].kind == "state"}


def _outer_states(diagram: Machine) -> dict[str, set[str]]:
    """For each state, itself and the states around it."""
    return {state.name: set(diagram.tree.lineage(state.name)) for state in diagram.states}


def _stand_ins(listed: _Arrow, outer: dict[str, set[str]]) -> set[_Arrow]:
    """The arrows that would draw it. One at the border of a composite state stands for rows of the states in it."""
    return {_Arrow(*ends) for ends in product(outer.get(listed.source, ()), outer.get(listed.target, ()))}


def _other_events(listed: Arrows, drawn: Arrows, table: Machine) -> Iterator[str]:
    shared = [arrow for arrow in listed if arrow in drawn]
    differing = [arrow for arrow in shared if _events(listed[arrow]) != _events(drawn[arrow])]
    if 2 * len(differing) > len(shared):
        return
    for arrow in differing:
        ours, theirs = _events(listed[arrow]), _events(drawn[arrow])
        is_reworded = len(ours) == len(theirs) and all(any(_are_alike(one, other) for other in theirs) for one in ours)
        if ours and theirs and not is_reworded:
            yield gettext(
                "For {arrow}, the table has `{listed}` and the diagram `{drawn}`.",
                arrow=_spelt([arrow], listed, table),
                listed=", ".join(one.event or "" for one in listed[arrow]),
                drawn=", ".join(one.event or "" for one in drawn[arrow]),
            )


def _are_alike(one: str, other: str) -> bool:
    """Whether one event's name only adds to the other's, be it a word or a particle, and has the same numbers."""
    shorter, longer = sorted((one, other), key=len)
    if shorter in longer:
        return True
    added = [kind for kind, *_ in SequenceMatcher(None, shorter, longer).get_opcodes() if kind != "equal"]
    return set(added) == {"insert"} and len(added) <= 2 and re.findall(r"\d+", one) == re.findall(r"\d+", other)


def _events(transitions: list[Transition]) -> set[str]:
    """Without spaces, brackets and case, and without those that were made up for an arrow with no label."""
    named = (one.event for one in transitions if one.event and not one.has_made_up_event)
    return {re.sub(r"[][\s()（）［］「」]", "", event.casefold()) for event in named}


def _spelt(arrows: list[_Arrow], transitions: Arrows, machine: Machine) -> str:
    names = {machine.drawn_as.get(state.name, state.name): state.name for state in machine.states}
    sources: dict[tuple[str, int | None], list[str]] = {}  # a row for "any state" is named once
    for arrow in arrows:
        sources.setdefault((names[arrow.target], transitions[arrow][0].line), []).append(names[arrow.source])
    return ", ".join(
        gettext("{source} → {target} (line {line})", source=" / ".join(leaving), target=target, line=line)
        for (target, line), leaving in sources.items()
    )
