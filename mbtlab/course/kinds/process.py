"""A process, as text, judged by what can happen in it.

It must have no lint error, nor anything from the rules under `lint`. Its tasks and events must be able to
happen in just the orders that the solution's can, and in the same lanes. Gateways, flows and ends are the
learner's own affair, but a label or an input that the solution has must lead where it does there.
`aka` gives other names that count.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.lint import lint
from mbtlab.core.logic.domain import spell_values
from mbtlab.core.messages import N_, gettext
from mbtlab.core.statespace import explore, replay
from mbtlab.core.trace import Step, Trace, spell_steps
from mbtlab.course.exercise import Part
from mbtlab.course.judging.decisions import Decisions, known_labels, wrong_turn
from mbtlab.course.judging.requirements import lint_remarks
from mbtlab.course.judging.runs import END, Parting, Runs, partings
from mbtlab.course.kinds import Kind
from mbtlab.course.kinds.model import stored
from mbtlab.course.naming import Glossary, fold
from mbtlab.course.verdict import Remark
from mbtlab.processes import formats as processes
from mbtlab.processes.model import Process
from mbtlab.processes.model.stepper import ProcessStepper

BUDGET = Budget(states=3000, rlimit=500_000)
ORDER = 0.3
LANE = 0.2
"""The share of the points that each fault costs. A run too many and a run too few each cost `ORDER`."""


def read_answer(answer: Any) -> Process:
    """A learner's process, without waivers."""
    if not isinstance(answer, str):
        raise MbtError(gettext("Give the process as text."))
    return replace(processes.read(Source(answer)), waivers=()).with_source(answer)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    process = read_answer(answer)
    try:
        solution = read_answer(part.solution)
        right = _Runs(solution, Glossary([]))
    except MbtError as error:
        raise part.unreadable_solution(error) from None
    also = part.spec.get("lint") or ()
    findings = lint(process, budget=BUDGET).findings
    yield from lint_remarks([finding for finding in findings if finding.severity != "note" or finding.rule in also])

    glossary = Glossary([*solution.node, *(lane.name for lane in solution.lanes)], part.spec.get("aka"))
    own = _Runs(process, glossary)
    for task in process.tasks:
        if not glossary(task.id):
            text = gettext("This exercise has no task `{task}`.", task=task.id)
            yield Remark(text + did_you_mean(task.id, [known.id for known in solution.tasks]))

    # Decisions are compared only once the tasks can happen in the right orders.
    differences, _ = partings(right, own)
    if differences:
        for parting in differences:
            yield Remark(_describe(parting), ORDER, _mistake(parting), own.shown(parting.runs))
    elif not own.graph.complete:
        yield Remark(
            gettext("Tokens pile up without end, so the runs cannot be checked."), 2 * ORDER, gettext("unbounded")
        )
    else:
        yield from _wrong_turns(right, own, Glossary(known_labels(solution), part.spec.get("aka")))
    yield from _wrong_event_types(solution, process, glossary)
    yield from _wrong_lanes(solution, process, glossary)


class _Runs:
    """What a process can do, to someone who sees tasks and events but no decisions."""

    def __init__(self, process: Process, glossary: Glossary) -> None:
        self.process = process
        self.graph = explore(process, budget=BUDGET)
        visible = (node.id for node in process.nodes if node.kind not in ("xor", "or", "race", "start"))
        self._names = {name: glossary(name) or name for name in visible}
        self._decisions = ProcessStepper(process, BUDGET).decisions - {task.id for task in process.tasks}
        self.start = self._after_decisions({0: ()})

    def following(self, runs: Runs) -> dict[str, Runs]:
        """For each task or event that can come next, and for the end, the runs that go on with it."""
        found: dict[str, Runs] = {}
        for configuration, way in runs.items():
            if self.graph.view(configuration).final:
                found[END] = {configuration: way}
            for edge in self._valid_edges(configuration):
                step = self.step_at(edge)
                if step is not None:
                    found.setdefault(step, {}).setdefault(self.graph.targets[edge], (*way, edge))
        return {step: self._after_decisions(reached) for step, reached in found.items()}

    def step_at(self, edge: int) -> str | None:
        """The exercise's name for what happens on an edge. None if that cannot be seen."""
        event = self.graph.moves[edge].event
        return None if event in self._decisions else self._names.get(event)

    def shown(self, runs: Runs) -> Trace | None:
        """The first of these runs, to draw."""
        way = next(iter(runs.values()))
        try:
            return replay(self.process, map(self.graph.step, way), budget=BUDGET)
        except MbtError:  # the learner's process does not decide on the way
            return None

    def _after_decisions(self, runs: Runs) -> Runs:
        """These runs, and all that go on from them by steps that cannot be seen (their ε-closure)."""
        found = dict(runs)
        queue = list(runs)
        for configuration in queue:
            for edge in self._valid_edges(configuration):
                target = self.graph.targets[edge]
                if self.step_at(edge) is None and target not in found:
                    found[target] = (*found[configuration], edge)
                    queue.append(target)
        return found

    def _valid_edges(self, configuration: int) -> Iterable[int]:
        return (edge for edge in self.graph.edges(configuration) if not self.graph.moves[edge].fault)


