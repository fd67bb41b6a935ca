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

    for t in machine.transitions:
        if not t.rejects and t.id not in fired:
            yield {
                "types": ["dead-transition", "unreachable-state"],
                "elements": [t.id, t.event],
                "context": [t.source, t.target],
                "says": gettext("{transition} indeed never fires.", transition=t.id),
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
    arrows = [
        t
        for t in machine.transitions
        if t.id in finding.elements or (not finding.event and t.source in finding.elements)
    ]
    return {
        "says": finding.why,
        "types": [finding.rule, *ALSO_CALLED.get(finding.rule, ())],
        "elements": [*finding.elements, *filter(None, [finding.state, finding.event]), *(t.id for t in arrows)],
        "context": [name for t in arrows for name in (t.target, t.event)],
    }
