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
from mbtlab.course.naming import Glossary, yes_or_no
from mbtlab.processes.model import Process

END = ""


class Bundle(NamedTuple):
    """The decisions that lead to the next task or event."""

    step: str
    """Its name in the exercise, or END."""
    target: int
    chosen: frozenset[str] = frozenset()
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
    def __init__(self, process: Process, graph: Graph, step_at: Callable[[int], str | None], labels: Glossary) -> None:
        """`step_at` gives the name of the task on an edge, or None for a decision."""
        self._graph, self._step_at, self._labels = graph, step_at, labels
        self._flows = {flow.id: flow for flow in process.flows}

    def bundles(self, n: int) -> Iterator[Bundle]:
        queue = [Bundle(END, n)]
        seen = set(queue)
        for so_far in queue:
            if self._graph.view(so_far.target).final:
                yield so_far
            for edge in self._graph.edges(so_far.target):
                move, target = self._graph.moves[edge], self._graph.targets[edge]
                if move.fault:
                    continue
                onward = self._labelled(so_far, move.fired)._replace(
                    target=target, when=all_of([so_far.when, move.when])
                )
                if (step := self._step_at(edge)) is not None:
                    yield onward._replace(step=step)
                elif onward not in seen:
                    seen.add(onward)
                    queue.append(onward)

    def _labelled(self, bundle: Bundle, fired: tuple[str, ...]) -> Bundle:
        chosen, ruled_out = set(bundle.chosen), set(bundle.ruled_out)
        for flow in (self._flows[name] for name in fired if name in self._flows):
            question, answer = self._labels(flow.source.rstrip("?？ ")), yes_or_no(flow.name)
            if question and answer is not None:
                (chosen if answer else ruled_out).add(question)
            elif label := self._labels(flow.name):
                chosen.add(label)
        return bundle._replace(chosen=frozenset(chosen), ruled_out=frozenset(ruled_out))


def known_labels(solution: Process) -> list[str]:
    """`yes` and `no` mean nothing without their question, which the learner may put the other way round."""
    return [flow.name for flow in solution.flows if flow.name and yes_or_no(flow.name) is None]


def wrong_turn(right: Decisions, own: Decisions, budget: Budget) -> WrongTurn | None:
    """The shortest run of the learner's that the solution does not have with the same decisions."""
    queue: list[tuple[tuple[str, ...], str, frozenset[int], int]] = [((), "", frozenset([0]), 0)]
    seen = {(frozenset([0]), 0)}
    for done, last_label, theirs, ours in queue:
        wanted = [bundle for n in theirs for bundle in right.bundles(n)]
        open_labels = {label for bundle in wanted for label in bundle.chosen}
        tested = {var.name for var in variables(*(bundle.when for bundle in wanted))}
        for given in own.bundles(ours):
            chosen = given.chosen & open_labels
            label = min(chosen, default=last_label)
            fitting = [
                bundle
                for bundle in wanted
                if bundle.step == given.step and chosen <= bundle.chosen and not given.ruled_out & bundle.chosen
            ]
            if not fitting:
                return WrongTurn(done, label, {}, given.step)
            read = {var.name for var in variables(given.when)}
            if read and read <= tested:
                beyond = solve(all_of([given.when, none_of(bundle.when for bundle in fitting)]), budget)
                if beyond.possible:
                    return WrongTurn(done, "", beyond.witness, given.step)
            onward = frozenset(bundle.target for bundle in fitting), given.target
            if given.step != END and onward not in seen:
                seen.add(onward)
                queue.append(((*done, given.step), label, *onward))
    return None
