"""What an exercise can ask of a machine. Each function looks for its own key in the part."""

from collections.abc import Iterator
from dataclasses import replace

from mbtlab.core.findings import Finding
from mbtlab.core.lint import lint
from mbtlab.core.messages import N_, gettext
from mbtlab.core.statespace.runs import Runs
from mbtlab.core.statespace.search import reachable
from mbtlab.core.stepping import Fault
from mbtlab.core.trace import spell_steps
from mbtlab.course.judging.candidate import BUDGET, Breach, Candidate, Path
from mbtlab.course.judging.keeping import keeps
from mbtlab.course.judging.likeness import behaves_like
from mbtlab.course.judging.observers import never
from mbtlab.course.judging.real_runs import ALONE, Suspicions
from mbtlab.course.judging.scenarios import scenarios
from mbtlab.course.verdict import Remark

LINT = 0.4
SHAPE = 0.5
RECOVERY = 0.3
REFUSAL = 0.2
"""The share of the points that breaking each costs."""
_ALWAYS_COUNTED = ("nondeterminism", "guard-gap", "range")
"""Even where the lint is in doubt and gives no error, since a doubt must not be a way round it."""


def lints(candidate: Candidate) -> Iterator[Remark]:
    """No error, and nothing from the rules listed under `lint`."""
    report = lint(candidate.machine, budget=BUDGET)
    rules = (*(candidate.part.spec.get("lint") or ()), *_ALWAYS_COUNTED)
    findings = [finding for finding in report.findings if finding.severity == "error" or finding.rule in rules]
    if "stuck" in rules:
        findings += _stuck_though_final(candidate)
    yield from lint_remarks(findings)
    if not report.complete:
        text = gettext("The lint cannot finish: {causes}.", causes="; ".join(report.incomplete))
        yield Remark(text, 1, gettext("the lint cannot finish"))


def lint_remarks(findings: list[Finding]) -> Iterator[Remark]:
    """A remark on each finding. Together they cost `LINT`."""
    for finding in findings:
        text = gettext("The lint finds {rule}: {why}", rule=finding.rule, why=finding.why)
        if finding.path:
            text += " " + gettext("Reach it with `{steps}`.", steps=spell_steps(finding.path))
        yield Remark(text, LINT / len(findings), gettext("lint: {rule}", rule=finding.rule))


def _stuck_though_final(candidate: Candidate) -> list[Finding]:
    """To mark one of the exercise's own states final is only to waive its being stuck. So lint without those marks."""
    machine = candidate.machine
    roles = set(map(candidate.key, candidate.part.spec.get("roles") or ()))
    marked = {state.name for state in machine.states if state.final and candidate.key(state.name) in roles}
    if not marked:
        return []
    states = tuple(replace(state, final=False) if state.name in marked else state for state in machine.states)
    findings = lint(replace(machine, states=states), budget=BUDGET).findings
    return [finding for finding in findings if finding.rule == "stuck" and finding.state in marked]


def shape(candidate: Candidate) -> Iterator[Remark]:
    """`variables: true` or `false`, and `most_states`."""
    spec = candidate.part.spec
    wants_variables = spec.get("variables")
    if wants_variables is not None and wants_variables != bool(candidate.machine.variables):
        if wants_variables:
            rule = N_("Keep the count in a variable.")
        else:
            rule = N_("Use no variable in this one, only states.")
        yield Remark(gettext(rule), SHAPE, gettext(rule))
    states = candidate.machine.counts()["states"]
    if "most_states" in spec and states > spec["most_states"]:
        text = gettext("Use at most {most} states; you have {count}.", most=spec["most_states"], count=states)
        yield Remark(text, SHAPE, gettext("too many states"))


def returns(candidate: Candidate) -> Iterator[Remark]:
    """`returns`: a list of `{from, to, says}`. From each state in the first role, the second can be reached."""
    if not candidate.part.spec.get("returns"):
        return
    configurations = range(len(candidate.graph))
    # With amounts, a way back counts if some real run takes each of its steps.
    making = Runs(candidate.graph).making if candidate.graph.is_symbolic else None
    predecessors: dict[int, list[int]] = {}
    for source in configurations:
        for move, target in candidate.graph.successors(source):
            if making is None or making[id(move)].possible is not False:
                predecessors.setdefault(target, []).append(source)
    for rule in candidate.part.spec["returns"]:
        goals = [goal for goal in configurations if candidate.plays(goal, rule["to"])]
        can_return = set(reachable(goals, lambda target: predecessors.get(target, ())))
        stranded = [
            here for here in configurations if candidate.clearly_plays(here, rule["from"]) and here not in can_return
        ]
        if reached := _first_reached(candidate, stranded):
            here, path = reached
            outcome = gettext(
                "the model is in {state}, and no events lead to {role} again",
                state=candidate.where(here),
                role=rule["to"],
            )
            yield candidate.remark(rule["says"], Breach(path, outcome), RECOVERY)


def refusals(candidate: Candidate) -> Iterator[Remark]:
    """`negative: true` asks for a negative transition. None may stand on a cell that `cells` says needs behaviour."""
    spec = candidate.part.spec
    if not spec.get("negative"):
        return
    rejecting = _rejecting(candidate)
    if not rejecting:
        text = gettext("Add a negative transition, such as `reject State : event`.")
        yield Remark(text, REFUSAL, gettext("no negative transition"))
    for role, row in (spec.get("cells") or {}).items():
        for event, (verdict, why) in row.items():
            places = [here for here in rejecting.get(candidate.key(event), ()) if candidate.plays(here, role)]
            if verdict == "needs-behaviour" and (reached := _first_reached(candidate, places)):
                here, path = reached
                outcome = gettext(
                    "the model refuses `{event}` in {state}",
                    event=candidate.own_event(event),
                    state=candidate.where(here),
                )
                breach = Breach(path, outcome)
                yield candidate.remark(why, breach, REFUSAL, f"rejects {event} in {role}")


def _first_reached(candidate: Candidate, configurations: list[int]) -> tuple[int, Path] | None:
    """The nearest of these that a run gets to, with that run."""
    suspicions: Suspicions[int] = Suspicions(candidate)
    for here in configurations if candidate.graph.is_symbolic else configurations[:1]:
        suspicions.suspect(here, Breach(candidate.path(here), ""), (ALONE, here))
    return next(((here, breach.steps) for here, breach in suspicions.confirmed()), None)


def _rejecting(candidate: Candidate) -> dict[str, list[int]]:
    """By the key of each event, the configurations in which a negative transition rejects it."""
    graph, machine = candidate.graph, candidate.machine
    has_catch_all = any(transition.fills_row for transition in machine.transitions)
    rejecting: dict[str, list[int]] = {}
    for here in range(len(graph)):
        moves = [graph.moves[edge] for edge in graph.edges(here)]
        rejected = {move.event for move in moves if move.fault is Fault.REJECTED}
        if has_catch_all:  # the graph has no edges for one that fills the rest of a row, so fire the other events
            for event in set(machine.events) - {move.event for move in moves}:
                move, _ = graph.stepper.fire(graph.configurations[here], event, {})[0]
                if move.fault is Fault.REJECTED:
                    rejected.add(event)
        for event in rejected:
            rejecting.setdefault(candidate.key(event), []).append(here)
    return rejecting


ALL = (lints, shape, keeps, behaves_like, scenarios, never, returns, refusals)
"""`keeps` finds the roles that the learner's states play, which those after it rely on."""
