"""The data side of a machine under construction: its declarations, guards and actions.

They are collected as text. `settle` then parses them all, infers the type of each name from all its uses, and gives
them back typed. In our own notation, text that makes no sense is an error. In another tool's file it is foreign code:
such a guard is unknown, and such an action makes each variable that it names unknown.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.source import tidy
from mbtlab.core.logic.domain import BOOL, Number, Value, exact, named, spell
from mbtlab.core.logic.expr import Expr, Op, Var, variables
from mbtlab.core.logic.names import Names, alternative_values, capitalised_values
from mbtlab.core.logic.parse import parse, parse_condition, parse_type, parse_value
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.script import inexact_names, may_round
from mbtlab.core.messages import gettext
from mbtlab.core.model import Unread
from mbtlab.machines.formats.labels import assigned_name, parse_action, says_refusal
from mbtlab.machines.formats.units import units_in, without_units
from mbtlab.machines.model import Action, Assign, Output, Raise, Return, Variable, in_state
from mbtlab.machines.model.parts import with_value

# Words of other languages for the lack of a value, or for its type.
_NO_VALUE = re.compile(r"\b(null|NULL|nil|undefined|typeof|instanceof)\b")
# Code that changes a variable: a lone `=`, `n++` or `++n`, and the same with `--`.
_CHANGES = re.compile(r"(?<![=!<>])=(?!=)|\w(\+\+|--)(?![\w>])|(?<![\w-])(\+\+|--)\w")
# Words with a slash or a plus between them, and nothing that compares or connects: `paid / sent`, `1+ replies`.
_JOINED_WORDS = re.compile(r'(?i)(?!.*\b(and|or|not)\b)(?=.*[^\W\d])[^<>=≤≥≠&|!"]*[/+][^<>=≤≥≠&|!"]*')


class Code(Span):
    """A guard or action in another language. The guard is unknown, and the action makes each name in it unknown."""

    what = ""
    """What the report calls it."""
    shown = ""
    """The output that stands for the action, if any."""

    @staticmethod
    def called(what: str, text: str, line: int | None, shown: str = "") -> Code:
        """Code that the report calls `what`."""
        code = Code(text)
        code.what = what
        code.line = line
        code.shown = shown
        return code


class Settled(NamedTuple):
    """All that was collected, parsed and typed. A handle is an index into `conditions` or `actions`."""

    conditions: list[Expr]
    actions: list[list[Action]]
    """One piece of foreign code may turn into several actions, or none."""
    variables: tuple[Variable, ...]
    inputs: tuple[Variable, ...]
    assumed: tuple[str, ...]
    """What was inferred, in words for the report."""

    def actions_of(self, handles: Iterable[int]) -> tuple[Action, ...]:
        return tuple(action for handle in handles for action in self.actions[handle])


class Vocabulary:
    """Takes text and hands back handles, since a name's type is known only when every use has been seen."""

    def __init__(self, *, foreign: bool, floats: bool, loose: bool) -> None:
        self._foreign = foreign
        self._floats = floats
        self._loose = loose
        self._declared: dict[str, Variable] = {}
        self.constants: dict[str, Number] = {}
        self._conditions: list[Span] = []
        self._actions: list[Span | Action] = []
        self._slashes: list[tuple[str, str]] = []
        """The guard and the action of each of the course's arrows."""
        self._changeable: set[str] = set()
        """In a foreign file, the names that code could change: all that are declared or read, but for inputs."""
        self._stored: set[str] = set()
        """In a foreign file, the names that are declared or assigned."""
        self.unread: list[Unread] = []

    def declare(self, name: str, domain: str, initial: object, *, at: str, is_input: bool) -> None:
        """Declare a variable or an input. `at` is the text that an error points to."""
        self._require_new(name, at)
        values = parse_type(domain, self.constants)
        value = parse_value(initial, self.constants) if isinstance(initial, str) else exact(initial)
        if value is None and not is_input:
            value = values.default
        if value is not None and not (isinstance(value, Value) and values.holds(value)):
            problem = gettext(
                "`{name}` takes {values}, so it cannot start at `{initial}`.", name=name, values=values, initial=initial
            )
            raise MbtError(problem, at)
        self._declared[name] = Variable(name, values, value, line=Span.of(at).line)

    def define(self, name: str, given: object, *, at: str) -> None:
        """Name a number, which may be worked out from earlier ones."""
        self._require_new(name, at)
        value = parse_value(given, self.constants) if isinstance(given, str) else exact(given)
        if isinstance(value, bool) or not isinstance(value, int | Fraction):
            problem = gettext("A constant is a number, as in `const LIMIT = 700`, and `{text}` is not one.", text=given)
            raise MbtError(problem, given if isinstance(given, str) else at)
        self.constants[name] = named(name, value)

    def _require_new(self, name: str, at: str) -> None:
        if name in self._declared or name in self.constants:
            raise MbtError(gettext("`{name}` is declared already. Keep one declaration.", name=name), at)

    def _with_constants(self, expr: Expr) -> Expr:
        """Their values in the place of their names. Nothing is worked out, so that it still reads as written."""
        if isinstance(expr, Op) and self.constants:
            return Op(expr.op, tuple(map(self._with_constants, expr.args)))
        return self.constants.get(expr.name, expr) if isinstance(expr, Var) else expr

    def condition(self, text: str) -> int:
        """Keep a guard or an assumption, and give its handle."""
        self._conditions.append(text if isinstance(text, Code) else _span(text).strip())
        return len(self._conditions) - 1

    def actions(self, given: str | Iterable[str | Action]) -> list[int]:
        """Keep actions, and give a handle for each. Text is split at `;`, but foreign code stays whole."""
        first = len(self._actions)
        items = [given] if isinstance(given, str) else given
        for item in items:
            if isinstance(item, str) and not isinstance(item, Code):
                self._actions += filter(None, split(_span(item), ";"))
            else:
                self._actions.append(item)
        return list(range(first, len(self._actions)))

    def note_slashes(self, guard: str, action: str) -> None:
        """Keep the parts of a course's arrow, to check when names are known that its slashes were read as meant."""
        self._slashes.append((guard, action))

    def settle(self, states: Collection[str], events: Collection[str]) -> Settled:
        """Parse and type all that was collected. `In(…)` may name the `states`, and `raise` the `events`."""
        # Once our own text declares one name, it must declare them all.
        strict = bool(self._declared) and not self._foreign
        about_units = self._drop_units() if self._loose else []
        conditions = [self._parse_condition(text, states, strict=strict) for text in self._conditions]
        actions = [self._parse_action(item, events) for item in self._actions]
        if self._floats:
            self._forget_what_rounds(conditions, actions)

        # Gather the uses of each name. For types, `n = value` says as much as `n == value`.
        assignments = [action for action in actions if isinstance(action, Assign)]
        uses = [*conditions, *(Op("==", (Var(name), value)) for name, value in assignments)]
        assigned = {assignment.name for assignment in assignments}
        declared = {name: variable.domain for name, variable in self._declared.items()}
        if self._foreign:
            assigned |= self._assigned_by_code(actions, uses)
            self._stored = assigned | set(declared)
        state_tests = {in_state(name).name: BOOL for name in states}
        texts = {*assigned, *declared} if self._floats else ()  # in JavaScript, what stands in quotes is never a name
        values = alternative_values(conditions, uses) - declared.keys() if self._loose else set()
        names = Names(declared | state_tests, uses, assigned=assigned, strict=strict, texts={*texts, *values})

        # Check each use against the others, which settles the types.
        self._check_misplaced_actions(assigned | {name for name in declared if not self._is_input(name)})
        conditions = [self._use_condition(names, *pair) for pair in zip(conditions, self._conditions, strict=True)]
        checked = [self._use_action(names, *pair) for pair in zip(actions, self._actions, strict=True)]
        self._check_divisions({*declared, *names.inferred})

        # A name that is never declared is a variable if something assigns it, and else an input.
        everything = list(self._declared.values())
        for name in names.inferred:
            domain = names.domain(name)
            everything.append(Variable(name, domain, domain.default if name in assigned else None, declared=False))
        return Settled(
            conditions=[names.typed(condition) for condition in conditions],
            actions=[_typed(names, group) for group in checked],
            variables=tuple(variable for variable in everything if variable.initial is not None),
            inputs=tuple(variable for variable in everything if variable.initial is None),
            assumed=(*about_units, *_assumptions(everything, names.unknowns)),
        )

    def _drop_units(self) -> list[str]:
        """Take the unit off the limits of each name that has just one, and give the notes for the report."""
        units = units_in(self._conditions, (action for action in self._actions if isinstance(action, str)))
        if units:
            self._conditions = [without_units(text, units) for text in self._conditions]
        return [gettext("`{name}` counts in {unit}", name=name, unit=unit) for name, unit in units.items()]

    def _assigned_by_code(self, actions: list[Action | Code], uses: list[Expr]) -> set[str]:
        """The names that foreign code may assign. First it notes which names can be changed at all."""
        read = {var.name for var in variables(*uses) if not var.unknown} - capitalised_values(uses)
        self._changeable = {name for name in (*read, *self._declared) if not self._is_input(name)}
        assigned: set[str] = set()
        for action in actions:
            if isinstance(action, Code):
                assigned.update(self._changed_by(action))
        return assigned

    def _forget_what_rounds(self, conditions: list[Expr], actions: list[Action | Code]) -> None:
        """Make unknown, in place, each guard and assignment that the file's engine may round.

        In floats 0.1 + 0.2 is not 0.3, so an exact result would be a wrong one.
        """
        uses = list(conditions)
        for action in actions:
            if isinstance(action, Assign):
                uses.append(Op("==", (Var(action.name), action.value)))
        for variable in self._declared.values():
            if variable.initial is not None:
                uses.append(Op("==", (Var(variable.name), variable.initial)))
        inexact = inexact_names(uses)

        for index, text in enumerate(self._conditions):
            if may_round(conditions[index], inexact):
                self.unread.append(Unread(gettext("the rounding of floats in `{code}`", code=brief(text)), text.line))
                conditions[index] = _unread_guard(text)
        for index, written in enumerate(self._actions):
            action = actions[index]
            if isinstance(action, Assign) and isinstance(written, Span) and may_round(action.value, inexact):
                what = gettext("the rounding of floats in `{code}`", code=brief(written))
                actions[index] = Code.called(what, action.name, written.line)

    def _parse_condition(self, text: Span, states: Collection[str], *, strict: bool) -> Expr:
        """A guard without types. Unless names are `strict`, prose such as `card is valid` is a name."""
        try:
            if isinstance(text, Code) or (self._foreign and self._has_no_value(text)):
                raise MbtError(gettext("This guard is in another language."), text)
            if self._loose and _JOINED_WORDS.fullmatch(text):
                return Var(" ".join(text.split()))
            return _with_states(self._with_constants(parse_condition(text, prose=not strict)), states, text)
        except MbtError as error:
            return self._unknown(text, error)

    def _has_no_value(self, text: str) -> bool:
        """Whether it speaks of `null` or the like, and that is not just the name of a variable."""
        return any(word not in self._declared for word in _NO_VALUE.findall(masked(text, brackets=False)))

    def _use_condition(self, names: Names, condition: Expr, text: Span) -> Expr:
        """Tell `names` how a guard uses them. A foreign guard that clashes with the other uses becomes unknown."""
        try:
            return names.use(condition, text)
        except MbtError as error:
            return names.use(self._unknown(text, error), text)

    def _unknown(self, text: Span, error: MbtError) -> Var:
        """What stands for a foreign guard that makes no sense. In our own notation, the error is raised."""
        if not self._foreign:
            raise error
        self.unread.append(Unread(gettext("the guard `{code}`", code=brief(text)), text.line))
        return _unread_guard(text)

    def _parse_action(self, item: Span | Action, events: Collection[str]) -> Action | Code:
        """An action without types. `raise x` raises only an event that exists, and is an output otherwise."""
        if not isinstance(item, str) or isinstance(item, Code):
            return item
        raised = re.fullmatch(r"raise\s+(.+)", item)
        if raised and unquote(raised[1]) in events:
            return Raise(unquote(raised[1]))
        try:
            if computed := self._parse_return(item):
                return computed
            action = with_value(parse_action(item), self._with_constants)
            if isinstance(action, Assign) and action.name in self.constants:
                problem = gettext("`{name}` is a constant. Declare it with `var` to assign it.", name=action.name)
                raise MbtError(problem, item)
            if isinstance(action, Assign):
                is_code = self._has_no_value(item)
            else:
                is_code = bool(_CHANGES.search(masked(item, brackets=False)))
            if self._foreign and is_code:
                raise MbtError(gettext("This action is in another language."), item)
        except MbtError as error:
            return self._as_code(item, error)
        return action

    def _parse_return(self, text: Span) -> Return | None:
        """`return` before an expression of declared names is computed. Before anything else, it is prose."""
        keyword = re.match(r"return\b\s*(?=\S)", text)
        if not keyword or not (self._declared or self.constants):
            return None
        known = {*self._declared, *self.constants}
        written = text[keyword.end() :]
        bare = masked(written, brackets=False)
        names_known = any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", bare) for name in known)
        try:
            value = parse(written)
        except MbtError:
            if names_known and re.search(r"[-+*/%<>=]", masked(written)):  # a broken sum, and no sentence
                raise
            return None
        read = variables(value)
        if not read and says_refusal(Output(str(text))):
            return None
        # Beside a declared name and an operator, any other name is a slip that the check of types will report.
        is_formula = names_known and (isinstance(value, Op) or read[0].name.startswith("len("))
        if is_formula or all(var.name in known for var in read):
            return Return(self._with_constants(value))
        return None

    def _use_action(self, names: Names, action: Action | Code, text: Span | Action) -> list[Action]:
        """Tell `names` how an action uses them, and give the actions that it comes to."""
        if isinstance(text, str) and not isinstance(action, Code):
            try:
                self._check_action(action, text)
                if isinstance(action, Assign):
                    action = Assign(action.name, names.use(action.value, text, assigned_to=action.name))
                elif isinstance(action, Return):
                    action = Return(names.use_value(action.value, text))
            except MbtError as error:
                action = self._as_code(text, error)
        if isinstance(action, Code):
            return self._effects_of(action, names)
        return [action]

    def _effects_of(self, code: Code, names: Names) -> list[Action]:
        """What stands for foreign code: its output, if any, and an unknown value for each variable that it names."""
        self.unread.append(Unread(code.what, code.line))
        effects: list[Action] = [Output(code.shown)] if code.shown else []
        for name in self._changed_by(code):
            if name in self._stored:
                unknown = Var(f"unread({name})", unknown=True)
                effects.append(Assign(name, names.use(unknown, code, assigned_to=name)))
        return effects

    def _as_code(self, text: Span, error: MbtError) -> Code:
        """What stands for a foreign action that makes no sense. In our own notation, the error is raised."""
        if not self._foreign:
            raise error
        name = assigned_name(text)
        what = gettext("the action `{code}`", code=brief(text))
        value = masked(text, brackets=False).partition("=")[2]
        if name and not _CHANGES.search(value):
            # It changes one variable only. That is the last word, as in `int n = f()`.
            return Code.called(what, name.split()[-1], text.line)
        return Code.called(what, text, text.line, shown=" ".join(text.split()))

    def _changed_by(self, code: Code) -> list[str]:
        """The variables that the code may change: those whose first word it holds, as `cart` for `cart.total`."""
        if code == "*":  # code that we cannot see
            return sorted(self._changeable)
        words = set(re.findall(r"\w+", code))
        return sorted(name for name in self._changeable if words.issuperset(re.findall(r"\w+", name)[:1]))

    def _is_input(self, name: str) -> bool:
        return name in self._declared and self._declared[name].initial is None

    def _check_action(self, action: Action, text: Span) -> None:
        """Refuse an assignment to an input, and an output such as `increase tries` that was meant to assign."""
        if isinstance(action, Assign) and self._is_input(action.name):
            problem = gettext(
                "`{name}` is an input, which only the tester sets. Declare it with `var` to assign it.",
                name=action.name,
            )
            raise MbtError(problem, text)
        if isinstance(action, Output):
            for word in re.findall(r"\w+", masked(text, brackets=not self._foreign)):
                if word in self._declared or word in self._stored:
                    problem = gettext(
                        "`{text}` names `{name}` but assigns nothing. Write `{name} = …`, or put an output in quotes.",
                        text=text,
                        name=word,
                    )
                    raise MbtError(problem, text)

    def _check_misplaced_actions(self, variables: Collection[str]) -> None:
        """Refuse `--[ event / n = 0 ]-->` where `n` is a variable: the guard could as well be an assignment."""
        for guard, action in self._slashes:
            if not action and assigned_name(guard) in variables:
                problem = gettext(
                    "`{text}` stands where the guard does, but looks like an action. Write `/ always / {text}` "
                    "to assign, or `==` to compare.",
                    text=guard,
                )
                raise MbtError(problem, guard)

    def _check_divisions(self, names: Collection[str]) -> None:
        """Refuse `--[ event / a > b / 2 ]-->`, where the action could as well be the guard's divisor."""
        for guard, action in self._slashes:
            # A first word that stands alone, or that arithmetic follows.
            operand = re.match(r"[(\s]*([\w.]+)\s*($|[-+*%)]\s|\))", action)
            if not operand or not re.search(r"[<>=≤≥≠]", guard):
                continue
            if operand[1] in names or re.fullmatch(r"[\d.]+", operand[1]):
                problem = gettext(
                    "The `/` before `{text}` could be a separator or a division. Write the division in "
                    "brackets, as in `(a / b)`, or put the output in quotes.",
                    text=action,
                )
                raise MbtError(problem, action)


