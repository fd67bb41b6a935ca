"""What the names in a formula mean on a model that steps."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Real
from mbtlab.core.logic.expr import Expr, Op, Var, evaluate
from mbtlab.core.statespace.graph import Graph
from mbtlab.core.stepping import Move, View
from mbtlab.temporal.kripke import Kripke
from mbtlab.temporal.syntax.declarations import Variable
from mbtlab.temporal.syntax.slips import advise
from mbtlab.temporal.syntax.tree import COMPARISONS, Constant, Node, constant, make, name, spell, walk
from mbtlab.temporal.syntax.typecheck import Types

STAY = Move("")
"""What a run does once it has ended."""


class Atoms:
    """Binds formulas to an explored graph, and gathers the value of each atom that they use."""

    def __init__(self, graph: Graph) -> None:
        self.graph, model = graph, graph.model
        self.views = [graph.view(n) for n in range(len(graph))]
        self._moves = list({id(move): move for move in (STAY, *graph.moves) if not move.fault}.values())
        self._variables = set(self.views[0].values) if self.views else set()
        self._states = model.state_names().union(*{view.active for view in self.views})
        self._events = set(graph.stepper.events)
        self._elements = {*model.element_ids(), *(part for move in self._moves for part in move.fired)}
        declared = model.named_values()
        self._symbols = {*declared, *(v for view in self.views for v in view.values.values() if isinstance(v, str))}
        self.names = {*self._variables, *self._states, *self._events, *self._elements, *self._symbols}
        self._of_states: dict[str, list[Constant]] = {}
        self._of_moves: dict[str, Callable[[Move], bool]] = {}
        self._labels: dict[int, int] = {}
        self._asks_for_deadlock = False

    def bind(self, node: Node) -> Node:
        op, args, _, line = node
        if op in ("=", "!=", "in") and (subject := self._subject(args[0])):
            wanted = args[1].args if args[1].op == "set" else args[1:]
            tests = [self._member(subject, part) for part in wanted]
            test = make("|", *tests) if tests[1:] else tests[0]
            return make("!", test) if op == "!=" else test
        if op in COMPARISONS and args[0].op == "!" and self._subject(args[0].args[0]):
            subject, value = spell(args[0].args[0]), spell(args[1])
            raise MbtError(
                f"`!` applies to `{subject}` alone. Write `!({subject} = {value})` or `{subject} != {value}`."
            )
        if op in ("=", "!=") and args[0].op == args[1].op == "name" and self._is_symbol_test(*args):
            return node._replace(args=(self.bind(args[0]), constant(args[1].value, line)))
        if op in COMPARISONS and any(map(self._is_decimal, walk(node))):
            expr = self._arithmetic(node)
            return self._column(spell(node), lambda view: evaluate(expr, view.values))  # type: ignore[arg-type]
        if op in ("call", "count"):
            arguments = tuple(arg.value if not arg.args else spell(arg) for arg in args)
            if read := self.graph.model.atom(node.value or op, arguments):
                return self._column(spell(node), read)
        if op in ("name", ".", "[]", "call"):
            return self._name(_text(node), line)
        return node._replace(args=tuple(map(self.bind, args)))

    def types(self) -> Types:
        variables = {n: Variable(n, tuple(dict.fromkeys(values))) for n, values in self._of_states.items()}
        return Types(variables | {n: Variable(n, (False, True), "IVAR") for n in self._of_moves}, {})

    def kripke(self, fairness: Sequence[Node] = (), *, only_certain: bool = False) -> Kripke:
        """Every run that the model may have, or with `only_certain`, those that it is known to have."""
        graph, kinds = self.graph, dict[tuple[bool, ...], int]()
        told = {id(move): tuple(test(move) for test in self._of_moves.values()) for move in self._moves}
        self._labels = {key: kinds.setdefault(truths, len(kinds)) for key, truths in told.items()}
        sources, labels, targets = array("i"), array("i"), array("i")
        for n in range(graph.expanded):
            steps = list(graph.successors(n))
            has_ended = graph.has_ended(n)
            if only_certain:
                steps = [(move, target) for move, target in steps if move.sure and self.is_known(target)]
            if has_ended or (has_ended is None and not only_certain):
                steps.append((STAY, n))
            for move, target in steps:
                sources.append(n)
                labels.append(self._labels[id(move)])
                targets.append(target)
        of_labels = {atom: [truths[n] for truths in kinds] for n, atom in enumerate(self._of_moves)}
        starts = [n for _, n in graph.starts]
        return Kripke(
            len(graph), starts, sources, labels, targets, self._of_states, of_labels, graph.deadlocks, fairness
        )

    def is_known(self, n: int) -> bool:
        """Whether each atom's value in a configuration is certain. Only `deadlock` can be in doubt."""
        return not self._asks_for_deadlock or self.graph.has_ended(n) is not None

    def edge(self, source: int, label: int, target: int) -> int | None:
        """The edge that a step of the Kripke structure stands for; None if the run has ended."""
        graph = self.graph
        edges = [e for e in graph.edges(source) if graph.targets[e] == target and not graph.moves[e].fault]
        fitting = [e for e in edges if self._labels[id(graph.moves[e])] == label]
        return min(fitting, key=lambda e: not graph.moves[e].sure, default=None)

    def _subject(self, node: Node) -> str | None:
        """`state = Idle` and `event = pay` read as they do in SMV, unless the model has such a variable."""
        own = node.op == "name" and node.value in ("state", "event") and node.value not in self._variables
        return node.value if own else None

    def _is_symbol_test(self, variable: Node, value: Node) -> bool:
        """In `mode = Off`, `Off` is a value even if a state has that name too."""
        return variable.value in self._variables and value.value in self._symbols - self._variables

    def _member(self, subject: str, node: Node) -> Node:
        text, known = _text(node), self._states if subject == "state" else self._events
        if text not in known:
            raise MbtError(f"The model has no {subject} `{text}`.{did_you_mean(text, sorted(known))}", node.line)
        meanings = sum(text in names for names in (self._variables, self._states, self._events, self._elements))
        atom = text if meanings == 1 else f"{subject} = {text}"
        if subject == "state":
            return self._column(atom, lambda view: text in view.active or text in view.enclosing)
        self._of_moves[atom] = lambda move: move.event == text
        return name(atom)

    def _name(self, text: str, line: int | None) -> Node:
        if text in self._variables:
            return self._column(text, lambda view: view.values[text])
        if text in self._symbols and text not in self._states:
            return constant(text, line)
        if text in self._states or text in self._events:
            return self._member("state" if text in self._states else "event", name(text, line))
        if text in self._elements:
            self._of_moves[text] = lambda move: text in move.fired
            return name(text, line)
        if read := self.graph.model.atom(text, ()):
            return self._column(text, read)
        if text == "final":
            return self._column(text, lambda view: view.final)
        if text == "deadlock":
            self._asks_for_deadlock = True
            dead = set(self.graph.deadlocks)
            self._of_states[text] = [n in dead for n in range(len(self.views))]
            return name(text, line)
        if any(text == var.name for event in self._events for var in self.graph.stepper.inputs(event)):
            raise MbtError(f"`{text}` is an input, which no state remembers. Name the transition that it guards.", line)
        raise MbtError(f"The model has no state, variable or event `{text}`.{advise(text, sorted(self.names))}", line)

    def _column(self, text: str, read: Callable[[View], Any]) -> Node:
        if text not in self._of_states:
            values = [read(view) for view in self.views]
            if None in values:
                raise MbtError(f"The model loses track of `{text}`, so no formula can speak of it. Bound its inputs.")
            if any(isinstance(value, Fraction) and value.denominator != 1 for value in values):
                raise MbtError(f"`{text}` holds decimals. Compare it directly, as in `{text} > 0.5`.")
            self._of_states[text] = [value if isinstance(value, bool | str) else int(value) for value in values]
        return name(text)

    def _is_decimal(self, node: Node) -> bool:
        if node.op == "name" and node.value in self._variables:
            return any(isinstance(view.values[node.value], Fraction) for view in self.views)
        return node.op == "real"

    def _arithmetic(self, node: Node) -> Expr:
        """A comparison of decimals, which BDDs do not hold, for the models' own evaluator."""
        if node.op in ("int", "real"):
            return Real(node.value)
        if node.op in (*COMPARISONS, "+", "-", "*", "/", "neg"):
            return Op("==" if node.op == "=" else node.op, tuple(map(self._arithmetic, node.args)))
        if not _all_numbers(view.values.get(node.value) for view in self.views):
            raise MbtError(f"`{spell(node)}` cannot be compared with a decimal: it is not a known number.", node.line)
        return Var(node.value)


def _text(node: Node) -> str:
    return str(node.value) if node.op == "name" else spell(node)


def _all_numbers(values: Iterable[object]) -> bool:
    return all(isinstance(value, int | Fraction) and not isinstance(value, bool) for value in values)
