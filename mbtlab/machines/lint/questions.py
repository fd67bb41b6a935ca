"""Where a table or a page's diagram leaves something unsaid, the findings that rest on it become one question.

A page is written for people, who fill in what it leaves out. So what it lacks is an error only if nothing else in the
page can account for it.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import TypeGuard

from mbtlab.core.findings import Finding
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.expr import Op, variables, walk
from mbtlab.core.messages import and_list, gettext, ngettext
from mbtlab.machines.lint.dead_ends import DEAD_END, TRAP
from mbtlab.machines.lint.negatives import UNSPECIFIED
from mbtlab.machines.model import Machine

_MOST_NAMED = 6
_PHRASE = re.compile(r"[ (（→]")


def as_questions(machine: Machine, findings: list[Finding]) -> list[Finding]:
    if not machine.in_page and not machine.unsaid:
        return findings
    findings = _ask_about_ends(machine, findings)
    if "otherwise" in machine.unsaid:
        findings = _ask_about_guards(machine, findings)
    findings = _one_for_all_unreached(machine, findings)
    if "otherwise" not in machine.unsaid:
        return _one_for_each_cause(findings)
    if machine.in_page or "cases" in machine.unsaid:
        findings = _ask_about_clashes(machine, findings)
        findings = [one for one in findings if not _gives_two_reasons(machine, one)]
    if _is_partly_told(machine):
        findings = [_ask_in_page(machine, one) for one in findings]
    if machine.in_page:
        findings = [_ask_about_blanks(machine, one) for one in findings if not _are_alike_only_here(machine, one)]
    return _one_for_each_cause(findings)


def _is_partly_told(machine: Machine) -> bool:
    """A sheet with actions in words leaves as much to its reader as a page does."""
    return machine.in_page or bool(machine.unread)


def _ask_in_page(machine: Machine, finding: Finding) -> Finding:
    """A loop that never ends may be meant, and data that nothing declares may have been taken wrongly."""
    if finding.severity != "error":
        return finding
    if finding.rule == TRAP.name and len(finding.elements) > 1:
        settling = _if_so(machine, "allow trap : it runs for ever")  # not a message
        fix = settling + " " + gettext("If not, add a way out.")
        return replace(finding, fix=fix).doubted(gettext("Is it meant to go on there for ever?"))
    is_in_words = bool(finding.witness) and _rests_on_words(machine, finding)
    if finding.rule in ("range", "dead-transition") and (is_in_words or _has_guessed_variables(machine)):
        return finding.doubted(gettext("Does the page mean its conditions and actions as they were read?"))
    return finding


def _ask_about_blanks(machine: Machine, finding: Finding) -> Finding:
    """A page lists what can happen, and as a rule means that all else is refused."""
    if finding.rule != UNSPECIFIED.name:
        return finding
    settling = _if_so(machine, "allow unspecified-events : refused")  # not a message
    fix = settling + " " + gettext("If not, add the missing transitions.")
    return replace(finding, fix=fix).doubted(gettext("Is the event refused in each?"))


def _are_alike_only_here(machine: Machine, finding: Finding) -> bool:
    """A page shows no outputs. So `On` and `Off`, which lead to each other, seem equivalent, and so do its outcomes."""
    if finding.rule != "equivalent-states":
        return False
    ways = [one for state in finding.elements for one in machine.leaving[state] if one.target != one.source]
    are_outcomes = all(machine.state[one.target].kind == "end" for one in ways)
    return are_outcomes or any(one.target in finding.elements for one in ways)


def _has_guessed_variables(machine: Machine) -> bool:
    """A page seldom shows all that changes a variable, or where it starts."""
    return any(not variable.declared for variable in machine.variables)


def _one_for_all_unreached(machine: Machine, findings: list[Finding]) -> list[Finding]:
    unreached = [one for one in findings if one.rule == "unreachable-state"]
    if not unreached:
        return findings
    others = [one for one in findings if one.rule != "unreachable-state"]
    if _is_entered_in_its_diagram(machine, [one.elements[0] for one in unreached]):
        return others
    merged = unreached[0]
    if len(unreached) > 1:
        states = tuple(one.elements[0] for one in unreached)
        claim = gettext("No run from {start} enters {states}.", start=machine.first_state, states=and_list(states))
        merged = replace(merged, elements=states, why=claim, remedies=())
        if not all(one.certain for one in unreached):
            merged = merged.doubted(gettext("Is that so with what could not be interpreted or searched?"))
    question = _why_unreached(machine, merged)
    if question:  # the way out of a trap may lie in the same part
        return [question, *(one for one in others if one.rule != TRAP.name or not one.certain)]
    return [merged, *others]


def _is_entered_in_its_diagram(table: Machine, states: list[str]) -> bool:
    """Whether the ways into them that the table lacks are drawn. Then `diagram-differs` has the one finding."""
    if table.diagram is None:
        return False
    listed, drawn = ({name for one in ways.transitions for name in one.targets} for ways in (table, table.diagram))
    orphans = [name for name in states if name not in listed]
    return bool(orphans) and all(table.drawn_as.get(name) in drawn for name in orphans)


def _why_unreached(machine: Machine, finding: Finding) -> Finding | None:
    """The finding as a question, if the likelier fault lies in how the page was read."""
    entered = {target for transition in machine.transitions for target in transition.targets}
    orphans = [name for name in finding.elements if name not in entered]

    # A box that no arrow enters is how people draw a second machine beside the first.
    if boxes := [name for name in orphans if any(machine.tree.inside(name))]:
        fix = gettext("If so, give it a diagram of its own. If not, add the missing way in.")
        return replace(finding, fix=fix).doubted(gettext("Is {state} a machine of its own?", state=boxes[0]))

    # A box may list what a screen shows, or hold several things that go on side by side.
    parents = [machine.state[name].parent for name in orphans]
    if machine.in_page and parents and machine.root.name not in parents:
        fix = gettext("If so, put that in a note. If not, add `[*] --> NAME` inside it, and the missing ways in.")
        return replace(finding, fix=fix).doubted(gettext("Does {state} only list its parts?", state=parents[0]))

    # Text under `from` may describe states in words, rather than name one.
    phrases = [name for name in orphans if _PHRASE.search(name) or "names" in machine.unsaid]
    if phrases and not _is_diagram(machine):
        fix = gettext("If not, write the states that it means, as in `Idle, Busy`. If so, add the missing way in.")
        return replace(finding, fix=fix).doubted(gettext("Is `{text}` the name of a state?", text=phrases[0]))

    if not finding.certain:
        return None
    if "start" in machine.unsaid:
        if _is_diagram(machine):
            fix = gettext("If not, add `[*] --> NAME`. If so, add the missing ways in.")
        else:
            fix = gettext(
                "If not, put `<!-- mbtlab: initial: NAME -->` above the table. If so, add the missing ways in."
            )
        return replace(finding, fix=fix).doubted(gettext("Does it start in {start}?", start=machine.first_state))

    if machine.explained.intersection(orphans) or (_is_partly_told(machine) and _has_guessed_variables(machine)):
        settling = _if_so(machine, "allow unreachable-state : entered from outside")  # not a message
        fix = settling + " " + gettext("If not, add the missing way in.")
        return replace(finding, fix=fix).doubted(gettext("Is there a way in that is not shown here?"))
    return None


def _one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    """Transitions of one state and event that clash are one finding. So are a state's transitions that never fire."""
    kept = []
    by_cause: dict[tuple[str, str, str | None, str | None], list[Finding]] = {}
    for finding in findings:
        if finding.rule in ("nondeterminism", "guard-overlap"):
            by_cause.setdefault((finding.rule, finding.severity, finding.state, finding.event), []).append(finding)
        elif finding.rule == "dead-transition":
            by_cause.setdefault((finding.rule, finding.severity, finding.state, None), []).append(finding)
        else:
            kept.append(finding)
    for first, *more in by_cause.values():
        ids = _elements([first, *more])
        further = [id for id in ids if id not in first.elements]
        named = and_list(further) if len(further) <= _MOST_NAMED else ", ".join([*further[:_MOST_NAMED], "…"])
        why = first.why + " " + gettext("The same goes for {ids}.", ids=named) if further else first.why
        kept.append(replace(first, elements=ids, why=why))
    return kept


