"""The lint of layers: each part's own findings, and what goes wrong only when they run together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Finding, Report, Rule
from mbtlab.core.lint import lint
from mbtlab.core.logic.expr import all_of
from mbtlab.core.statespace import Graph
from mbtlab.core.stepping import Fault
from mbtlab.layers.model import Layered
from mbtlab.layers.model.stepper import LayeredStepper
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.processes.lint import gateways
from mbtlab.processes.lint.gateways import GAP, NONDETERMINISM, evidence, when
from mbtlab.processes.lint.soundness import DEAD, DEADLOCK, traps
from mbtlab.tables.lint import DEAD as DEAD_RULE

REFUSED = Rule("refused-event", 6, "error")
UNFINISHED = Rule("unfinished-case", 2, "warning")
DEAD_TRANSITION = Rule("dead-transition", 1, "error")
RANGE = Rule("range", None, "error")
RULES = [REFUSED, UNFINISHED, DEAD_TRANSITION, RANGE, GAP, NONDETERMINISM, DEADLOCK, DEAD, DEAD_RULE]
_REDONE = ("guard-gap", "nondeterminism", "range")
"""Where a part's inputs come from another part, only the whole can tell these."""


def check(model: Layered, budget: Budget) -> Report:
    whole = _Whole(model, budget)
    findings, limits = list[Finding](), list[str]()
    for part in model.parts:
        report = lint(part, budget=budget)
        limits += report.incomplete[: len(report.incomplete) - len(part.unread)]
        tied = whole.fed if part is model.machine else whole.stepper.automatic
        own = [f for f in report.findings if not (f.rule in _REDONE and f.event in tied)]
        own = [f for f in own if f.rule != "unspecified-events" or not model.process]
        findings += [whole.renamed(part, finding) for finding in own]
    findings += whole.faults()
    if not any(f.severity == "error" and not f.waived for f in findings):  # or these would only follow from those
        findings += [*whole.endings()] or whole.dead()
    if not whole.is_searched:
        limits.append(f"the search stopped after {whole.graph.expanded:,} configurations")
    return Report(model, tuple(findings), tuple(dict.fromkeys(limits)))


class _Whole:
    def __init__(self, model: Layered, budget: Budget) -> None:
        self._model, self.stepper = model, LayeredStepper(model, budget)
        self.graph = Graph(model, self.stepper, budget)
        self.is_searched = self.graph.expanded == len(self.graph)
        self._sends = {send.task: send for send in model.sends}
        plain = Interpreter(model.machine, budget)
        self.fed = {event for event in plain.events if any(var.name in model.fed for var in plain.inputs(event))}

    def renamed(self, part: object, finding: Finding) -> Finding:
        """A part's finding, without the path and remedies that hold only for that part alone."""
        table = next((table for table in self._model.tables if table is part), None)
        elements = tuple(self._model.rule_name(table, name) if table else name for name in finding.elements)
        return replace(finding, elements=elements, path=(), remedies=())

    def faults(self) -> Iterator[Finding]:
        graph, process = self.graph, self._model.process
        if process:
            moves = (m if m.event in self.stepper.automatic else m._replace(gaps=(), rivals=()) for m in graph.moves)
            yield from (replace(f, file=process.file) for f in gateways.undecided(process, graph, moves))
        told: set[object] = set()
        for edge, move in enumerate(graph.moves):
            if move.fault or move.rivals:
                for finding in self._machine_faults(edge, told):
                    told.add((finding.rule, finding.elements))
                    yield finding

    def endings(self) -> Iterator[Finding]:
        graph, process, told = self.graph, self._model.process, set()
        for n in (trap[0] for trap in traps(graph)) if process else ():
            if process and (waiting := graph.view(n).active[0]) not in told:
                told.add(waiting)
                claim = f"With the machine in {self._state(n)}, the process never gets beyond `{waiting}`."
                fix = "Let the machine reach a state in which the process goes on."
                yield DEADLOCK.finding([waiting], claim, fix, state=waiting, path=self._path(n))
        if not process or not any(state.final for state in self._model.machine.states):
            return
        for n in (n for n in range(graph.expanded) if graph.view(n).final and not any(graph.successors(n))):
            if not (case := self._case(n)).final and case.active not in told:
                told.add(case.active)
                claim = f"The process ends and leaves the machine in {self._state(n)}, which is not final."
                fix = "Send the event that closes the case, or make that state final."
                yield UNFINISHED.finding(case.active, claim, fix, state=case.active[0], path=self._path(n))

    def dead(self) -> list[Finding]:
        model, graph = self._model, self.graph
        used = {name for move in (*graph.moves, *(m for m, _ in graph.starts)) if not move.fault for name in move.fired}
        doubt = "" if self.is_searched else "Is that so beyond the point where the search stopped?"
        fix = "Lead the other layers there, or delete it."
        parts: list[tuple[Rule, str, str | None, int | None]] = []
        if model.process:
            parts += [(DEAD, task.id, model.process.file, task.line) for task in model.process.tasks]
        parts += [
            (DEAD_TRANSITION, t.id, model.machine.file, t.line) for t in model.machine.transitions if not t.rejects
        ]
        parts += [(DEAD_RULE, model.rule_name(t, r.name), t.file, r.line) for t in model.tables for r in t.rules]
        return [
            rule.finding(
                [name], f"`{name}` is never used when the layers run together.", fix, doubt=doubt, file=file, line=line
            )
            for rule, name, file, line in parts
            if name not in used
        ]

    def _machine_faults(self, edge: int, told: set[object]) -> Iterator[Finding]:
        move, machine, n = self.graph.moves[edge], self._model.machine, self.graph.source(edge)
        send, state = self._sends.get(move.event), self._state(n)
        event, active = send.event if send else move.event, self._case(n).active
        is_blank = move.fault is Fault.RANGE and not move.fired
        found = []
        if send and (is_blank or move.fault is Fault.REJECTED):
            claim = f"`{send.task}` sends `{event}`, and the machine does not take that in {state}"
            fix = "Add that transition, or keep the process from getting there in that state."
            found.append((REFUSED, (send.task, *active), claim, fix, move.when, self._model.file, send.line))
        elif event in self.fed and move.fault is Fault.GAP and move.gaps:
            claim, fix = f"No transition fires on `{event}` in {state}", "Add one for that result of the table."
            found.append((GAP, active, claim, fix, move.when, machine.file, machine.state[active[0]].line))
        elif event in self.fed and move.fault is Fault.RANGE:
            fix = "Widen the range, or correct the table."
            found.append(
                (RANGE, move.fired[::-1], f"On `{event}` in {state}, {move.why}", fix, move.when, machine.file, None)
            )
        for first, second, also in move.rivals if event in self.fed else ():
            claim, fix = (
                f"{first} and {second} both fire on `{event}` in {state}",
                "Make their guards exclude each other.",
            )
            line = machine.transition[second].line
            found.append((NONDETERMINISM, (first, second), claim, fix, all_of([move.when, also]), machine.file, line))
        for rule, elements, claim, fix, condition, file, line in found:
            if (rule.name, elements) not in told and (details := evidence(self.graph, edge, condition)):
                yield rule.finding(
                    elements, f"{claim}{when(details)}.", fix, state=state, file=file, line=line, **details
                )

    def _case(self, n: int) -> Any:
        situation: Any = self.graph.configurations[n]
        return self.stepper.case(situation)

    def _state(self, n: int) -> str:
        return ", ".join(self._case(n).active)

    def _path(self, n: int) -> Any:
        return tuple(map(self.graph.step, self.graph.path(n)))
