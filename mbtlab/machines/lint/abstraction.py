"""Criterion 5: states at the level where a test can observe them and bring them about."""

import re
from collections import Counter
from collections.abc import Iterator

from mbtlab.core.findings import Finding, Rule
from mbtlab.machines.lint.equivalence import equivalent_states
from mbtlab.machines.lint.survey import Survey
from mbtlab.machines.model import State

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
_CHAIN, _MANY_LOOPS, _MOST = 3, 4, 0.6


def check(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    states = [state for state in machine.states if state.kind == "state" and state.name in survey.reached]
    for state in states:
        if state.hidden:
            yield UNOBSERVABLE.finding(
                [state.name],
                f"A test cannot observe {state.name}, so the transitions into it verify nothing.",
                "Merge it into the state that the user sees meanwhile.",
                state=state.name,
                line=state.line,
                path=survey.path_to(state.name),
            )
        elif _PLUMBING.search(_words(state.name)):
            yield IMPLEMENTATION.finding(
                [state.name],
                f"A hint, from the name alone: {state.name} sounds like a step inside the implementation.",
                "If a test can neither see it nor cause it, merge it into the state that the user sees.",
                state=state.name,
                line=state.line,
            )
    for event in machine.internal:
        if users := [t for t in machine.transitions if t.event == event and t.source in survey.reached]:
            yield UNCONTROLLABLE.finding(
                [t.id for t in users],
                f"A test cannot cause `{event}`, so it cannot choose to take {', '.join(t.id for t in users)}.",
                "Use the event that a tester can cause, or add a test double that causes this one.",
                state=users[0].source,
                event=event,
                line=users[0].line,
                path=survey.path_to(users[0].source),
            )
    yield from _counted(survey, states)
    yield from _catch_all(survey)
    yield from _similar(survey)
    for group in equivalent_states(survey):
        yield EQUIVALENT.finding(
            group,
            f"The user can do the same things in {' and '.join(group)}, now and later.",
            "Merge them, or add what makes them differ.",
            state=group[0],
            line=machine.state[group[-1]].line,
        )


def _words(name: str) -> str:
    """`callPG_API중` as `call PG API 중`."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=[^\x00-\x7f])", " ", name)


def _counted(survey: Survey, states: list[State]) -> Iterator[Finding]:
    numbered = {
        state.name: (match[1], match[3], int(match[2]))
        for state in states
        if (match := re.fullmatch(r"(.*?)(\d{1,9})(\D*)", state.name))
    }
    links: dict[tuple[str, str], str] = {}
    for t in survey.machine.transitions:
        if t.event and t.source in numbered and t.target in numbered:
            (*stem, number), (*other, following) = numbered[t.source], numbered[t.target]
            if stem == other and abs(following - number) == 1:
                links.setdefault((t.source, t.event), t.target)
    continued = {(target, event) for (_, event), target in links.items()}
    reported: set[str] = set()
    for start, event in links:
        chain, state = {start: None}, start
        while (start, event) not in continued and (state := links.get((state, event), start)) not in chain:
            chain[state] = None
        if len(chain) >= _CHAIN and not reported.issuperset(chain):
            reported.update(chain)
            yield COUNTED.finding(
                chain,
                f"{', '.join(chain)} count `{event}` in their names, so the model grows with the count.",
                "Keep one state, and count in a variable with a guard.",
                state=start,
                event=event,
                line=survey.machine.state[start].line,
            )


def _catch_all(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    valid = [t for t in machine.transitions if not t.rejects and t.source in survey.reached]
    loops = Counter(state for state, _ in {(t.source, t.event) for t in valid if t.target == t.source})
    events = {t.event for t in valid}
    for state, count in sorted(loops.items()):
        share = sum(t.source == t.target == state for t in valid) / len(valid)
        if count >= _MANY_LOOPS and share >= _MOST:
            yield CATCH_ALL.finding(
                [state],
                f"A hint: {count} of the {len(events)} events only loop on {state}, so covering them says little.",
                "Split it wherever what the user can do changes.",
                state=state,
                line=machine.state[state].line,
            )


def _similar(survey: Survey) -> Iterator[Finding]:
    machine = survey.machine
    data = (*machine.variables, *machine.inputs)
    for what, lines in (
        ("states", {state.name: state.line for state in machine.states}),
        ("events", {t.event: t.line for t in reversed(machine.transitions) if t.event}),
        ("names", {variable.name: variable.line for variable in data}),
    ):
        first: dict[str, str] = {}
        for name in sorted(lines, key=lambda name: lines[name] or 0):
            if (other := first.setdefault(re.sub(r"[\s_]", "", name).casefold(), name)) != name:
                yield SIMILAR.finding(
                    [name, other],
                    f"The {what} `{name}` and `{other}` differ only in case or spacing, and count as two.",
                    "Spell them alike if they are one, or make them differ more.",
                    line=lines[name],
                )