def _ask_about_ends(machine: Machine, findings: list[Finding]) -> list[Finding]:
    """A state that nothing leaves may be meant as an end. The page may say elsewhere that it is."""
    stops = [one for one in findings if one.rule in (DEAD_END.name, TRAP.name) and len(one.elements) == 1]
    if "ends" not in machine.unsaid:
        stops = [one for one in stops if one.elements[0] in machine.explained]
    others = [one for one in findings if one not in stops]
    # The page's diagram marks the end, is asked about it, or has a way out that `diagram-differs` reports.
    accounted_for = {*machine.drawn_as, *machine.called_ends}
    stops = [one for one in stops if one.elements[0] not in accounted_for]
    if not stops:
        return others
    states = _elements(stops)
    if _is_diagram(machine):
        claim = gettext("Nothing leads out of {states}, and the diagram does not say why.", states=and_list(states))
    else:
        claim = gettext("Nothing leads out of {states}, and the table does not say why.", states=and_list(states))
    fix = _if_so(machine, "final: " + ", ".join(map(quote, states))) + " " + gettext("If not, add a way out.")
    question = replace(stops[0], elements=states, why=claim, fix=fix)
    return [*others, question.doubted(ngettext("Is it an end?", "Are they ends?", len(states)))]


def _ask_about_guards(machine: Machine, findings: list[Finding]) -> list[Finding]:
    """People list what is allowed, and a condition there is a precondition. A gap between limits stays an error."""
    gaps = [one for one in findings if one.rule in ("guard-gap", "stuck") and _is_precondition(machine, one)]
    others = [one for one in findings if one not in gaps]
    gaps = [one for one in gaps if one.rule == "guard-gap"]
    if not gaps:
        return others
    claim = gettext("Nothing says what happens when the condition fails for {cells}.", cells=_cells(machine, gaps))
    settling = _if_so(machine, "allow guard-gap : refused")  # not a message
    fix = settling + " " + gettext("If not, add a transition for each case.")
    question = replace(gaps[0], elements=_elements(gaps), why=claim, fix=fix)
    return [*others, question.doubted(gettext("Is the event refused then?"))]


