"""The data side of a machine under construction: its declarations, guards and actions."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.source import tidy
from mbtlab.core.logic.domain import BOOL, Value, exact, spell
from mbtlab.core.logic.expr import Expr, Op, Var, variables
from mbtlab.core.logic.names import Names, capitalised_values
from mbtlab.core.logic.parse import parse_condition, parse_domain, parse_value
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.logic.script import inexact_names, may_round
from mbtlab.core.model import Unread
from mbtlab.machines.formats.labels import assigned_name, parse_action
from mbtlab.machines.model import Action, Assign, Output, Raise, Variable, in_state

_NO_VALUE = re.compile(r"\b(null|NULL|nil|undefined|typeof|instanceof)\b")
_CHANGES = re.compile(r"(?<![=!<>])=(?!=)|\w(\+\+|--)(?![\w>])|(?<![\w-])(\+\+|--)\w")


class Code(Span):
    """A guard or action in another language. The guard is unknown, and the action spoils each name in it."""

    what = ""
    """What the report calls it."""
    shown = ""
    """The output that stands for the action, if any."""

    @staticmethod
    def called(what: str, text: str, line: int | None, shown: str = "") -> Code:
        code = Code(text)
        code.what, code.line, code.shown = what, line, shown
        return code


class Settled(NamedTuple):
    conditions: list[Expr]
    actions: list[list[Action]]
    variables: tuple[Variable, ...]
    inputs: tuple[Variable, ...]
    assumed: tuple[str, ...]

    def done(self, handles: Iterable[int]) -> tuple[Action, ...]:
        return tuple(action for handle in handles for action in self.actions[handle])


class Vocabulary:
    """Takes text and hands back numbers, since a name's type is known only when every use has been seen."""

    def __init__(self, *, foreign: bool, floats: bool) -> None:
        self._foreign, self._floats = foreign, floats
        self._declared: dict[str, Variable] = {}
        self._conditions: list[Span] = []
        self._actions: list[Span | Action] = []
        self._slashes: list[tuple[str, str]] = []
        self._changeable: set[str] = set()
        self._held: set[str] = set()
        self.unread: list[Unread] = []

    def declare(self, name: str, domain: str, initial: object, *, at: str, is_input: bool) -> None:
        if name in self._declared:
            raise MbtError(f"`{name}` is declared already. Keep one declaration.", at)
        values = parse_domain(domain)
        value = parse_value(initial) if isinstance(initial, str) else exact(initial)
        if value is None and not is_input:
            value = values.default
        if value is not None and not (isinstance(value, Value) and values.holds(value)):
            raise MbtError(f"`{name}` takes {values}, so it cannot start at `{initial}`.", at)
        self._declared[name] = Variable(name, values, value, line=Span.of(at).line)

    def condition(self, text: str) -> int:
        self._conditions.append(text if isinstance(text, Code) else _span(text).strip())
        return len(self._conditions) - 1

    def actions(self, given: str | Iterable[str | Action]) -> list[int]:
        first = len(self._actions)
        for item in [given] if isinstance(given, str) else given:
            self._actions += (
                filter(None, split(_span(item), ";"))
                if isinstance(item, str) and not isinstance(item, Code)
                else [item]
            )
        return list(range(first, len(self._actions)))

    def note_slashes(self, guard: str, action: str) -> None:
        self._slashes.append((guard, action))

    def settle(self, states: Collection[str], events: Collection[str]) -> Settled:
        strict = bool(self._declared) and not self._foreign
        conditions = [self._parse_condition(text, states, strict=strict) for text in self._conditions]
        actions = [self._parse_action(item, events) for item in self._actions]
        if self._floats:
            self._forget_what_rounds(conditions, actions)
        assignments = [action for action in actions if isinstance(action, Assign)]
        assigned = {action.name for action in assignments}
        declared = {name: variable.domain for name, variable in self._declared.items()}
        uses = [*conditions, *(Op("==", (Var(name), value)) for name, value in assignments)]
        if self._foreign:
            read = {var.name for var in variables(*uses) if not var.unknown} - capitalised_values(uses)
            self._changeable = {name for name in (*read, *declared) if not self._is_input(name)}
            assigned |= {name for action in actions if isinstance(action, Code) for name in self._spoilt(action)}
            self._held = assigned | {*declared}
        active = {in_state(name).name: BOOL for name in states}
        texts = {*assigned, *declared} if self._floats else ()  # in JavaScript, what stands in quotes is never a name
        names = Names(declared | active, uses, assigned=assigned, strict=strict, texts=texts)
        self._check_slashes(assigned | {n for n, v in self._declared.items() if v.initial is not None})
        conditions = [self._use_condition(names, *pair) for pair in zip(conditions, self._conditions, strict=True)]
        used = [self._use_action(names, *pair) for pair in zip(actions, self._actions, strict=True)]
        self._check_divisions({*declared, *names.inferred})
        everything = [*self._declared.values()]
        for name in names.inferred:
            domain = names.domain(name)
            everything.append(Variable(name, domain, domain.default if name in assigned else None, declared=False))
        return Settled(
            [names.typed(condition) for condition in conditions],
            [[Assign(a.name, names.typed(a.value)) if isinstance(a, Assign) else a for a in one] for one in used],
            tuple(variable for variable in everything if variable.initial is not None),
            tuple(variable for variable in everything if variable.initial is None),
            (
                *(_assumption(variable) for variable in everything if not variable.declared),
                *(
                    f"`{name}` has an unknown value"
                    for name in sorted(names.unknowns)
                    if not name.startswith("unread(")
                ),
            ),
        )

    def _forget_what_rounds(self, conditions: list[Expr], actions: list[Action | Code]) -> None:
        """In floats 0.1 + 0.2 is not 0.3, so an exact result would be a wrong one."""
        assignments = [Op("==", (Var(a.name), a.value)) for a in actions if isinstance(a, Assign)]
        starts = [Op("==", (Var(v.name), v.initial)) for v in self._declared.values() if v.initial is not None]
        inexact = inexact_names([*conditions, *assignments, *starts])
        for index, text in enumerate(self._conditions):
            if may_round(conditions[index], inexact):
                self.unread.append(Unread(f"the rounding of floats in `{brief(text)}`", text.line))
                conditions[index] = Var(f"unread({' '.join(text.split())})", unknown=True)
        for index, written in enumerate(self._actions):
            action = actions[index]
            if isinstance(action, Assign) and isinstance(written, Span) and may_round(action.value, inexact):
                actions[index] = Code.called(f"the rounding of floats in `{brief(written)}`", action.name, written.line)

    def _parse_condition(self, text: Span, states: Collection[str], *, strict: bool) -> Expr:
        try:
            if isinstance(text, Code) or (self._foreign and self._has_no_value(text)):
                raise MbtError("This guard is in another language.", text)
            return _with_states(parse_condition(text, prose=not strict), states, text)
        except MbtError as error:
            return self._unknown(text, error)

    def _has_no_value(self, text: str) -> bool:
        """Whether it speaks of `null` or the like, and that is not just the name of a variable."""
        return any(word not in self._declared for word in _NO_VALUE.findall(masked(text, brackets=False)))

    def _use_condition(self, names: Names, condition: Expr, text: Span) -> Expr:
        try:
            return names.use(condition, text)
        except MbtError as error:
            return names.use(self._unknown(text, error), text)

    def _unknown(self, text: Span, error: MbtError) -> Var:
        if not self._foreign:
            raise error
        self.unread.append(Unread(f"the guard `{brief(text)}`", text.line))
        return Var(f"unread({' '.join(text.split())})", unknown=True)

    def _parse_action(self, item: Span | Action, events: Collection[str]) -> Action | Code:
        if not isinstance(item, str) or isinstance(item, Code):
            return item
        if (raised := re.fullmatch(r"raise\s+(.+)", item)) and unquote(raised[1]) in events:
            return Raise(unquote(raised[1]))
        try:
            action = parse_action(item)
            if isinstance(action, Assign):
                is_code = self._has_no_value(item)
            else:
                is_code = bool(_CHANGES.search(masked(item, brackets=False)))
            if self._foreign and is_code:
                raise MbtError("This action is in another language.", item)
        except MbtError as error:
            return self._opaque(item, error)
        return action

    def _use_action(self, names: Names, action: Action | Code, text: Span | Action) -> list[Action]:
        if isinstance(text, str) and not isinstance(action, Code):
            try:
                self._check_action(action, text)
                if isinstance(action, Assign):
                    action = Assign(action.name, names.use(action.value, text, assigned_to=action.name))
            except MbtError as error:
                action = self._opaque(text, error)
        if not isinstance(action, Code):
            return [action]
        self.unread.append(Unread(action.what, action.line))
        spoilt = [name for name in self._spoilt(action) if name in self._held]
        unknowns = {name: names.use(Var(f"unread({name})", unknown=True), action, assigned_to=name) for name in spoilt}
        return [*[Output(action.shown)] * bool(action.shown), *map(Assign._make, unknowns.items())]

    def _opaque(self, text: Span, error: MbtError) -> Code:
        if not self._foreign:
            raise error
        name = assigned_name(text)
        what = f"the action `{brief(text)}`"
        if name and not _CHANGES.search(masked(text, brackets=False).partition("=")[2]):
            return Code.called(what, name.split()[-1], text.line)
        return Code.called(what, text, text.line, " ".join(text.split()))

    def _spoilt(self, code: Code) -> list[str]:
        """The variables that the code may change. `*` stands for code that we cannot see."""
        words = set(re.findall(r"\w+", code))
        return sorted(
            name for name in self._changeable if code == "*" or words.issuperset(re.findall(r"\w+", name)[:1])
        )

    def _is_input(self, name: str) -> bool:
        return name in self._declared and self._declared[name].initial is None

    def _check_action(self, action: Action, text: Span) -> None:
        if isinstance(action, Assign) and self._is_input(action.name):
            raise MbtError(
                f"`{action.name}` is an input, which only the tester sets. Declare it with `var` to assign it.", text
            )
        if isinstance(action, Output):
            for word in re.findall(r"\w+", masked(text, brackets=not self._foreign)):
                if word in self._declared or word in self._held:
                    raise MbtError(
                        f"`{text}` names `{word}` but assigns nothing. Write `{word} = …`, or put an output in quotes.",
                        text,
                    )

    def _check_slashes(self, variables: Collection[str]) -> None:
        for guard, action in self._slashes:
            if not action and assigned_name(guard) in variables:
                raise MbtError(
                    f"`{guard}` stands where the guard does, but looks like an action. Write `/ always / {guard}` "
                    "to assign, or `==` to compare.",
                    guard,
                )

    def _check_divisions(self, names: Collection[str]) -> None:
        for guard, action in self._slashes:
            first = re.match(r"[(\s]*([\w.]+)\s*($|[-+*%)]\s|\))", action)
            if first and re.search(r"[<>=≤≥≠]", guard) and (first[1] in names or re.fullmatch(r"[\d.]+", first[1])):
                raise MbtError(
                    f"The `/` before `{action}` could be a separator or a division. Write the division in "
                    "brackets, as in `(a / b)`, or put the output in quotes.",
                    action,
                )


