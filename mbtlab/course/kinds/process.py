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
from mbtlab.core.messages import gettext
from mbtlab.core.statespace import explore, replay
from mbtlab.core.trace import Step, spell_steps
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.judging.decisions import Decisions, known_labels, wrong_turn
from mbtlab.course.judging.requirements import lint_remarks
from mbtlab.course.judging.runs import END, Runs, partings
from mbtlab.course.kinds import Kind
from mbtlab.course.kinds.model import stored
from mbtlab.course.naming import Glossary, fold
from mbtlab.course.verdict import Remark
from mbtlab.processes import formats as processes
from mbtlab.processes.model import Process
from mbtlab.processes.model.stepper import ProcessStepper

BUDGET = Budget(states=3000, rlimit=500_000)
ORDER, LANE = 0.3, 0.2
"""The share of the points that each fault costs. A run too many and a run too few each cost `ORDER`."""


def read_answer(answer: Any) -> Process:
    """A learner's process, without waivers."""
    if not isinstance(answer, str):
        raise MbtError("Give the process as text.")
    return replace(processes.read(Source(answer)), waivers=()).with_source(answer)


def check(part: Part, answer: Any, answers: Mapping[str, Any]) -> Iterator[Remark]:
    process = read_answer(answer)
    try:
        right = _Runs(read_answer(part.solution), Glossary([], None))
    except MbtError as error:
        raise ExerciseError(f"The solution of `{part.name}` cannot be read: {error}") from None
    also = part.spec.get("lint") or ()
    found = [f for f in lint(process, budget=BUDGET).findings if f.severity != "note" or f.rule in also]
    yield from lint_remarks(found)
    glossary = Glossary([*right.process.node, *(lane.name for lane in right.process.lanes)], part.spec.get("aka"))
    own = _Runs(process, glossary)
    for task in (task for task in process.tasks if not glossary(task.id)):
        known = [one.id for one in right.process.tasks]
        yield Remark(f"This exercise has no task `{task.id}`.{did_you_mean(task.id, known)}")
    yield from (differences := list(_differences(right, own)))
    if not differences and not own.graph.complete:
        yield Remark("Tokens pile up without end, so the runs cannot be checked.", 2 * ORDER, "unbounded")
    elif not differences:
        yield from _wrong_turns(right, own, Glossary(known_labels(right.process), part.spec.get("aka")))
    for node in process.nodes:
        meant = right.process.node.get(glossary(node.id) or "")
        if meant and meant.kind in ("boundary", "catch") and node.type != meant.type:
            yield Remark(f"`{node.id}` must be a {meant.type} event.", LANE, f"{meant.id}: wrong sort of event")
    roles, own_roles = right.process.roles(), process.roles()
    for task in process.tasks:
        name, given = glossary(task.id) or "", own_roles.get(task.id, "")
        if name in roles and fold(glossary(given) or given) != fold(roles[name]):
            yield Remark(f"`{task.id}` is not in the lane of whoever does it.", LANE, f"{name}: wrong lane")


class _Runs:
    """What a process can do, to someone who sees tasks and events but no decisions."""

    def __init__(self, process: Process, glossary: Glossary) -> None:
        self.process, self.graph = process, explore(process, budget=BUDGET)
        seen = (node.id for node in process.nodes if node.kind not in ("xor", "or", "race", "start"))
        self._names = {name: glossary(name) or name for name in seen}
        self._decisions = ProcessStepper(process, BUDGET).decisions - {task.id for task in process.tasks}
        self.start = self._closed({0: ()})

    def _closed(self, paths: Runs) -> Runs:
        """These configurations and those that decisions lead to."""
        found, todo = dict(paths), list(paths)
        for n in todo:
            for edge in self._edges(n):
                if self.step_at(edge) is None and (target := self.graph.targets[edge]) not in found:
                    found[target] = (*found[n], edge)
                    todo.append(target)
        return found

    def following(self, paths: Runs) -> dict[str, Runs]:
        found: dict[str, Runs] = {}
        for n, path in paths.items():
            if self.graph.view(n).final:
                found[END] = {n: path}
            for edge in self._edges(n):
                if (name := self.step_at(edge)) is not None:
                    found.setdefault(name, {}).setdefault(self.graph.targets[edge], (*path, edge))
        return {name: self._closed(reached) for name, reached in found.items()}

    def shown(self, paths: Runs) -> Any:
        try:
            return replay(self.process, map(self.graph.step, next(iter(paths.values()))), budget=BUDGET)
        except MbtError:  # the learner's process does not decide on the way
            return None

    def _edges(self, n: int) -> Iterable[int]:
        return (edge for edge in self.graph.edges(n) if not self.graph.moves[edge].fault)

    def step_at(self, edge: int) -> str | None:
        event = self.graph.moves[edge].event
        return None if event in self._decisions else self._names.get(event)


def _wrong_turns(right: _Runs, own: _Runs, labels: Glossary) -> Iterator[Remark]:
    theirs, ours = (Decisions(runs.process, runs.graph, runs.step_at, labels) for runs in (right, own))
    turn = wrong_turn(theirs, ours, BUDGET)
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
    yield Remark(text, ORDER, f"{decision} leads the wrong way")


def _differences(right: _Runs, own: _Runs) -> Iterator[Remark]:
    """The shortest run that only the learner's process has, and the shortest that it lacks."""
    for done, name, is_missing, runs in partings(right, own)[0]:
        after = f"After `{spell_steps(map(Step, done))}`" if done else "At the start"
        what = "end" if name == END else f"go on with `{name}`"
        if is_missing:
            text = f"{after} the process must be able to {what}, and yours cannot."
            yield Remark(text, ORDER, f"cannot {what}", own.shown(runs))
        else:
            text = f"{after} your process can {what}, which must not happen there."
            yield Remark(text, ORDER, f"can {what} too soon", own.shown(runs))


KIND = Kind(check, needs_solution=True, stored=stored, read_answer=read_answer)