def brief(text: str) -> str:
    """Text on one line, short enough for a message."""
    text = " ".join(text.split())
    return text if len(text) <= 60 else text[:59] + "…"


def _span(text: str) -> Span:
    """A guard or action from a reader, which knows its place, or from Python, which may be anything."""
    if not isinstance(text, str):
        raise MbtError(gettext("A guard or action is text, such as 'x > 0', not {type}.", type=type(text).__name__))
    return text if isinstance(text, Span) else Span(tidy(text))


def _unread_guard(text: str) -> Var:
    """An unknown condition, which is the same one wherever the same text stands."""
    return Var(f"unread({' '.join(text.split())})", unknown=True)


def _typed(names: Names, actions: list[Action]) -> list[Action]:
    return [with_value(action, names.typed) for action in actions]


def _with_states(expr: Expr, states: Collection[str], at: str) -> Expr:
    """The expression with each `In(State)`, which was parsed as an unknown call, as the test that it is active."""
    if isinstance(expr, Op):
        return Op(expr.op, tuple(_with_states(arg, states, at) for arg in expr.args))
    if not (isinstance(expr, Var) and expr.unknown):
        return expr
    call = re.fullmatch(r"(?i)in\s*\((.*)\)", expr.name)
    if not call:
        return expr
    name = unquote(call[1])
    if name not in states:
        raise MbtError(gettext("There is no state `{name}`.", name=name) + did_you_mean(name, states), at)
    return in_state(name)


def _assumptions(everything: list[Variable], unknowns: Iterable[str]) -> tuple[str, ...]:
    """What the report says of each name that was not declared. Foreign code is reported as unread instead."""
    lines = [_assumption(variable) for variable in everything if not variable.declared]
    for name in sorted(unknowns):
        if not name.startswith("unread("):
            lines.append(gettext("`{name}` has an unknown value", name=name))
    return tuple(lines)


def _assumption(variable: Variable) -> str:
    kinds = {"bool": gettext("yes/no"), "int": gettext("whole number"), "real": gettext("real number")}
    kind = kinds.get(variable.domain.kind) or gettext("one of {values}", values=variable.domain)
    if variable.initial is None:
        return gettext("`{name}` is an input ({kind})", name=variable.name, kind=kind)
    start = spell(variable.initial)
    return gettext("`{name}` is a variable ({kind}) that starts at {start}", name=variable.name, kind=kind, start=start)
