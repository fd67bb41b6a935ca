"""Where a table has no place to say what the lint needs, all the findings that rest on it become one question."""

import re
from collections.abc import Iterable
from dataclasses import replace

from mbtlab.core.findings import Finding
from mbtlab.core.logic.domain import quote
from mbtlab.core.messages import and_list, gettext, ngettext
from mbtlab.machines.lint.dead_ends import DEAD_END, TRAP
from mbtlab.machines.model import Machine

_MOST_NAMED = 6
_PHRASE = re.compile(r"[ (（]")


def as_questions(machine: Machine, findings: list[Finding]) -> list[Finding]:
    if "ends" in machine.unsaid:
        findings = _ask_about_ends(machine, findings)
    if "otherwise" in machine.unsaid:
        findings = _ask_about_guards(machine, findings)
    if machine.in_page:
        findings = _one_for_each_cell(_one_for_all_unreached(machine, findings))
    return findings


def _one_for_all_unreached(machine: Machine, findings: list[Finding]) -> list[Finding]:
    """If most states are out of reach, the start that was taken from the first row is the likelier fault."""
    unreached = [one for one in findings if one.rule == "unreachable-state"]
    entered = {target for transition in machine.transitions for target in transition.targets}
    phrases = [
        one.elements[0] for one in unreached if one.elements[0] not in entered and _PHRASE.search(one.elements[0])
    ]
    if len(unreached) < 2 and not phrases:
        return findings
    others = [one for one in findings if one.rule != "unreachable-state"]
    states = [one.elements[0] for one in unreached]
    start = machine.root.initial[0]
    claim = gettext("No run from {start} enters {states}.", start=start, states=and_list(states))
    merged = replace(unreached[0], elements=tuple(states), why=claim, remedies=())
    if phrases:  # text under `from` that describes states in words, rather than names one
        fix = gettext("If not, write the states that it means, as in `Idle, Busy`. If so, add the missing way in.")
        merged = replace(merged, fix=fix).doubted(gettext("Is `{text}` the name of a state?", text=phrases[0]))
    elif "start" in machine.unsaid and 2 * len(states) >= len(machine.states):
        fix = gettext("If not, put `<!-- mbtlab: initial: NAME -->` above the table. If so, add the missing ways in.")
        merged = replace(merged, fix=fix).doubted(gettext("Does it start in {start}?", start=start))
    return [merged, *others]


def _one_for_each_cell(findings: list[Finding]) -> list[Finding]:
    """Rows of one state and event that clash are one finding, and not one for each pair of them."""
    kept = []
    clashes: dict[tuple[str, str | None, str | None], list[Finding]] = {}
    for finding in findings:
        if finding.rule in ("nondeterminism", "guard-overlap"):
            clashes.setdefault((finding.rule, finding.state, finding.event), []).append(finding)
        else:
            kept.append(finding)
    for first, *more in clashes.values():
        ids = tuple(dict.fromkeys(id for one in (first, *more) for id in one.elements))
        further = [id for id in ids if id not in first.elements]
        why = first.why + " " + gettext("The same goes for {ids}.", ids=and_list(further)) if further else first.why
        kept.append(replace(first, elements=ids, why=why))
    return kept


def _ask_about_ends(machine: Machine, findings: list[Finding]) -> list[Finding]:
    """A state that nothing leaves may be meant as an end. The page's diagram may say that it is."""
    stops = [one for one in findings if one.rule in (DEAD_END.name, TRAP.name) and len(one.elements) == 1]
    others = [one for one in findings if one not in stops]
    drawn_ends = _ends_of(machine.diagram) if machine.diagram else set()
    stops = [one for one in stops if one.elements[0].casefold() not in drawn_ends]
    if not stops:
        return others
    states = [one.elements[0] for one in stops]
    question = replace(
        stops[0],
        elements=tuple(states),
        why=gettext("Nothing leads out of {states}, and the table does not say why.", states=and_list(states)),
        fix=_if_so(machine, "final: " + ", ".join(map(quote, states))) + " " + gettext("If not, add a way out."),
    )
    return [*others, question.doubted(ngettext("Is it an end?", "Are they ends?", len(states)))]


def _ends_of(diagram: Machine) -> set[str]:
    """The states that are final, or have an arrow to `[*]`."""
    ends = {state.name for state in diagram.states if state.final}
    ends |= {transition.source for transition in diagram.transitions if transition.target.endswith("[*]")}
    return {name.casefold() for name in ends}


def _ask_about_guards(machine: Machine, findings: list[Finding]) -> list[Finding]:
    """A page lists what is allowed, and a condition there is a precondition. A gap between limits stays an error."""
    gaps = [one for one in findings if one.rule in ("guard-gap", "stuck") and _is_precondition(machine, one)]
    others = [one for one in findings if one not in gaps]
    gaps = [one for one in gaps if one.rule == "guard-gap"]
    if not gaps:
        return others
    cells = _abridged(gettext("`{event}` in {state}", event=one.event, state=one.state) for one in gaps)
    question = replace(
        gaps[0],
        elements=tuple(dict.fromkeys(element for one in gaps for element in one.elements)),
        why=gettext("The table does not say what happens when the condition fails for {cells}.", cells=cells),
        fix=_if_so(machine, "allow guard-gap : refused")
        + " "
        + gettext("If not, add a row for each case."),  # not a message
    )
    return [*others, question.doubted(gettext("Is the event refused then?"))]


def _is_precondition(machine: Machine, finding: Finding) -> bool:
    """Whether the guards are in words, or there is just one."""
    rows = [one for one in machine.leaving.get(finding.state or "", ()) if one.event == finding.event]
    return len(rows) <= 1 or all(isinstance(value, bool | None) for value in finding.witness.values())


def _if_so(machine: Machine, line: str) -> str:
    if machine.in_page:
        return gettext("If so, put `<!-- mbtlab: {line} -->` above the table.", line=line)
    return gettext("If so, add a row with the one cell `{line}`.", line=line)


def _abridged(texts: Iterable[str]) -> str:
    listed = list(texts)
    return ", ".join(listed if len(listed) <= _MOST_NAMED else [*listed[:_MOST_NAMED], "…"])
