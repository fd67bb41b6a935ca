"""What an exercise can ask of a machine. Each function looks for its own key in the part."""

from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.findings import Finding
from mbtlab.core.lint import lint
from mbtlab.core.stepping import Fault
from mbtlab.core.trace import spell_steps
from mbtlab.course.judging.candidate import BUDGET, Candidate
from mbtlab.course.judging.likeness import behaves_like
from mbtlab.course.judging.observers import keeps, never
from mbtlab.course.judging.scenarios import scenarios
from mbtlab.course.verdict import Remark

LINT, SHAPE, RECOVERY, REFUSAL = 0.4, 0.5, 0.3, 0.2
"""The share of the points that breaking each costs."""


def lints(candidate: Candidate) -> Iterator[Remark]:
    """No error, and nothing from the rules listed under `lint`."""
    report = lint(candidate.machine, budget=BUDGET)
    also = candidate.part.spec.get("lint") or ()
    doubted = ("nondeterminism", "guard-gap", "range")  # a doubt must not be a way round the lint
    found = [f for f in report.findings if f.severity == "error" or f.rule in (*also, *doubted)]
    found += _stuck_though_final(candidate) if "stuck" in also else []
    yield from lint_remarks(found)
    if not report.complete:
        yield Remark(f"The lint cannot finish: {'; '.join(report.incomplete)}.", 1, "the lint cannot finish")


def lint_remarks(found: list[Finding]) -> Iterator[Remark]:
    for finding in found:
        path = f" Reach it with `{spell_steps(finding.path)}`." if finding.path else ""
        yield Remark(f"The lint finds {finding.rule}: {finding.why}{path}", LINT / len(found), f"lint: {finding.rule}")


def _stuck_though_final(candidate: Candidate) -> list[Finding]:
    """To mark one of the exercise's own states final is only to waive its being stuck."""
    machine, roles = candidate.machine, set(map(candidate.key, candidate.part.spec.get("roles") or ()))
    marked = {state.name for state in machine.states if state.final and candidate.key(state.name) in roles}
    if not marked:
        return []
    unmarked = replace(
        machine, states=tuple(replace(s, final=s.final and s.name not in marked) for s in machine.states)
    )
    return [f for f in lint(unmarked, budget=BUDGET).findings if f.rule == "stuck" and f.state in marked]


def shape(candidate: Candidate) -> Iterator[Remark]:
    """`variables: true` or `false`, and `most_states`."""
    spec, machine = candidate.part.spec, candidate.machine
    if spec.get("variables") not in (None, bool(machine.variables)):
        wanted = "Keep the count in a variable." if spec["variables"] else "Use no variable in this one, only states."
        yield Remark(wanted, SHAPE, wanted)
    if (states := machine.counts()["states"]) > spec.get("most_states", states):
        yield Remark(f"Use at most {spec['most_states']} states; you have {states}.", SHAPE, "too many states")


def returns(candidate: Candidate) -> Iterator[Remark]:
    """`returns`: a list of `{from, to, says}`. From each state in the first role, the second can be reached."""
    graph = candidate.graph
    sources: dict[int, list[int]] = {}
    for n in range(len(graph)):
        for _, target in graph.successors(n):
            sources.setdefault(target, []).append(n)
    for rule in candidate.part.spec.get("returns") or ():
        todo = [n for n in range(len(graph)) if candidate.plays(n, rule["to"])]
        leads = set(todo)
        for n in todo:
            todo += (fresh := set(sources.get(n, ())) - leads)
            leads |= fresh
        for n in range(len(graph)):
            if candidate.clearly_plays(n, rule["from"]) and n not in leads:
                outcome = f"the model is in {candidate.where(n)}, and no events lead to {rule['to']} again"
                yield candidate.remark(rule["says"], candidate.path(n), outcome, RECOVERY)
                break


def refusals(candidate: Candidate) -> Iterator[Remark]:
    """`negative: true` asks for a negative transition. None may stand on a cell that `cells` says needs behaviour."""
    spec, graph, machine = candidate.part.spec, candidate.graph, candidate.machine
    if not spec.get("negative"):
        return
    refused: dict[tuple[int, str], None] = {}
    for n in range(len(graph)):
        offered = [graph.moves[edge] for edge in graph.edges(n)]
        refused |= dict.fromkeys((n, move.event) for move in offered if move.fault is Fault.REJECTED)
        if any(t.fills_row for t in machine.transitions):
            for event in sorted(set(machine.events) - {move.event for move in offered}):
                if graph.stepper.fire(graph.configurations[n], event, {})[0][0].fault is Fault.REJECTED:
                    refused[n, event] = None
    if not refused:
        yield Remark("Add a negative transition, such as `reject State : event`.", REFUSAL, "no negative transition")
    for role, row in (spec.get("cells") or {}).items():
        for event, (verdict, why) in row.items():
            places = (
                n for n, own in refused if candidate.key(own) == candidate.key(event) and candidate.plays(n, role)
            )
            if verdict == "needs-behaviour" and (place := next(places, None)) is not None:
                outcome = f"the model refuses `{candidate.own_event(event)}` in {candidate.where(place)}"
                yield candidate.remark(why, candidate.path(place), outcome, REFUSAL, f"rejects {event} in {role}")


ALL = (lints, shape, keeps, behaves_like, scenarios, never, returns, refusals)
