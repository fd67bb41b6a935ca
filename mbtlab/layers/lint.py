"""The lint of layers: each part's own findings, and what goes wrong only when they run together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mbtlab.core.budget import Budget
from mbtlab.core.findings import Finding, Report
from mbtlab.core.findings import Rule as LintRule
from mbtlab.core.lint import lint
from mbtlab.core.logic.domain import Values, spell_values
from mbtlab.core.logic.expr import Expr, all_of, has_unknown, substitute
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Model
from mbtlab.core.statespace import Graph
from mbtlab.core.statespace.runs import Runs
from mbtlab.core.stepping import Fault, Move, View
from mbtlab.core.trace import Step
from mbtlab.layers.model import Layered
from mbtlab.layers.model.stepper import LayeredStepper
from mbtlab.machines.model.interpreter import Interpreter
from mbtlab.processes.lint import gateways
from mbtlab.processes.lint.gateways import GAP, NONDETERMINISM, evidence
from mbtlab.processes.lint.soundness import DEAD, DEADLOCK, traps
from mbtlab.tables.lint import DEAD as DEAD_RULE
from mbtlab.tables.model import Table

REFUSED = LintRule("refused-event", 6, "error")
UNFINISHED = LintRule("unfinished-case", 2, "warning")
DEAD_TRANSITION = LintRule("dead-transition", 1, "error")
RANGE = LintRule("range", None, "error")
RULES = [REFUSED, UNFINISHED, DEAD_TRANSITION, RANGE, GAP, NONDETERMINISM, DEADLOCK, DEAD, DEAD_RULE]
_JUDGED_ON_THE_WHOLE = ("guard-gap", "nondeterminism", "range")
"""Where a part's inputs come from another part, only the whole can tell these."""


class _Wording(NamedTuple):
    """How a fault of the machine is told: without inputs, with inputs, and its fix."""

    claim: str
    claim_with_inputs: str
    fix: str


_WORDING = {
    REFUSED: _Wording(
        N_("`{task}` sends `{event}`, and the machine does not take that in {state}."),
        N_("`{task}` sends `{event}`, and the machine does not take that in {state} when {inputs}."),
        N_("Add that transition, or keep the process from getting there in that state."),
    ),
    GAP: _Wording(
        N_("No transition fires on `{event}` in {state}."),
        N_("No transition fires on `{event}` in {state} when {inputs}."),
        N_("Add one for that result of the table."),
    ),
    RANGE: _Wording(
        N_("On `{event}` in {state}, {why}."),
        N_("On `{event}` in {state}, {why} when {inputs}."),
        N_("Widen the range, or correct the table."),
    ),
    NONDETERMINISM: _Wording(
        N_("{first} and {second} both fire on `{event}` in {state}."),
        N_("{first} and {second} both fire on `{event}` in {state} when {inputs}."),
        N_("Make their guards exclude each other."),
    ),
}


class _Suspicion(NamedTuple):
    """A fault that a move of the machine has, if some inputs meet `when`."""

    rule: LintRule
    elements: tuple[str, ...]
    when: Expr
    places: dict[str, str]
    """For its wording."""
    file: str | None
    line: int | None


class _Arrival(NamedTuple):
    path: tuple[Step, ...]
    values: Values
    """Of the machine's amounts, at its end."""
    doubt: str


def check(model: Layered, budget: Budget) -> Report:
    for search in model.searches(budget):
        whole = _Whole(model, search)
        if whole.is_searched and not whole.is_in_doubt:
            break
    findings: list[Finding] = []
    limits: list[str] = []
    for part in model.parts:
        report = lint(part, budget=budget)
        findings += [whole.adopted(part, finding) for finding in report.findings if whole.still_holds(part, finding)]
        # A report's last limits name what was not interpreted, which the report on the whole will name itself.
        limits += report.incomplete[: len(report.incomplete) - len(part.unread)]
    findings += [*whole.gateway_faults(), *whole.machine_faults()]

    # Each stage would only repeat the effects of what an earlier one found.
    if not any(finding.severity == "error" and not finding.waived for finding in findings):
        endings = [*whole.deadlocks(), *whole.unfinished_cases()]
        findings += endings or whole.dead_elements()
    if whole.is_in_doubt:
        limits.append(gettext("some steps rest on values that the search could not follow"))
    if not whole.is_searched:
        limits.append(gettext("the search stopped after {count:,} configurations", count=whole.graph.expanded))
    return Report(model, tuple(findings), tuple(dict.fromkeys(limits)))