def brief(text: str) -> str:
    """Text on one line, short enough for a message."""
    text = " ".join(text.split())
    return text if len(text) <= 60 else text[:59] + "…"


def _span(text: str) -> Span:
    if not isinstance(text, str):
        raise MbtError(f"A guard or action is text, such as 'x > 0', not {type(text).__name__}.")
    return text if isinstance(text, Span) else Span(tidy(text))


def _with_states(expr: Expr, states: Collection[str], at: str) -> Expr:
    """`In(State)` is no unknown call: it asks whether that state is active."""
    if isinstance(expr, Op):
        return Op(expr.op, tuple(_with_states(arg, states, at) for arg in expr.args))
    if isinstance(expr, Var) and expr.unknown and (match := re.fullmatch(r"(?i)in\s*\((.*)\)", expr.name)):
        if (name := unquote(match[1])) not in states:
            raise MbtError(f"There is no state `{name}`.{did_you_mean(name, states)}", at)
        return in_state(name)
    return expr


def _assumption(variable: Variable) -> str:
    domain = variable.domain
    kind = {"bool": "yes/no", "int": "whole number", "real": "real number"}.get(domain.kind, f"one of {domain}")
    if variable.initial is None:
        return f"`{variable.name}` is an input ({kind})"
    return f"`{variable.name}` is a variable ({kind}) that starts at {spell(variable.initial)}"
