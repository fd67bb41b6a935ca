"""Criterion 5: states at the level where a test can observe them and bring them about."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mbtlab.core.findings import Finding, Rule
from mbtlab.core.messages import N_, and_list, gettext
from mbtlab.machines.lint.equivalence import equivalent_states
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import Machine, State

UNOBSERVABLE = Rule("unobservable-state", 5, "error")
UNCONTROLLABLE = Rule("uncontrollable-event", 5, "error")
COUNTED = Rule("counted-states", 5, "warning")
EQUIVALENT = Rule("equivalent-states", 5, "note")
IMPLEMENTATION = Rule("implementation-name", 5, "note")
CATCH_ALL = Rule("catch-all-state", 5, "note")
SIMILAR = Rule("similar-names", None, "warning")
RULES = [UNOBSERVABLE, UNCONTROLLABLE, COUNTED, EQUIVALENT, IMPLEMENTATION, CATCH_ALL, SIMILAR]

_PLUMBING = re.compile(
    r"(?i)\b(api|db|sql|https?|rpc|grpc|kafka|redis|cache|mutex|thread|callback|commit|rollback)\b"
    r"|호출 ?중|트랜잭션|커밋|롤백|캐시 |\b큐\b|呼び?出し?中|トランザクション|コミット|ロールバック"
)
"""Words from inside a program, in English, Korean and Japanese."""
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=[^\x00-\x7f])")
"""Splits `callPG_API중` into `call PG API 중`."""
_LAST_NUMBER = re.compile(r"(?P<before>.*?)(?P<number>\d{1,9})(?P<after>\D*)")
_ID = re.compile(r"[A-Za-z]?\d+")
_SHORTEST_COUNT = 3
"""So many numbered states in a row look like a count."""
_MANY_LOOPS = 4
_MOST_TRANSITIONS = 0.6
"""A state is a catch-all when `_MANY_LOOPS` events loop on it, and those loops are this share of all transitions."""


def check(survey: Survey) -> Iterator[Finding]:
    states = [state for state in survey.machine.states if state.kind == "state" and state.name in survey.reached]
    yield from _unobservable(survey, states)
    yield from _uncontrollable(survey)
    yield from _counted(survey.machine, states)
    yield from _catch_all(survey)
    yield from _similar(survey.machine)
    yield from _equivalent(survey)


def _unobservable(survey: Survey, states: list[State]) -> Iterator[Finding]:
    """States that are declared hidden, and those whose names suggest it."""
    for state in states:
        name = state.name
        if state.hidden:
            yield UNOBSERVABLE.finding(
                [name],
                gettext("A test cannot observe {state}, so the transitions into it verify nothing.", state=name),
                gettext("Merge it into the state that the user sees meanwhile."),
                state=name,
                line=state.line,
                path=survey.path_to(name),
            )
        elif _PLUMBING.search(_WORD_BREAK.sub(" ", name)):
            yield IMPLEMENTATION.finding(
                [name],
                gettext(
                    "A hint, from the name alone: {state} sounds like a step inside the implementation.", state=name
                ),
                gettext("If a test can neither see it nor cause it, merge it into the state that the user sees."),
                state=name,
                line=state.line,
            )


def _uncontrollable(survey: Survey) -> Iterator[Finding]:
    for event in survey.machine.internal:
        transitions = [t for t in survey.machine.handling.get(event, ()) if t.source in survey.reached]
        if not transitions:
            continue
        first = transitions[0]
        ids = [t.id for t in transitions]
        yield UNCONTROLLABLE.finding(
            ids,
            gettext(
                "A test cannot cause `{event}`, so it cannot choose to take {ids}.", event=event, ids=", ".join(ids)
            ),
            gettext("Use the event that a tester can cause, or add a test double that causes this one.")
            + " "
            + gettext("If the system causes it by itself, waive this, and run the tests with `--wait`."),
            state=first.source,
            event=event,
            line=first.line,
            path=survey.path_to(first.source),
        )


class _Numbered(NamedTuple):
    """A name such as `Retry2nd`: its last number, and what stands around it."""

    stem: tuple[str, str]
    number: int


def _counted(machine: Machine, states: list[State]) -> Iterator[Finding]:
    """Chains such as Try1, Try2, Try3, along which one event leads."""
    next_state = _counting_steps(machine, states)
    has_predecessor = {(target, event) for (_, event), target in next_state.items()}
    reported: set[str] = set()
    for start, event in next_state:
        if (start, event) in has_predecessor:
            continue
        chain = {start: None}  # an ordered set
        state = next_state.get((start, event))
        while state is not None and state not in chain:
            chain[state] = None
            state = next_state.get((state, event))
        if len(chain) >= _SHORTEST_COUNT and not reported.issuperset(chain):
            reported.update(chain)
            yield COUNTED.finding(
                chain,
                gettext(
                    "{states} count `{event}` in their names, so the model grows with the count.",
                    states=", ".join(chain),
                    event=event,
                ),
                gettext("Keep one state, and count in a variable with a guard."),
                state=start,
                event=event,
                line=machine.state[start].line,
            )


def _counting_steps(machine: Machine, states: list[State]) -> dict[tuple[str, str], str]:
    """For a state and an event, the target whose name is the same but for a number that is one more or one less."""
    numbered = {}
    for state in states:
        is_id = machine.unsaid and _ID.fullmatch(state.name)  # people number their states, as in `S1` and `S2`
        if not is_id and (match := _LAST_NUMBER.fullmatch(state.name)):
            numbered[state.name] = _Numbered((match["before"], match["after"]), int(match["number"]))
    steps: dict[tuple[str, str], str] = {}
    for t in machine.transitions:
        source, target = numbered.get(t.source), numbered.get(t.target)
        if t.event and source and target and source.stem == target.stem and abs(target.number - source.number) == 1:
            steps.setdefault((t.source, t.event), t.target)
    return steps


def _catch_all(survey: Survey) -> Iterator[Finding]:
    """A state on which most of the machine's transitions only loop."""
    machine = survey.machine
    valid = [t for t in machine.transitions if not t.rejects and t.source in survey.reached]
    loops = [t for t in valid if t.target == t.source]
    for state, count in sorted(Counter(t.source for t in loops).items()):
        if count / len(valid) < _MOST_TRANSITIONS:
            continue
        looping_events = {t.event for t in loops if t.source == state}
        if len(looping_events) >= _MANY_LOOPS:
            yield CATCH_ALL.finding(
                [state],
                gettext(
                    "A hint: {looping} of the {events} events only loop on {state}, so covering them says little.",
                    looping=len(looping_events),
                    events=len({t.event for t in valid}),
                    state=state,
                ),
                gettext("Split it wherever what the user can do changes."),
                state=state,
                line=machine.state[state].line,
            )