def _wrong_turns(right: _Runs, own: _Runs, labels: Glossary) -> Iterator[Remark]:
    """A remark on the first label or input that leads elsewhere than it does in the solution."""
    right_decisions = Decisions(right.process, right.graph, right.step_at, labels)
    own_decisions = Decisions(own.process, own.graph, own.step_at, labels)
    turn = wrong_turn(right_decisions, own_decisions, BUDGET)
    if turn is None:
        return
    decision = turn.label or spell_values(turn.inputs)
    places = {"steps": spell_steps(map(Step, turn.done)), "decision": decision, "step": turn.step}
    if not decision:
        text = gettext("After `{steps}`, a decision in your process leads the wrong way.", **places)
    elif turn.step == END:
        text = gettext("After `{steps}` and the decision `{decision}`, your process must not end.", **places)
    else:
        text = gettext("After `{steps}` and the decision `{decision}`, `{step}` must not follow.", **places)
    yield Remark(text, ORDER, gettext("{decision} leads the wrong way", decision=decision))


def _describe(parting: Parting) -> str:
    """A run that the learner's process lacks, or that only it has."""
    if parting.step == END and parting.is_missing:
        after = N_("After `{steps}` the process must be able to end, and yours cannot.")
        at_start = N_("At the start the process must be able to end, and yours cannot.")
    elif parting.step == END:
        after = N_("After `{steps}` your process can end, which must not happen there.")
        at_start = N_("At the start your process can end, which must not happen there.")
    elif parting.is_missing:
        after = N_("After `{steps}` the process must be able to go on with `{step}`, and yours cannot.")
        at_start = N_("At the start the process must be able to go on with `{step}`, and yours cannot.")
    else:
        after = N_("After `{steps}` your process can go on with `{step}`, which must not happen there.")
        at_start = N_("At the start your process can go on with `{step}`, which must not happen there.")
    return gettext(after if parting.done else at_start, steps=spell_steps(map(Step, parting.done)), step=parting.step)


def _mistake(parting: Parting) -> str:
    if parting.step == END:
        return gettext("cannot end") if parting.is_missing else gettext("can end too soon")
    if parting.is_missing:
        return gettext("cannot go on with `{step}`", step=parting.step)
    return gettext("can go on with `{step}` too soon", step=parting.step)


def _wrong_event_types(solution: Process, process: Process, glossary: Glossary) -> Iterator[Remark]:
    """A remark on each event that waits for something else than in the solution, such as a message for a timer."""
    for node in process.nodes:
        meant = solution.node.get(glossary(node.id) or "")
        if meant and meant.kind in ("boundary", "catch") and node.type != meant.type:
            text = gettext("`{event}` must be a {type} event.", event=node.id, type=meant.type)
            yield Remark(text, LANE, gettext("{name}: wrong sort of event", name=meant.id))


def _wrong_lanes(solution: Process, process: Process, glossary: Glossary) -> Iterator[Remark]:
    right_lanes = solution.roles()
    own_lanes = process.roles()
    for task in process.tasks:
        name = glossary(task.id) or ""
        lane = own_lanes.get(task.id, "")
        if name in right_lanes and fold(glossary(lane) or lane) != fold(right_lanes[name]):
            text = gettext("`{task}` is not in the lane of whoever does it.", task=task.id)
            yield Remark(text, LANE, gettext("{name}: wrong lane", name=name))


KIND = Kind(check, needs_solution=True, stored=stored, read_answer=read_answer)
