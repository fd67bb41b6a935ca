"""The claims about a machine that are true, whether or not an exercise counts them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mbtlab.core.findings import Finding
from mbtlab.core.lint import lint
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import explore
from mbtlab.machines.model import Machine

ALSO_CALLED = {
    "unreachable-state": ["missing-transition"],
    "dead-end": ["trap", "stuck", "missing-transition"],
    "trap": ["dead-end", "stuck", "missing-transition"],
    "nondeterminism": ["guard-overlap"],
    "guard-gap": ["stuck", "missing-transition"],
}
"""The other types under which a reviewer may fairly list each finding."""


def true_claims(machine: Machine) -> Iterator[dict[str, Any]]:
    """Entries like those under `defensible`. The lint names root causes only, but what follows from one is true too."""
    graph = explore(machine, reduced=True)
    if not graph.complete:
        return
    moves = [move for move in (*graph.moves, *(start for start, _ in graph.starts)) if not move.fault]
    fired = {name for move in moves for name in move.fired}
    entered = {name for move in moves for name in move.entered}
    unreached = [state.name for state in machine.states if state.kind == "state" and state.name not in entered]

    for transition in machine.transitions:
        if not transition.rejects and transition.id not in fired:
            yield {
                "types": ["dead-transition", "unreachable-state"],
                "elements": [transition.id, transition.event],
                "context": [transition.source, transition.target],
                "says": gettext("{transition} indeed never fires.", transition=transition.id),
            }
    for name in unreached:
        says = gettext("{state} is indeed never reached.", state=name)
        yield {"types": ["unreachable-state", "dead-transition"], "elements": [name], "says": says}

    # A state that no run reaches can still be a dead end, or have guards that overlap. Starting there shows it.
    for start in (machine.root.initial, *((name,) for name in unreached)):
        started_there = replace(machine, root=replace(machine.root, initial=start))
        for finding in lint(started_there).findings:
            if finding.rule in ("dead-end", "trap", "stuck", "nondeterminism", "guard-overlap", "guard-gap"):
                yield claim_of(machine, finding)


def claim_of(machine: Machine, finding: Finding) -> dict[str, Any]:
    """A finding as an entry of a solution: the names that point at it, and those that may come along."""
    elements = [*finding.elements, *filter(None, [finding.state, finding.event])]
    context = []
    for transition in machine.transitions:
        # A finding on a state as a whole is also pointed at by the transitions that leave it.
        leaves_the_state = not finding.event and transition.source in finding.elements
        if transition.id in finding.elements or leaves_the_state:
            elements.append(transition.id)
            context += [transition.target, transition.event]
    types = [finding.rule, *ALSO_CALLED.get(finding.rule, ())]
    return {"says": finding.why, "types": types, "elements": elements, "context": context}