def _is_precondition(machine: Machine, finding: Finding) -> bool:
    """Whether the guards are in words or, in a page, there is just one, or the gap lies beyond all their limits."""
    rows = [one for one in machine.leaving.get(finding.state or "", ()) if one.event == finding.event]
    if machine.in_page and (len(rows) <= 1 or _lies_beyond_limits(machine, finding)):
        return True
    return _rests_on_words(machine, finding)


def _lies_beyond_limits(machine: Machine, gap: Finding) -> bool:
    """As -1 does for `n = 0` and `n > 0`. A writer leaves out the values that cannot be."""
    guards = [machine.transition[id].guard for id in gap.elements if id in machine.transition]
    limits = [node for guard in guards for node in walk(guard) if _is_number(node)]
    values = [value for value in gap.witness.values() if _is_number(value)]
    signs = {node.op for guard in guards for node in walk(guard) if isinstance(node, Op)}
    if signs <= {">", ">="} or signs <= {"<", "<="}:
        return bool(signs)
    if not limits:  # `tries < most` and `tries == most`
        return "==" in signs
    return any(not min(limits) <= value <= max(limits) for value in values)


def _is_number(value: object) -> TypeGuard[int | Fraction]:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


def _rests_on_words(machine: Machine, finding: Finding) -> bool:
    """Whether its conditions are in words. In a page one such is enough, as it may only reword a limit."""
    in_words = [isinstance(value, bool | None) for value in finding.witness.values()]
    return all(in_words) or (machine.in_page and any(in_words))


def _ask_about_clashes(machine: Machine, findings: list[Finding]) -> list[Finding]:
    """A reader may tell two transitions apart by what means nothing here. Limits that overlap stay an error."""
    clashes = [one for one in findings if one.rule == "nondeterminism" and _may_differ_in_words(machine, one)]
    if not clashes:
        return findings
    others = [one for one in findings if one not in clashes]
    claim = gettext("No guard says which transition is taken for {cells}.", cells=_cells(machine, clashes))
    settling = _if_so(machine, "allow nondeterminism : the cases exclude each other")  # not a message
    fix = settling + " " + gettext("If not, give them guards that exclude each other.")
    question = replace(clashes[0], elements=_elements(clashes), why=claim, fix=fix)
    return [*others, question.doubted(gettext("Are they for cases that exclude each other?"))]


def _may_differ_in_words(machine: Machine, clash: Finding) -> bool:
    first, second = (machine.transition[id] for id in clash.elements)
    if (first.guard is True) != (second.guard is True):  # no condition may mean "otherwise"
        return True
    if _are_unrelated(machine, clash):
        return True
    if not _rests_on_words(machine, clash):  # limits overlap
        return False
    is_worded_alike = (first.guard, first.actions) == (second.guard, second.actions)
    return not first.event or not is_worded_alike or "cases" in machine.unsaid


def _gives_two_reasons(machine: Machine, finding: Finding) -> bool:
    """Whether two arrows go the same way under different conditions in words. Neither is then redundant."""
    if finding.rule != "guard-overlap" or not finding.witness:
        return False
    return _rests_on_words(machine, finding) or _are_unrelated(machine, finding)


def _are_unrelated(machine: Machine, clash: Finding) -> bool:
    """As `speed > 500` and `key = 0` are, where the conditions are what happens. They seldom come at one moment."""
    first, second = ({var.name for var in variables(machine.transition[id].guard)} for id in clash.elements)
    return "cases" in machine.unsaid and first.isdisjoint(second)


def _is_diagram(machine: Machine) -> bool:
    return bool(machine.aside)


def _if_so(machine: Machine, line: str) -> str:
    if _is_diagram(machine):
        return gettext("If so, add the line `{line}` to the diagram.", line=machine.aside + line)
    if machine.in_page:
        return gettext("If so, put `<!-- mbtlab: {line} -->` above the table.", line=line)
    return gettext("If so, add a row with the one cell `{line}`.", line=line)


def _elements(findings: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(element for one in findings for element in one.elements))


def _cells(machine: Machine, findings: Iterable[Finding]) -> str:
    """The first few places, each as its state and, unless its transitions have none, its event."""
    places = []
    for one in findings:
        if any(way.event and way.event == one.event for way in machine.leaving.get(one.state or "", ())):
            places.append(gettext("`{event}` in {state}", event=one.event, state=one.state))
        else:
            places.append(str(one.state))
    listed = list(dict.fromkeys(places))
    return ", ".join(listed if len(listed) <= _MOST_NAMED else [*listed[:_MOST_NAMED], "…"])