def _similar(machine: Machine) -> Iterator[Finding]:
    states = {state.name: state.line for state in machine.states}
    events = {t.event: t.line for t in reversed(machine.transitions) if t.event}  # reversed, so the first line wins
    data = {one.name: one.line for one in (*machine.variables, *machine.inputs)}
    yield from _alike(states, N_("The states `{name}` and `{other}` differ only in case or spacing, and count as two."))
    yield from _alike(events, N_("The events `{name}` and `{other}` differ only in case or spacing, and count as two."))
    yield from _alike(data, N_("The names `{name}` and `{other}` differ only in case or spacing, and count as two."))


def _alike(lines: dict[str, int | None], claim: str) -> Iterator[Finding]:
    """Each name that an earlier one equals, but for case, spaces and underscores."""
    first_spelling: dict[str, str] = {}
    for name in sorted(lines, key=lambda name: lines[name] or 0):
        folded = re.sub(r"[\s_]", "", name).casefold()
        other = first_spelling.setdefault(folded, name)
        if other != name and len(folded) > 1:  # `a` and `A` are two letters of an alphabet
            fix = gettext("Spell them alike if they are one, or make them differ more.")
            yield SIMILAR.finding([name, other], gettext(claim, name=name, other=other), fix, line=lines[name])


def _equivalent(survey: Survey) -> Iterator[Finding]:
    for group in equivalent_states(survey):
        yield EQUIVALENT.finding(
            group,
            gettext("The user can do the same things in {states}, now and later.", states=and_list(group)),
            gettext("Merge them, or add what makes them differ."),
            state=group[0],
            line=survey.machine.state[group[-1]].line,
        )
