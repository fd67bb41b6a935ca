"""Evaluating a table under its hit policy, after the decisions that feed it."""

import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.amounts import Amount, amount, unit_key
from mbtlab.core.logic.domain import Real, Value, Values, plain, spell, spell_values
from mbtlab.core.logic.expr import Expr, Op, Var, substitute, variables
from mbtlab.core.logic.null import NULL_TEXT, flag_name
from mbtlab.core.logic.show import show
from mbtlab.core.messages import N_, and_list, gettext
from mbtlab.core.model import Shown
from mbtlab.tables.model.data import TableData
from mbtlab.tables.model.feeds import suppliers
from mbtlab.tables.model.parts import DecisionRule, Input, outputs_key

Outputs: TypeAlias = tuple[Value | None, ...]
"""A value for each action. None is a blank."""
NO_RULE = N_("No rule matches.")
_AGGREGATORS: dict[str, Callable[[Any], Any]] = {"SUM": sum, "MIN": min, "MAX": max}


@dataclass(frozen=True, repr=False)
class Decision(Shown):
    """What a table decides for some inputs."""

    table: TableData
    rules: tuple[str, ...]
    """The rules that were hit."""
    outputs: tuple[Outputs, ...]
    """What they give, or the default; one entry unless the policy lists them."""
    problem: str = ""
    """How the matching rules break the hit policy."""

    @property
    def result(self) -> Any:
        """As DMN shapes it: a value, a dict for several actions, a list where the policy lists, or None."""
        results = [self._shaped(row) for row in self.outputs]
        is_default = bool(results) and not self.rules
        if self.table.collects and not self.table.aggregation and not is_default:
            return results
        return results[0] if results else None

    def _shaped(self, row: Outputs) -> Any:
        if len(row) == 1:
            return plain(row[0])
        return {action.name: plain(value) for action, value in zip(self.table.actions, row, strict=True)}

    @property
    def said(self) -> tuple[str, ...]:
        """The outputs in words."""
        return tuple(text for row in self.outputs for text in say(self.table, row))

    @property
    def is_gap(self) -> bool:
        """Whether the table says nothing at all of these inputs."""
        return not (self.problem or self.rules or self.said)

    @property
    def is_decided(self) -> bool:
        """Whether there is a result. Where the policy collects, an empty list is one."""
        return not self.problem and bool(self.outputs or self.table.collects)

    def to_json(self) -> dict[str, Any]:
        data = {"rules": list(self.rules), "result": self.result}
        if self.problem:
            data["problem"] = self.problem
        return data

    def __repr__(self) -> str:
        if self.problem:
            return self.problem
        if self.is_gap:
            return gettext(NO_RULE)
        rules, outputs = ", ".join(self.rules), "; ".join(self.said)
        if not rules:
            return gettext("No rule matches: {outputs}", outputs=outputs)
        return f"{rules}: {outputs}" if outputs else gettext("{rules}: no action", rules=rules)


def say(table: TableData, outputs: Sequence[Expr | None]) -> list[str]:
    """`action = value` for each output that is not blank."""
    said = []
    for action, output in zip(table.actions, outputs, strict=True):
        if output is not None:
            text = show(output) if isinstance(output, Op | Var) else spell(output)
            said.append(f"{action.name} = {text}")
    return said


def decide(table: TableData, given: Mapping[str, object]) -> Decision:
    """Decide on inputs as a user gives them."""
    known = _input_names(table)
    values = {}
    for typed_name, value in given.items():
        name = unicodedata.normalize("NFC", typed_name)
        if name not in known:
            raise _no_such_input(table, name, known.values())
        values[known[name]] = unicodedata.normalize("NFC", value) if isinstance(value, str) else value
    return _decide_in_network(table, table.decisions, _with_null_flags(values, known), {})


def _input_names(table: TableData) -> dict[str, str]:
    """The input that each name stands for. A caller may use a condition's label, and `_` for a space."""
    names = {}
    for decision in table.decisions:
        for condition in decision.conditions:
            if isinstance(condition.subject, Var):
                names[condition.name] = condition.subject.name
    for decision in table.decisions:
        names |= {name: name for name in (*decision.data, *decision.input)}
    return {name.replace(" ", "_"): meant for name, meant in names.items()} | names


def _no_such_input(table: TableData, name: str, known: Collection[str]) -> MbtError:
    read = next((variables(condition.subject) for condition in table.conditions if condition.name == name), ())
    if not read:
        return MbtError(gettext("The table has no input `{name}`.", name=name) + did_you_mean(name, known))
    inputs = and_list(f"`{var.name}`" for var in read)
    return MbtError(
        gettext(
            "`{name}` is a condition that the table works out. Give a value for {inputs}.", name=name, inputs=inputs
        )
    )


def _with_null_flags(given: dict[str, object], known: Collection[str]) -> dict[str, object]:
    """Where a table asks `weight is null`, a value for `weight` answers that, and so does None or `null`."""
    values = dict(given)
    for name, value in given.items():
        if flag_name(name) in known:
            is_null = value is None or value == NULL_TEXT
            values.setdefault(flag_name(name), is_null)
            if is_null:
                del values[name]
    return values


