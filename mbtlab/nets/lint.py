"""The lint of nets: assertions, goals, deadlocks, events that never fire, and places without a bound."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import or_

from mbtlab.core.budget import Budget
from mbtlab.core.errors import did_you_mean
from mbtlab.core.findings import Finding, Report, Rule
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.stepping import Fault
from mbtlab.core.trace import Step, spell_steps
from mbtlab.nets.markings import fired_by, first_firings, in_words, markings_in, meeting, stepper_in, way_to
from mbtlab.nets.model import Claim, Net
from mbtlab.nets.model.conditions import compared, lookups
from mbtlab.nets.model.sets import computes

ASSERTION = Rule("assertion", None, "error")
GOAL = Rule("unreachable-goal", 1, "error")
DEAD = Rule("dead-transition", 1, "error")
DEADLOCK = Rule("deadlock", 2, "error")
UNBOUNDED = Rule("unbounded", None, "error")
RANGE = Rule("range", None, "error")
CHOICE = Rule("nondeterminism", 3, "warning")
EMPTY = Rule("empty-place", 1, "warning")
VALUE = Rule("unknown-value", None, "warning")
RULES = [ASSERTION, GOAL, DEAD, DEADLOCK, UNBOUNDED, RANGE, CHOICE, EMPTY, VALUE]
_DEADLOCKS_LISTED = 3


def check(net: Net, budget: Budget) -> Report:
    graph = explore(net, budget=budget)
    findings = [
        *_broken_assertions(net, graph),
        *_unreachable_goals(net, graph),
        *_unknown_values(net),
        *_dead_transitions(net, graph),
        *_empty_places(net),
        *_deadlocks(net, graph),
        *_unbounded_places(net, graph),
        *_endless_values(net, graph),
        *_failing_transitions(net, graph),
        *_choices(net, graph),
    ]
    if net.unread:
        doubt = gettext("Is that so, given what could not be interpreted?")
        findings = [finding.doubted(doubt) for finding in findings]
    if graph.expanded >= len(graph):
        return Report(net, tuple(findings))
    stopped = gettext("the search stopped after {count} markings", count=f"{len(graph):,}")
    return Report(net, tuple(findings), (f"{stopped}. {graph.obstacle}".rstrip(". "),))


def _path(graph: Graph, state: int) -> tuple[Step, ...]:
    return way_to(graph, state).script


def _last_fired(graph: Graph, state: int) -> str | None:
    """The last transition on the shortest way to a state, unless that is a start."""
    edges = graph.path(state)
    return fired_by(graph.moves[edges[-1]]) if edges else None


def _elements(claim: Claim) -> list[str]:
    """The claim, and the places that it looks at."""
    return list(dict.fromkeys([claim.id, *(arc.place for arc in lookups(claim.condition))]))


def _broken_assertions(net: Net, graph: Graph) -> Iterator[Finding]:
    for assertion in net.assertions:
        state = meeting(graph, assertion, truth=False)
        if state is None:
            continue
        elements = _elements(assertion)
        if last := _last_fired(graph, state):
            elements.append(last)
            fix = gettext("Keep `{rule}` from firing there, with a `not` or a guard.", rule=last)
        else:
            fix = gettext("Correct the INIT line.")
        claim = gettext(
            "`{assertion}` does not hold with {tokens}.", assertion=assertion.text, tokens=in_words(graph, state)
        )
        yield ASSERTION.finding(dict.fromkeys(elements), claim, fix, path=_path(graph, state), line=assertion.line)


def _unreachable_goals(net: Net, graph: Graph) -> Iterator[Finding]:
    for goal in net.goals:
        if graph.complete and meeting(graph, goal) is None:
            claim = ngettext(
                "None of the {count} marking meets the goal `{goal}`.",
                "None of the {count} markings meets the goal `{goal}`.",
                len(graph),
                goal=goal.text,
            )
            fix = gettext("Check the goal's spelling, and that the rules give back every token that later steps need.")
            yield GOAL.finding(_elements(goal), claim, fix, line=goal.line)


def _unknown_values(net: Net) -> Iterator[Finding]:
    """An assertion about a misspelt value would hold and check nothing."""
    for assertion in net.assertions:
        terms = [term for arc in lookups(assertion.condition) for term in arc.terms]
        for value in dict.fromkeys([*terms, *compared(assertion.condition)]):
            if isinstance(value, str) and value not in net.objects:
                claim = gettext(
                    "No token ever holds `{value}`, which `{assertion}` names.", value=value, assertion=assertion.text
                )
                fix = gettext("Check its spelling.") + did_you_mean(value, net.objects)
                yield VALUE.finding([assertion.id], claim, fix, line=assertion.line)


def _dead_transitions(net: Net, graph: Graph) -> Iterator[Finding]:
    """A place that can never be marked proves it even where the search was cut short."""
    enabled = set(first_firings(graph)) | {fired_by(move) for move in graph.moves if move.fault and move.fired}
    markable = _markable(net)
    for rule in net.rules:
        if rule.id in enabled:
            continue
        empty = [arc.place for arc in rule.needs if arc.place not in markable]
        if empty and not net.unread:
            claim = gettext("`{rule}` can never fire: `{place}` never holds a token.", rule=rule.id, place=empty[0])
            fix = gettext("Put a token in `{place}`, or check its spelling.", place=empty[0])
            yield DEAD.finding([rule.id, empty[0]], claim, fix, event=rule.event, line=rule.line)
        elif graph.complete:
            claim = gettext("`{rule}` can never fire: no reachable marking enables it.", rule=rule.id)
            yield DEAD.finding([rule.id], claim, gettext("Loosen its conditions."), event=rule.event, line=rule.line)


def _markable(net: Net) -> set[str]:
    """Every place that could get a token, if values, guards and inhibitors were no obstacle."""
    marked = {token.place for marking in net.initial for token in marking}
    waiting = list(net.rules)
    while ready := {rule.id: rule for rule in waiting if all(arc.place in marked for arc in rule.needs)}:
        marked.update(arc.place for rule in ready.values() for arc in rule.gives)
        waiting = [rule for rule in waiting if rule.id not in ready]
    return marked


def _empty_places(net: Net) -> Iterator[Finding]:
    """An inhibitor or a reset on a place that nothing fills is probably a misspelling."""
    filled = {token.place for marking in net.initial for token in marking}
    filled |= {arc.place for rule in net.rules for arc in rule.gives}
    for rule in net.rules:
        for place in dict.fromkeys(arc.place for arc in (*rule.inhibitors, *rule.resets)):
            if place not in filled:
                claim = gettext(
                    "Nothing ever puts a token in `{place}`, so its arc to `{rule}` has no effect.",
                    place=place,
                    rule=rule.id,
                )
                yield EMPTY.finding([place, rule.id], claim, gettext("Check its spelling."), line=rule.line)


def _deadlocks(net: Net, graph: Graph) -> Iterator[Finding]:
    """A run may end in a goal. One that stops at a failing transition is reported as that."""
    goals = [stepper_in(graph).test(goal) for goal in net.goals]
    markings = markings_in(graph)
    outside_goals = (state for state in graph.deadlocks if not any(meets(markings[state]) for meets in goals))
    stuck = [state for state in outside_goals if not graph.edges(state)]
    for number, state in enumerate(stuck[:_DEADLOCKS_LISTED], 1):
        claim = gettext("Nothing can fire with {tokens}.", tokens=in_words(graph, state))
        if number == _DEADLOCKS_LISTED and len(stuck) > number:
            claim += " " + gettext("Further deadlocks: {count}.", count=f"{len(stuck) - number:,}")
        fix = gettext("Add a rule that leads on. If the run is meant to end there, say so with a GOAL.")
        last = _last_fired(graph, state)
        line = net.transition[last].line if last else None
        yield DEADLOCK.finding(graph.view(state).enclosing, claim, fix, path=_path(graph, state), line=line)


def _unbounded_places(net: Net, graph: Graph) -> Iterator[Finding]:
    for place, (earlier, later) in graph.unbounded.items():
        loop = graph.path(later)[len(graph.path(earlier)) :]
        fired = [fired_by(graph.moves[edge]) for edge in loop]
        steps = spell_steps(map(graph.step, loop))
        claim = gettext(
            "`{place}` has no bound: `{steps}` adds to it, and can repeat for ever.", place=place, steps=steps
        )
        fix = gettext("Give it a capacity: a place of free slots that each arc into `{place}` takes from.", place=place)
        line = net.transition[fired[-1]].line
        yield UNBOUNDED.finding(dict.fromkeys([place, *fired]), claim, fix, path=_path(graph, later), line=line)


def _endless_values(net: Net, graph: Graph) -> Iterator[Finding]:
    """Where the search of a function net was cut short, suspect the places that got new tokens in its second half."""
    if graph.complete or net.counting:
        return
    markings = markings_in(graph)
    half = len(markings) // 2
    early = reduce(or_, markings[:half], 0)
    late = reduce(or_, markings[half:], 0)
    newest = {token.place: token for token in stepper_in(graph).tokens(late & ~early)}
    for rule in net.rules:
        for arc in rule.gives:
            if arc.place in newest and computes(replace(rule, gives=(arc,))):
                token = newest.pop(arc.place)
                claim = gettext("`{place}` was still getting new values at `{token}`.", place=arc.place, token=token)
                fix = gettext("Bound the value with a guard, such as `when n < 5`.")
                doubt = gettext("Does that ever stop?")
                yield UNBOUNDED.finding([arc.place, rule.id], claim, fix, doubt=doubt, line=rule.line)


def _failing_transitions(net: Net, graph: Graph) -> Iterator[Finding]:
    """Those whose arithmetic cannot be worked out, each where that first happens."""
    reported: set[str] = set()
    for edge, move in enumerate(graph.moves):
        if move.fault is Fault.RANGE and fired_by(move) not in reported:
            rule = net.transition[fired_by(move)]
            reported.add(rule.id)
            claim = gettext("`{step}` cannot fire: {reason}.", step=str(graph.step(edge)), reason=move.why)
            fix = gettext("Rule that case out, first in its guard.")
            path = (*_path(graph, graph.source(edge)), graph.step(edge))
            yield RANGE.finding([rule.id], claim, fix, event=move.event, path=path, line=rule.line)


def _choices(net: Net, graph: Graph) -> Iterator[Finding]:
    """Only an event with several rules, or with variables that are no parameters, can go two ways."""
    suspects = {rule.event for rule in net.rules if rule.id != rule.event}
    suspects.update(move.event for move in graph.moves if len(move.fired) > 1)
    for state in range(graph.expanded):
        if not suspects:
            return
        first_edges: dict[object, int] = {}  # by the event and its values
        for edge in graph.edges(state):
            move = graph.moves[edge]
            if move.event in suspects and not move.fault:
                first = first_edges.setdefault((move.event, move.args), edge)
                if graph.targets[first] != graph.targets[edge]:
                    suspects.remove(move.event)
                    yield _choice(net, graph, first, edge)


def _choice(net: Net, graph: Graph, edge: int, rival: int) -> Finding:
    one, other = graph.moves[edge], graph.moves[rival]
    claim = gettext(
        "`{step}` can go two ways: `{one}` or `{other}`.",
        step=str(graph.step(rival)),
        one=gettext(" with ").join(one.fired),
        other=gettext(" with ").join(other.fired),
    )
    fix = gettext("Make the variable that differs a parameter, or give the rules guards that exclude each other.")
    rules = dict.fromkeys([fired_by(one), fired_by(other)])
    path = _path(graph, graph.source(edge))
    return CHOICE.finding(rules, claim, fix, event=one.event, path=path, line=net.transition[fired_by(other)].line)
