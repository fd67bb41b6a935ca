"""Whether each decision in a learner's process leads where the same decision does in the solution.

Gateways are the learner's own affair, so decisions are compared in bundles: all those between two tasks, with the
labels that the exercise knows and the conditions that they test.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.logic.domain import Values
from mbtlab.core.logic.expr import Expr, all_of, none_of, variables
from mbtlab.core.logic.solver import solve
from mbtlab.core.statespace import Graph
from mbtlab.course.judging.runs import END
from mbtlab.course.naming import Glossary, yes_or_no
from mbtlab.processes.model import Process


class Bundle(NamedTuple):
    """The decisions that lead to the next task or event."""

    step: str
    """Its name in the exercise, or END."""
    target: int
    chosen: frozenset[str] = frozenset()
    """The labels of the flows that were taken."""
    ruled_out: frozenset[str] = frozenset()
    """Labels to which a gateway such as `Approved?` answered no."""
    when: Expr = True


class WrongTurn(NamedTuple):
    done: tuple[str, ...]
    label: str
    """The last label that was chosen, if a label is to blame."""
    inputs: Values
    step: str


class Decisions:
    """The decisions that a process can make, with the exercise's names for their labels."""

    def __init__(self, process: Process, graph: Graph, step_at: Callable[[int], str | None], labels: Glossary) -> None:
        """`step_at` gives the name of the task on an edge, or None for a decision."""
        self._graph = graph
        self._step_at = step_at
        self._labels = labels
        self._flows = {flow.id: flow for flow in process.flows}

    def bundles(self, configuration: int) -> Iterator[Bundle]:
        """Each way from a configuration, through decisions alone, to a task, an event or the end."""
        queue = [Bundle(END, configuration)]
        seen = set(queue)
        for so_far in queue:
            if self._graph.view(so_far.target).final:
                yield so_far
            for edge in self._graph.edges(so_far.target):
                move = self._graph.moves[edge]
                if move.fault:
                    continue
                onward = self._labelled(so_far, move.fired)
                onward = onward._replace(target=self._graph.targets[edge], when=all_of([so_far.when, move.when]))
                step = self._step_at(edge)
                if step is not None:
                    yield onward._replace(step=step)
                elif onward not in seen:
                    seen.add(onward)
                    queue.append(onward)

    def _labelled(self, bundle: Bundle, fired: tuple[str, ...]) -> Bundle:
        """The bundle with the labels of the flows that a move took. `yes` after `Approved?` chooses `approved`."""
        chosen = set(bundle.chosen)
        ruled_out = set(bundle.ruled_out)
        for flow in (self._flows[name] for name in fired if name in self._flows):
            question = self._labels(flow.source.rstrip("?？ "))
            answer = yes_or_no(flow.name)
            label = self._labels(flow.name)
            if question and answer is True:
                chosen.add(question)
            elif question and answer is False:
                ruled_out.add(question)
            elif label:
                chosen.add(label)
        return bundle._replace(chosen=frozenset(chosen), ruled_out=frozenset(ruled_out))


def known_labels(solution: Process) -> list[str]:
    """`yes` and `no` mean nothing without their question, which the learner may put the other way round."""
    return [flow.name for flow in solution.flows if flow.name and yes_or_no(flow.name) is None]


class _Run(NamedTuple):
    """Some steps of the learner's process, which the solution can take with the same decisions."""

    done: tuple[str, ...]
    last_label: str
    right: frozenset[int]
    """The configurations that the solution may then be in."""
    own: int


def wrong_turn(right: Decisions, own: Decisions, budget: Budget) -> WrongTurn | None:
    """The shortest run of the learner's that the solution does not have with the same decisions."""
    start = _Run(done=(), last_label="", right=frozenset([0]), own=0)
    queue = [start]
    seen = {(start.right, start.own)}
    for run in queue:
        wanted = [bundle for configuration in run.right for bundle in right.bundles(configuration)]
        # Only the labels and inputs by which the solution decides here are held against the learner.
        open_labels = {label for bundle in wanted for label in bundle.chosen}
        tested = {var.name for var in variables(*(bundle.when for bundle in wanted))}
        for given in own.bundles(run.own):
            chosen = given.chosen & open_labels
            label = min(chosen, default=run.last_label)
            fitting = [
                bundle
                for bundle in wanted
                if bundle.step == given.step and chosen <= bundle.chosen and given.ruled_out.isdisjoint(bundle.chosen)
            ]
            if not fitting:
                return WrongTurn(run.done, label, {}, given.step)

            # Are there inputs with which the learner's process goes this way, and the solution does not?
            read = {var.name for var in variables(given.when)}
            if read and read <= tested:
                beyond = solve(all_of([given.when, none_of(bundle.when for bundle in fitting)]), budget)
                if beyond.possible:
                    return WrongTurn(run.done, "", beyond.witness, given.step)

            targets = frozenset(bundle.target for bundle in fitting)
            if given.step != END and (targets, given.target) not in seen:
                seen.add((targets, given.target))
                queue.append(_Run((*run.done, given.step), label, targets, given.target))
    return None