def _decide_in_network(
    table: TableData, network: Sequence[TableData], given: dict[str, object], done: dict[str, Decision]
) -> Decision:
    """Take each input from what is given, or else from the decision that feeds it. `done` keeps those, by name."""
    feeds = suppliers(other for other in network if other is not table)
    values: dict[str, Value] = {}
    for one in table.inputs:
        if one.name in given:
            values[one.name] = one.read(given[one.name])
        elif one.name in feeds:
            source, action = feeds[one.name]
            if source.name not in done:
                done[source.name] = _decide_in_network(source, network, given, done)
            if not _feed(table, one, done[source.name], action, values):
                return Decision(table, (), (), _why_unfed(table, done[source.name]))

    if substitute(table.given, values) is False:
        inputs, assumption = spell_values(values), show(table.given)
        raise MbtError(gettext("The inputs {inputs} go against `{assumption}`.", inputs=inputs, assumption=assumption))
    matches = []
    for rule in table.candidates(values):
        if _evaluate(table.matching[rule.name], values, rule.name):
            matches.append(rule)
            if table.first_wins:
                break
    return conclude(table, matches, values)


def _feed(table: TableData, one: Input, supplied: Decision, action: int, values: dict[str, Value]) -> bool:
    """Put another decision's result into `values`, as the input `one`. False if it gives nothing that would do."""
    if supplied.problem:
        return False
    flag = flag_name(one.name)
    if all(row[action] is None for row in supplied.outputs):
        # No result is DMN's null, which will do only if the table asks about null.
        if flag in table.input:
            values[flag] = True
        elif NULL_TEXT in one.domain.values:
            values[one.name] = NULL_TEXT
        else:
            return False
        return True

    value = supplied.outputs[0][action]
    if value is None or len(supplied.outputs) > 1:
        return False
    if isinstance(value, str) != (one.domain.kind == "enum"):
        message = gettext(
            "`{decision}` gives `{value}`, but `{name}` takes {domain}.",
            decision=supplied.table.name,
            value=spell(value),
            name=one.name,
            domain=one.domain,
        )
        raise MbtError(message)
    values[one.name] = value
    if flag in table.input:
        values.setdefault(flag, False)
    return True


def _why_unfed(table: TableData, supplied: Decision) -> str:
    need = gettext("`{table}` needs `{source}` to decide these inputs.", table=table.name, source=supplied.table.name)
    if supplied.problem:
        why = supplied.problem
    elif len(supplied.outputs) > 1:
        why = gettext("It gives several results for them.")
    else:
        why = gettext("It gives no result for them.")
    return f"{need} {why}"


def conclude(table: TableData, matches: Sequence[DecisionRule], values: Values) -> Decision:
    """What the hit policy makes of the rules that match, given in its order."""
    hits = matches[:1] if table.first_wins else matches
    names = tuple(rule.name for rule in hits)
    rows = [_evaluate_row(rule.outputs, values, rule.name) for rule in hits]
    if not hits and table.defaults:
        return Decision(table, (), (_evaluate_row(table.defaults, values, gettext("the default")),))
    if table.aggregation:
        return Decision(table, names, _aggregate(table.aggregation, [row[0] for row in rows]))
    if table.collects or len(hits) <= 1:
        return Decision(table, names, tuple(rows))

    # Several rules match, where the policy is UNIQUE or ANY.
    if len(set(map(outputs_key, rows))) > 1:
        problem = gettext("{rules} match together, and their actions differ.", rules=and_list(names))
    elif table.policy == "UNIQUE":
        problem = gettext("{rules} match together, but the hit policy UNIQUE allows one.", rules=and_list(names))
    else:
        return Decision(table, names, (rows[0],))
    return Decision(table, names, (), problem)


def _aggregate(how: str, outputs: list[Value | None]) -> tuple[Outputs, ...]:
    """The one row that COUNT, SUM, MIN or MAX makes of the outputs, or no row if there is nothing to combine."""
    present: list[Any] = [output for output in outputs if output is not None]
    if how == "COUNT":
        return ((len(present),),)
    if not present:
        return ()
    combine = _AGGREGATORS[how]
    texts = [output for output in present if isinstance(output, str)]
    amounts = [one for one in map(amount, texts) if one and one.unit]

    if len(amounts) == len(present) and len({unit_key(one.unit) for one in amounts}) == 1:  # `5%` and `10%`
        numbers = [Real(one.number) for one in amounts]
        combined = combine(numbers)
        result = str(Amount(spell(combined), amounts[0].unit)) if how == "SUM" else present[numbers.index(combined)]
        return ((result,),)

    orders_text = how != "SUM" and not amounts and len(texts) == len(present)
    if not orders_text and not all(isinstance(output, int | Fraction) for output in present):
        given = ", ".join(map(spell, present))
        raise MbtError(gettext("{how} takes numbers of one unit, and the rules give {given}.", how=how, given=given))
    return ((combine(present),),)


def _evaluate_row(outputs: Sequence[Expr | None], values: Values, rule: str) -> Outputs:
    return tuple(None if output is None else _evaluate(output, values, rule) for output in outputs)


def _evaluate(expr: Expr, values: Values, rule: str) -> Value:
    """The value of a rule's condition or output, or an error that says why it has none."""
    result = substitute(expr, values)
    if not isinstance(result, Op | Var):
        return result
    missing = variables(result)
    for var in missing:
        if var.unknown:
            message = gettext("{rule} rests on `{name}`, which could not be interpreted.", rule=rule, name=var.name)
            raise MbtError(message)
    if missing:
        raise MbtError(gettext("A value is needed for {names}.", names=", ".join(f"`{var.name}`" for var in missing)))
    raise MbtError(gettext("{rule} divides by zero.", rule=rule))
