"""What the names in a formula mean on a model that steps.

An atom is a part of a formula whose value the model supplies. Some belong to a state: a variable, an active state,
`final`, `deadlock`. Others belong to a step: an event, a transition. Binding a formula gives each atom a name and
records its values, so that the checker needs only a Kripke structure and knows nothing of the model.
"""

from array import array
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Real
from mbtlab.core.logic.expr import Expr, Op, Var, evaluate
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.graph import Graph
from mbtlab.core.stepping import Move, View
from mbtlab.temporal.kripke import Kripke
from mbtlab.temporal.syntax.declarations import Variable
from mbtlab.temporal.syntax.slips import advise
from mbtlab.temporal.syntax.tree import COMPARISONS, Constant, Node, constant, make, name, spell, walk
from mbtlab.temporal.syntax.typecheck import Types

STAY = Move("")
"""What a run does once it has ended."""


class Unfollowed(MbtError):
    """A formula speaks of something that this way of searching does not know."""


def unfollowed(name: str) -> Unfollowed:
    return Unfollowed(gettext("The model loses track of `{name}`, so no formula can speak of it.", name=name))


class Atoms:
    """Binds formulas to an explored graph, and gathers the value of each atom that they use."""

    def __init__(self, graph: Graph) -> None:
        model = graph.model
        self.graph = graph
        self.views = [graph.view(n) for n in range(len(graph))]
        # Many edges share one move, so each is looked at once, by its identity.
        self._moves = list({id(move): move for move in (STAY, *graph.moves) if not move.fault}.values())

        # The names that a formula may use.
        self._variables = set(self.views[0].values) if self.views else set()
        self._states = model.state_names().union(*{view.active for view in self.views})
        self._events = set(graph.stepper.events)
        self._elements = {*model.element_ids(), *(element for move in self._moves for element in move.fired)}
        self._symbols = set(model.named_values())
        for view in self.views:
            self._symbols.update(value for value in view.values.values() if isinstance(value, str))
        self.names = {*self._variables, *self._states, *self._events, *self._elements, *self._symbols}

        self._of_states: dict[str, list[Constant]] = {}
        """Each atom about states, with its value in each configuration."""
        self._of_moves: dict[str, Callable[[Move], bool]] = {}
        """Each atom about steps, with its test of a move."""
        self._labels: dict[int, int] = {}
        """Each move's label in the Kripke structure, by the move's identity."""
        self._asks_for_deadlock = False

    def bind(self, node: Node) -> Node:
        """The formula with each of the model's names made an atom or a constant."""
        op, args, _, line = node
        if op in ("=", "!=", "in") and self._is_subject(args[0]):
            return self._bind_subject_test(node)
        if op in COMPARISONS and args[0].op == "!" and self._is_subject(args[0].args[0]):
            raise MbtError(
                gettext(
                    "`!` applies to `{subject}` alone. Write `!({subject} = {value})` or `{subject} != {value}`.",
                    subject=spell(args[0].args[0]),
                    value=spell(args[1]),
                )
            )
        if op in ("=", "!=") and args[0].op == args[1].op == "name" and self._is_symbol_test(*args):
            return node._replace(args=(self.bind(args[0]), constant(args[1].value, line)))
        if op in COMPARISONS and any(map(self._is_decimal, walk(node))):
            expr = self._arithmetic(node)
            return self._state_atom(spell(node), lambda view: evaluate(expr, view.values))  # type: ignore[arg-type]
        if op in ("call", "count"):  # a notation may offer functions of its own
            arguments = tuple(spell(arg) if arg.args else arg.value for arg in args)
            if read := self.graph.model.atom(node.value or op, arguments):
                return self._state_atom(spell(node), read)
        if op in ("name", ".", "[]", "call"):
            return self._bind_name(_text(node), line)
        return node._replace(args=tuple(map(self.bind, args)))

    def types(self) -> Types:
        """The types of the atoms so far. One about states is a variable, and one about steps is an input."""
        variables = {atom: Variable(atom, tuple(dict.fromkeys(values))) for atom, values in self._of_states.items()}
        inputs = {atom: Variable(atom, (False, True), "IVAR") for atom in self._of_moves}
        return Types(variables | inputs, {})

    def kripke(self, fairness: Sequence[Node] = (), *, only_certain: bool = False) -> Kripke:
        """Every run that the model may have, or with `only_certain`, those that it is known to have."""
        graph = self.graph
        of_labels = self._label_moves()
        sources, labels, targets = array("i"), array("i"), array("i")
        for source in range(graph.expanded):
            steps = list(graph.successors(source))
            if only_certain:
                steps = [(move, target) for move, target in steps if move.sure and self.is_known(target)]
            has_ended = graph.has_ended(source)
            if has_ended or (has_ended is None and not only_certain):
                steps.append((STAY, source))
            for move, target in steps:
                sources.append(source)
                labels.append(self._labels[id(move)])
                targets.append(target)
        return Kripke(
            size=len(graph),
            starts=[start for _, start in graph.starts],
            sources=sources,
            labels=labels,
            targets=targets,
            of_states=self._of_states,
            of_labels=of_labels,
            deadlocks=graph.deadlocks,
            fairness=fairness,
        )

    def _label_moves(self) -> dict[str, list[bool]]:
        """Give one label to all the moves that no atom tells apart. Return each atom's truth under each label."""
        label_of: dict[tuple[bool, ...], int] = {}
        for move in self._moves:
            truths = tuple(test(move) for test in self._of_moves.values())
            self._labels[id(move)] = label_of.setdefault(truths, len(label_of))
        return {atom: [truths[position] for truths in label_of] for position, atom in enumerate(self._of_moves)}

    def is_known(self, n: int) -> bool:
        """Whether each atom's value in a configuration is certain. Only `deadlock` can be in doubt."""
        return not self._asks_for_deadlock or self.graph.has_ended(n) is not None

    def edge(self, source: int, label: int, target: int) -> int | None:
        """The edge that a step of the Kripke structure stands for, sure if possible; None if the run has ended."""
        graph = self.graph
        edges = [e for e in graph.edges(source) if graph.targets[e] == target and not graph.moves[e].fault]
        fitting = [e for e in edges if self._labels[id(graph.moves[e])] == label]
        return min(fitting, key=lambda e: not graph.moves[e].sure, default=None)

    def _is_subject(self, node: Node) -> bool:
        """Whether it is the word `state` or `event`, and the model has no variable of that name."""
        return node.op == "name" and node.value in ("state", "event") and node.value not in self._variables

    def _bind_subject_test(self, node: Node) -> Node:
        """`state = Idle`, `event != pay` and `state in {A, B}` read as they do in SMV."""
        subject, value = node.args
        alternatives = value.args if value.op == "set" else (value,)
        tests = [self._state_or_event(subject.value, alternative) for alternative in alternatives]
        test = make("|", *tests) if len(tests) > 1 else tests[0]
        return make("!", test) if node.op == "!=" else test

    def _is_symbol_test(self, variable: Node, value: Node) -> bool:
        """In `mode = Off`, `Off` is a value even if a state has that name too."""
        return variable.value in self._variables and value.value in self._symbols - self._variables

    def _state_or_event(self, subject: str, node: Node) -> Node:
        """The atom that says that this state is active, or that the step has this event."""
        text = _text(node)
        if subject == "state" and text not in self._states:
            message = gettext("The model has no state `{name}`.", name=text)
            raise MbtError(message + did_you_mean(text, sorted(self._states)), node.line)
        if subject == "event" and text not in self._events:
            message = gettext("The model has no event `{name}`.", name=text)
            raise MbtError(message + did_you_mean(text, sorted(self._events)), node.line)
        # A name with several meanings needs a separate atom for each.
        meanings = sum(text in names for names in (self._variables, self._states, self._events, self._elements))
        atom = text if meanings == 1 else f"{subject} = {text}"
        if subject == "state":
            return self._state_atom(atom, lambda view: text in view.active or text in view.enclosing)
        self._of_moves[atom] = lambda move: move.event == text
        return name(atom)

    def _bind_name(self, text: str, line: int | None) -> Node:
        """A bare name, in the first of its possible meanings that the model has."""
        if text in self._variables:
            return self._state_atom(text, lambda view: view.values[text])
        if text in self._symbols and text not in self._states:
            return constant(text, line)
        if text in self._states or text in self._events:
            return self._state_or_event("state" if text in self._states else "event", name(text, line))
        if text in self._elements:
            self._of_moves[text] = lambda move: text in move.fired
            return name(text, line)
        if read := self.graph.model.atom(text, ()):
            return self._state_atom(text, read)
        if text == "final":
            return self._state_atom(text, lambda view: view.final)
        if text == "deadlock":
            self._asks_for_deadlock = True
            dead = set(self.graph.deadlocks)
            self._of_states[text] = [n in dead for n in range(len(self.views))]
            return name(text, line)
        if any(text == var.name for event in self._events for var in self.graph.stepper.inputs(event)):
            message = gettext(
                "`{name}` is an input, which no state remembers. Name the transition that it guards.", name=text
            )
            raise MbtError(message, line)
        message = gettext("The model has no state, variable or event `{name}`.", name=text)
        raise MbtError(message + advise(text, sorted(self.names)), line)

    def _state_atom(self, text: str, read: Callable[[View], Any]) -> Node:
        """The atom of this name, whose value in each configuration `read` gives."""
        if text not in self._of_states:
            values = [read(view) for view in self.views]
            if None in values:
                raise unfollowed(text)
            if any(isinstance(value, Fraction) and value.denominator != 1 for value in values):
                raise MbtError(
                    gettext("`{name}` holds decimals. Compare it directly, as in `{name} > 0.5`.", name=text)
                )
            self._of_states[text] = [value if isinstance(value, bool | str) else int(value) for value in values]
        return name(text)

    def _is_decimal(self, node: Node) -> bool:
        """Whether it is a decimal constant, or a variable that holds a decimal somewhere."""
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
            message = gettext("`{name}` cannot be compared with a decimal: it is not a known number.", name=spell(node))
            raise MbtError(message, node.line)
        return Var(node.value)


def _text(node: Node) -> str:
    """A name without the quotes that `spell` might give it, or any other expression as it is spelt."""
    return str(node.value) if node.op == "name" else spell(node)


def _all_numbers(values: Iterable[object]) -> bool:
    return all(isinstance(value, int | Fraction) and not isinstance(value, bool) for value in values)
