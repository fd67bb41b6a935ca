"""Steps that cannot fire: a value out of range, a division by zero, or a run that never rests."""

from collections.abc import Iterator

from mbtlab.core.findings import Finding, Remedy, Rule
from mbtlab.core.stepping import Fault
from mbtlab.machines.lint.survey import CUT_SHORT, Survey, when
from mbtlab.machines.model import Assign

RANGE = Rule("range", None, "error")
RULES = [RANGE]


def check(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    found: dict[tuple[str, str], Finding] = {}
    for move, n in survey.moves:
        if move.fault not in (Fault.RANGE, Fault.LIMIT):
            continue
        culprit = machine.transition[move.fired[-1]] if move.fired else None
        name = culprit.id if culprit else survey.graph.view(n).active[0]
        known = found.get((name, move.why))
        if (known and known.certain) or not (evidence := survey.evidence(n, move.when)):
            continue
        read = [a.value for a in (culprit.actions if culprit else ()) if isinstance(a, Assign)]
        details = survey.details(evidence, [*read, culprit.guard if culprit else True])
        if move.fault is Fault.LIMIT:
            details["doubt"] = CUT_SHORT
        if not known or not details["doubt"]:
            found[name, move.why] = RANGE.finding(
                dict.fromkeys([name, *move.fired]),
                f"{name} cannot {'fire' if culprit else 'be entered'}{when(details)}: {move.why}.",
                f"Guard {name} against that case, or correct its actions or the range.",
                state=culprit.source if culprit else name,
                event=move.event or None,
                line=(culprit or machine.tree[name]).line,
                remedies=(Remedy(f"Change {name}…", "put_transition", {"id": name}, complete=False),) * bool(culprit),
                **details,
            )
    yield from found.values()
