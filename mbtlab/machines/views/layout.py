"""How a machine's diagram is arranged: which transitions share an arrow, and in what order the states stand.

A small machine gets an arrow for each transition and Graphviz's best layout. As it grows, looks are traded for room
and speed, at the three limits below.
"""

from collections import deque
from dataclasses import dataclass, replace

from mbtlab.core.pictures.picture import Marks
from mbtlab.machines.model import Machine, Transition
from mbtlab.machines.model.parts import ANY_EVENT
from mbtlab.machines.views.labels import label_parts

CROWDED = 24
"""With more transitions than this, those between two states share an arrow, and many loops are listed in the state."""
TANGLED = 60
"""With more arrows than this, states stand by their distance from the start, and the layout trades looks for speed."""
STRAIGHT = 400
"""With more arrows than this, they are not bent around the states."""
_BROAD = 6
"""With more states than this at each distance from the start, a tangle runs across the page, and so grows downwards."""


@dataclass(frozen=True)
class Layout:
    bundles: list[list[Transition]]
    """The transitions that share each arrow."""
    listed: set[str]
    """The ids of the loops that are listed inside their state, and get no arrow."""
    order: dict[str, int]
    """Each state's place down the page."""
    keeps_order: bool
    """Whether Graphviz is held to that order. Left to itself, it stretches a tangle into a long chain."""
    left_to_right: bool
    is_tangled: bool
    is_straight: bool


def layout_of(machine: Machine) -> Layout:
    bundles = _bundles(machine)
    listed: set[str] = set()
    if _is_crowded(machine):
        for bundle in bundles:
            if len(bundle) > 1 and bundle[0].target == bundle[0].source:
                listed.update(transition.id for transition in bundle)

    distances = _distances(machine)
    is_tangled = len(bundles) > TANGLED
    is_broad = is_tangled and len(distances) > _BROAD * max(distances.values())
    has_long_loop = any(is_loop(one) and len(label_parts(one)) > 1 for one in machine.transitions)
    fits_in_a_row = len(machine.states) <= 4 and not has_long_loop
    return Layout(
        bundles=bundles,
        listed=listed,
        order={name: place for place, name in enumerate(distances)},
        keeps_order=is_tangled or not machine.is_flat,
        left_to_right=machine.is_flat and (is_broad or fits_in_a_row),
        is_tangled=is_tangled,
        is_straight=len(bundles) > STRAIGHT,
    )


def is_loop(transition: Transition) -> bool:
    return transition.targets == (transition.source,)


def with_shared_labels(machine: Machine, transitions: list[Transition], marks: Marks) -> list[Transition]:
    """One transition for each label, with all the events of those that it stands for.

    Transitions that were written as one arrow share a label. In a crowded diagram so do all that differ only in their
    events. Those with different marks never do.
    """
    groups: dict[object, list[Transition]] = {}
    for one in transitions:
        likeness: object = one.copy_of or one.id
        if one.event and _is_crowded(machine):
            likeness = (one.targets, one.guard, one.actions, one.otherwise, one.rejects)
        groups.setdefault((likeness, marks.get(one.id)), []).append(one)
    shown = []
    for group in groups.values():
        if len(group) == 1:
            shown.append(group[0])
        else:
            shown.append(replace(group[0], event=_events_text(machine, group)))
    return shown


def _is_crowded(machine: Machine) -> bool:
    return len(machine.transitions) > CROWDED


def _bundles(machine: Machine) -> list[list[Transition]]:
    """The transitions grouped by arrow. Loops on one state always share theirs, or their labels would cross."""
    bundles: dict[object, list[Transition]] = {}
    for transition in machine.transitions:
        arrow: object = transition.copy_of or transition.id
        if _is_crowded(machine) or is_loop(transition):
            arrow = (transition.source, transition.targets)
        bundles.setdefault(arrow, []).append(transition)
    return list(bundles.values())


def _events_text(machine: Machine, transitions: list[Transition]) -> str:
    """Their events in a list, without those that another implies: in SCXML, `a` stands for `a.b` too."""
    events = list(dict.fromkeys(transition.event or "" for transition in transitions))
    if machine.dotted_events:
        if ANY_EVENT in events:
            return ANY_EVENT
        prefixes = tuple(f"{event}." for event in events)
        events = [event for event in events if not event.startswith(prefixes)]
    return ", ".join(events)


def _distances(machine: Machine) -> dict[str, int]:
    """How many steps lie between the start and each state, by breadth-first search, nearest first.

    A step is an arrow, or the way into or out of a composite state. States that are not reached come last, with 0.
    """
    distances = dict.fromkeys(machine.root.initial or [machine.states[0].name], 0)
    queue = deque(distances)
    while queue:
        state = machine.state[queue.popleft()]
        first_child = machine.tree.inside(state.name)[:1]
        targets = [target for transition in machine.leaving[state.name] for target in transition.targets]
        for neighbour in (state.parent, *first_child, *state.initial, *targets):
            if neighbour in machine.state and neighbour not in distances:
                distances[neighbour] = distances[state.name] + 1
                queue.append(neighbour)
    return distances | {name: 0 for name in machine.state if name not in distances}