class _Whole:
    """The layers explored together. A node is the number of a configuration in the graph."""

    def __init__(self, model: Layered, budget: Budget) -> None:
        self._model = model
        self._stepper = LayeredStepper(model, budget)
        self.graph = Graph(model, self._stepper, budget)
        self.is_searched = self.graph.expanded == len(self.graph)
        self._runs = Runs(self.graph) if self.graph.is_symbolic else None
        loses_values = not self._runs and any(move.stores for move in self.graph.moves)
        self.is_in_doubt = loses_values and not all(move.sure for move in self.graph.moves)
        self._sends = {send.task: send for send in model.sends}
        alone = Interpreter(model.machine, budget)
        self._fed_events = {
            event for event in alone.events if any(var.name in model.fed for var in alone.inputs(event))
        }
        """The machine's events that read a result of a table."""

    def still_holds(self, part: Model, finding: Finding) -> bool:
        """Whether a finding on one part alone is also a finding among the layers."""
        if finding.rule == "unspecified-events" and self._model.process:
            return False  # the process says which events come
        tied_events = self._fed_events if part is self._model.machine else self._stepper.automatic
        return not (finding.rule in _JUDGED_ON_THE_WHOLE and finding.event in tied_events)

    def adopted(self, part: Model, finding: Finding) -> Finding:
        """A part's finding, without the path and remedies that hold only for that part alone."""
        elements = finding.elements
        if isinstance(part, Table):
            elements = tuple(self._model.rule_name(part, name) for name in elements)
        return replace(finding, elements=elements, path=(), remedies=())

    def gateway_faults(self) -> Iterator[Finding]:
        """Gaps and overlaps at the gateways that the machine decides. The process's own lint has the others."""
        process, automatic = self._model.process, self._stepper.automatic
        if process:
            moves = (
                move if move.event in automatic else move._replace(gaps=(), rivals=()) for move in self.graph.moves
            )
            for finding in gateways.undecided(process, moves, self._evidence):
                yield replace(finding, file=process.file)

    def machine_faults(self) -> Iterator[Finding]:
        """Each once, with a shortest path."""
        reported = set()
        for edge, move in enumerate(self.graph.moves):
            if not (move.fault or move.rivals):
                continue
            for suspicion in self._suspicions(move, self.graph.source(edge)):
                key = suspicion.rule.name, suspicion.elements
                if key not in reported and (finding := self._confirmed(suspicion, edge)):
                    reported.add(key)
                    yield finding

    def _suspicions(self, move: Move, node: int) -> Iterator[_Suspicion]:
        machine = self._model.machine
        send = self._sends.get(move.event)
        event = send.event if send else move.event
        active = self._machine_view(node).active
        is_fed = event in self._fed_events
        is_unanswered = (
            move.fault is Fault.RANGE and not move.fired
        )  # as the stepper reports a task that gets no answer

        if send and (is_unanswered or move.fault is Fault.REJECTED):
            places = {"task": send.task, "event": event}
            yield _Suspicion(REFUSED, (send.task, *active), move.when, places, self._model.file, send.line)
        elif is_fed and move.fault is Fault.GAP and move.gaps:
            yield _Suspicion(GAP, active, move.when, {"event": event}, machine.file, machine.state[active[0]].line)
        elif is_fed and move.fault is Fault.RANGE:
            transition_first = move.fired[::-1]
            yield _Suspicion(RANGE, transition_first, move.when, {"event": event, "why": move.why}, machine.file, None)
        if is_fed:
            for first, second, both_enabled in move.rivals:
                when = all_of([move.when, both_enabled])
                places = {"first": first, "second": second, "event": event}
                line = machine.transition[second].line
                yield _Suspicion(NONDETERMINISM, (first, second), when, places, machine.file, line)

    def _confirmed(self, suspicion: _Suspicion, edge: int) -> Finding | None:
        """The finding, unless no inputs can cause it."""
        details = self._evidence(edge, suspicion.when)
        if not details:
            return None
        wording = _WORDING[suspicion.rule]
        state = self._state(self.graph.source(edge))
        message = wording.claim_with_inputs if details["witness"] else wording.claim
        claim = gettext(message, state=state, inputs=spell_values(details["witness"]), **suspicion.places)
        fix = gettext(wording.fix)
        return suspicion.rule.finding(
            suspicion.elements, claim, fix, state=state, file=suspicion.file, line=suspicion.line, **details
        )

    def _evidence(self, edge: int, condition: Expr) -> dict[str, Any] | None:
        """As a process's `evidence`. Where amounts are left open, they take the values that a real run gives them."""
        arrival = self._arrival(self.graph.source(edge), condition)
        if arrival is None:
            return None
        details = evidence(self.graph, edge, substitute(condition, arrival.values))
        return details and details | {"path": arrival.path, "doubt": details["doubt"] or arrival.doubt}

    def _arrival(self, node: int, condition: Expr = True) -> _Arrival | None:
        """How a run gets to a configuration so that the condition can hold there. None if none does."""
        doubt = gettext("Can the unknown values really come out that way?")
        if self._runs is None:
            edges = self.graph.path(node)
            is_sure = not has_unknown(condition) and all(self.graph.moves[edge].sure for edge in edges)
            return _Arrival(tuple(map(self.graph.step, edges)), {}, "" if is_sure else doubt)
        possible, visit = self._runs.to(node, condition)
        if visit:
            return _Arrival(visit.steps[1:], visit.view.known, "" if visit.sure else doubt)
        self.is_in_doubt |= possible is None
        return _Arrival((), {}, doubt) if possible is None else None

    def deadlocks(self) -> Iterator[Finding]:
        if not self._model.process:
            return
        reported = set()
        for trap in traps(self.graph):
            node = trap[0]
            waiting = self.graph.view(node).active[0]
            if waiting not in reported and (arrival := self._arrival(node)):
                reported.add(waiting)
                claim = gettext(
                    "With the machine in {state}, the process never gets beyond `{step}`.",
                    state=self._state(node),
                    step=waiting,
                )
                fix = gettext("Let the machine reach a state in which the process goes on.")
                yield DEADLOCK.finding([waiting], claim, fix, state=waiting, path=arrival.path, doubt=arrival.doubt)

    def unfinished_cases(self) -> Iterator[Finding]:
        """Where the process is over and nothing more can happen, but the machine is not in a final state."""
        graph = self.graph
        if not self._model.process or not any(state.final for state in self._model.machine.states):
            return
        reported = set()
        for node in range(graph.expanded):
            if not graph.view(node).final or any(graph.successors(node)):
                continue
            view = self._machine_view(node)
            if not view.final and view.active not in reported and (arrival := self._arrival(node)):
                reported.add(view.active)
                claim = gettext(
                    "The process ends and leaves the machine in {state}, which is not final.", state=self._state(node)
                )
                fix = gettext("Send the event that closes the case, or make that state final.")
                yield UNFINISHED.finding(
                    view.active, claim, fix, state=view.active[0], path=arrival.path, doubt=arrival.doubt
                )

    def dead_elements(self) -> Iterator[Finding]:
        """The tasks, transitions and rules that no run of the whole uses."""
        model = self._model
        moves = [*self.graph.moves, *(move for move, _ in self.graph.starts)]
        if self._runs:
            answers = self._runs.making
            moves = [move for move in moves if answers[id(move)].possible is not False]
            self.is_in_doubt |= any(answer.possible is None for answer in answers.values())
        used = {name for move in moves if not move.fault for name in move.fired}
        if model.process:
            for task in model.process.tasks:
                if task.id not in used:
                    yield self._dead(DEAD, task.id, model.process.file, task.line)
        for transition in model.machine.transitions:
            if not transition.rejects and transition.id not in used:
                yield self._dead(DEAD_TRANSITION, transition.id, model.machine.file, transition.line)
        for table in model.tables:
            for rule in table.rules:
                name = model.rule_name(table, rule.name)
                if name not in used:
                    yield self._dead(DEAD_RULE, name, table.file, rule.line)

    def _dead(self, lint_rule: LintRule, name: str, file: str | None, line: int | None) -> Finding:
        claim = gettext("`{name}` is never used when the layers run together.", name=name)
        fix = gettext("Lead the other layers there, or delete it.")
        doubt = "" if self.is_searched else gettext("Is that so beyond the point where the search stopped?")
        return lint_rule.finding([name], claim, fix, doubt=doubt, file=file, line=line)

    def _machine_view(self, node: int) -> View:
        situation: Any = self.graph.configurations[node]
        return self._stepper.machine_view(situation)

    def _state(self, node: int) -> str:
        return ", ".join(self._machine_view(node).active)
