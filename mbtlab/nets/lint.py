"""The lint of nets: assertions, goals, deadlocks, events that never fire, and places without a bound."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import or_

from mbtlab.core.budget import Budget
from mbtlab.core.errors import counted, did_you_mean
from mbtlab.core.findings import Finding, Report, Rule
from mbtlab.core.statespace import Graph, explore
from mbtlab.core.stepping import Fault
from mbtlab.core.trace import Step, spell_steps
from mbtlab.nets import model as nets
from mbtlab.nets.markings import first_firings, in_words, meeting, way_to
from mbtlab.nets.model import Net
from mbtlab.nets.model.conditions import compared, lookups
from mbtlab.nets.model.sets import computes

RULES = [
    ASSERTION := Rule("assertion", None, "error"),
    GOAL := Rule("unreachable-goal", 1, "error"),
    DEAD := Rule("dead-transition", 1, "error"),
    DEADLOCK := Rule("deadlock", 2, "error"),
    UNBOUNDED := Rule("unbounded", None, "error"),
    RANGE := Rule("range", None, "error"),
    CHOICE := Rule("nondeterminism", 3, "warning"),
    EMPTY := Rule("empty-place", 1, "warning"),
    VALUE := Rule("unknown-value", None, "warning"),
]
_DEADLOCKS_LISTED = 3


def check(net: Net, budget: Budget) -> Report:
    graph = explore(net, budget=budget)
    checks = (_claims, _values, _dead, _deadlocks, _unbounded, _faults, _choices)
    findings = tuple(finding for one in checks for finding in one(net, graph))
    if net.unread:
        findings = tuple(finding.doubted("Is that so, given what could not be interpreted?") for finding in findings)
    cut = f"the search stopped after {len(graph):,} markings. {graph.obstacle}".rstrip(". ")
    return Report(net, findings, (cut,) * (graph.expanded < len(graph)))


def _path(graph: Graph, n: int) -> tuple[Step, ...]:
    return way_to(graph, n).script


def _claims(net: Net, graph: Graph) -> Iterator[Finding]:
    for claim in net.assertions:
        for n in islice(meeting(graph, claim, False), 1):
            path = _path(graph, n)
            last = [graph.moves[edge].fired[0] for edge in graph.path(n)[-1:]]
            yield ASSERTION.finding(
                dict.fromkeys([claim.id, *(arc.place for arc in lookups(claim.condition)), *last]),
                f"`{claim.text}` does not hold with {in_words(graph, n)}.",
                f"Keep `{last[0]}` from firing there, with a `not` or a guard." if last else "Correct the INIT line.",
                path=path,
                line=claim.line,
            )
    for claim in net.goals:
        if graph.complete and next(meeting(graph, claim), None) is None:
            yield GOAL.finding(
                dict.fromkeys([claim.id, *(arc.place for arc in lookups(claim.condition))]),
                f"None of the {counted(len(graph), 'markings')} meets the goal `{claim.text}`.",
                "Check the goal's spelling, and that the rules give back every token that later steps need.",
                line=claim.line,
            )


def _values(net: Net, graph: Graph) -> Iterator[Finding]:
    """An assertion about a misspelt value would hold and check nothing."""
    for claim in net.assertions:
        terms = [term for arc in lookups(claim.condition) for term in arc.terms]
        for value in dict.fromkeys([*terms, *compared(claim.condition)]):
            if isinstance(value, str) and value not in net.objects:
                yield VALUE.finding(
                    [claim.id],
                    f"No token ever holds `{value}`, which `{claim.text}` names.",
                    f"Check its spelling.{did_you_mean(value, net.objects)}",
                    line=claim.line,
                )


def _dead(net: Net, graph: Graph) -> Iterator[Finding]:
    fired, marked = first_firings(graph), _markable(net)
    failing = {move.fired[0] for move in graph.moves if move.fault and move.fired}
    for rule in net.rules:
        empty = [arc.place for arc in rule.needs if arc.place not in marked]
        if rule.id not in fired and rule.id not in failing and (graph.complete or (empty and not net.unread)):
            cause = f"`{empty[0]}` never holds a token" if empty else "no reachable marking enables it"
            fix = f"Put a token in `{empty[0]}`, or check its spelling." if empty else "Loosen its conditions."
            yield DEAD.finding(
                [rule.id, *empty[:1]], f"`{rule.id}` can never fire: {cause}.", fix, event=rule.event, line=rule.line
            )
    filled = marked | {arc.place for rule in net.rules for arc in rule.gives}
    for rule in net.rules:
        for place in {arc.place: None for arc in (*rule.inhibitors, *rule.resets) if arc.place not in filled}:
            claim = f"Nothing ever puts a token in `{place}`, so its arc to `{rule.id}` has no effect."
            yield EMPTY.finding([place, rule.id], claim, "Check its spelling.", line=rule.line)


def _markable(net: Net) -> set[str]:
    """Every place that could get a token, if values, guards and inhibitors were no obstacle."""
    marked = {token.place for marking in net.initial for token in marking}
    waiting: list[nets.Rule] = list(net.rules)
    while ready := {rule.id: rule for rule in waiting if all(arc.place in marked for arc in rule.needs)}:
        marked.update(arc.place for rule in ready.values() for arc in rule.gives)
        waiting = [rule for rule in waiting if rule.id not in ready]
    return marked


def _deadlocks(net: Net, graph: Graph) -> Iterator[Finding]:
    goals = [graph.stepper.test(goal) for goal in net.goals]  # type: ignore[attr-defined]
    stuck = [
        n for n in graph.deadlocks if not any(meets(graph.configurations[n]) for meets in goals) and not graph.edges(n)
    ]
    for index, n in enumerate(stuck[:_DEADLOCKS_LISTED], 1):
        more = len(stuck) - index if index == _DEADLOCKS_LISTED else 0
        yield DEADLOCK.finding(
            graph.view(n).enclosing,
            f"Nothing can fire with {in_words(graph, n)}." + f" Further deadlocks: {more:,}." * bool(more),
            "Add a rule that leads on. If the run is meant to end there, say so with a GOAL.",
            path=_path(graph, n),
            line=next((net.transition[graph.moves[edge].fired[0]].line for edge in graph.path(n)[-1:]), None),
        )


def _unbounded(net: Net, graph: Graph) -> Iterator[Finding]:
    for place, (earlier, later) in graph.unbounded.items():
        edges = graph.path(later)[len(graph.path(earlier)) :]
        yield UNBOUNDED.finding(
            dict.fromkeys([place, *(graph.moves[edge].fired[0] for edge in edges)]),
            f"`{place}` has no bound: `{spell_steps(map(graph.step, edges))}` adds to it, and can repeat for ever.",
            f"Give it a capacity: a place of free slots that each arc into `{place}` takes from.",
            path=_path(graph, later),
            line=net.transition[graph.moves[edges[-1]].fired[0]].line,
        )
    if not graph.complete and not net.counting:
        half = len(graph) // 2
        old, new = (
            dict.fromkeys(graph.stepper.tokens(reduce(or_, part, 0)))  # type: ignore[attr-defined]
            for part in (graph.configurations[:half], graph.configurations[half:])
        )
        fresh = {token.place: token for token in new if token not in old}
        for rule in net.rules:
            for arc in rule.gives:
                if arc.place in fresh and computes(replace(rule, gives=(arc,))):
                    yield UNBOUNDED.finding(
                        [arc.place, rule.id],
                        f"`{arc.place}` was still getting new values at `{fresh.pop(arc.place)}`.",
                        "Bound the value with a guard, such as `when n < 5`.",
                        doubt="Does that ever stop?",
                        line=rule.line,
                    )


def _faults(net: Net, graph: Graph) -> Iterator[Finding]:
    told: set[str] = set()
    for edge, move in enumerate(graph.moves):
        if move.fault is Fault.RANGE and move.fired[0] not in told:
            told.add(move.fired[0])
            yield RANGE.finding(
                move.fired[:1],
                f"`{graph.step(edge)}` cannot fire: {move.why}.",
                "Rule that case out, first in its guard.",
                event=move.event,
                path=(*_path(graph, graph.source(edge)), graph.step(edge)),
                line=net.transition[move.fired[0]].line,
            )


def _choices(net: Net, graph: Graph) -> Iterator[Finding]:
    """Only an event with several rules, or with variables that are no parameters, can go two ways."""
    open_events = {rule.event for rule in net.rules if rule.id != rule.event}
    open_events.update(move.event for move in graph.moves if len(move.fired) > 1)
    for n in range(graph.expanded):
        if not open_events:
            return
        outcomes: dict[object, int] = {}
        for edge in graph.edges(n):
            if (move := graph.moves[edge]).event in open_events and not move.fault:
                other = outcomes.setdefault((move.event, move.args), edge)
                if graph.targets[other] != graph.targets[edge]:
                    open_events.remove(move.event)
                    ways = [graph.moves[e].fired for e in (other, edge)]
                    first, second = (" with ".join(way) for way in ways)
                    yield CHOICE.finding(
                        dict.fromkeys(way[0] for way in ways),
                        f"`{graph.step(edge)}` can go two ways: `{first}` or `{second}`.",
                        "Make the variable that differs a parameter, or give the rules guards that exclude each other.",
                        event=move.event,
                        path=_path(graph, n),
                        line=net.transition[move.fired[0]].line,
                    )
