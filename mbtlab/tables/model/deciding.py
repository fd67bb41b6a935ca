"""Evaluating a table under its hit policy, and the decisions that feed it."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Real, Value, Values, plain, spell, spell_values
from mbtlab.core.logic.expr import Expr, Var, substitute, variables
from mbtlab.core.logic.null import NULL_TEXT, flag_name
from mbtlab.core.logic.show import show
from mbtlab.core.model import Shown
from mbtlab.tables.model.amounts import Amount, amount
from mbtlab.tables.model.parts import Input, Rule, outputs_key

if TYPE_CHECKING:
    from mbtlab.tables.model.structure import Table

Outputs: TypeAlias = tuple[Value | None, ...]
NO_RULE = "No rule matches."


@dataclass(frozen=True, repr=False)
class Decision(Shown):
    table: Table
    rules: tuple[str, ...]
    """The rules that were hit."""
    outputs: tuple[Outputs, ...]
    """What they give, or the default; one entry unless the policy lists them."""
    problem: str = ""
    """How the matching rules break the hit policy."""

    @property
    def result(self) -> Any:
        """As DMN shapes it: a value, a dict for several actions, a list where the policy lists, or None."""
        table = self.table
        shaped = [
            plain(row[0]) if len(row) == 1 else {a.name: plain(v) for a, v in zip(table.actions, row, strict=True)}
            for row in self.outputs
        ]
        if table.collects and not table.aggregation and (self.rules or not shaped):
            return shaped
        return shaped[0] if shaped else None

    @property
    def said(self) -> tuple[str, ...]:
        """The outputs in words."""
        return tuple(text for row in self.outputs for text in say(self.table, row))

    def to_json(self) -> dict[str, Any]:
        return {"rules": list(self.rules), "result": self.result, **({"problem": self.problem} if self.problem else {})}

    def __repr__(self) -> str:
        if self.problem or not (self.rules or self.said):
            return self.problem or NO_RULE
        return f"{', '.join(self.rules) or 'No rule matches'}: {'; '.join(self.said) or 'no action'}"


def say(table: Table, outputs: Sequence[Expr | None]) -> list[str]:
    return [
        f"{action.name} = {_spelt(output)}"
        for action, output in zip(table.actions, outputs, strict=True)
        if output is not None
    ]


def _spelt(output: Expr) -> str:
    return show(output) if isinstance(output, tuple) else spell(output)


def suppliers(tables: Iterable[Table]) -> dict[str, tuple[Table, int]]:
    """The names under which decisions offer their results, with the action that each stands for."""
    found: dict[str, tuple[Table, int]] = {}
    for table in tables:
        own = list(filter(None, [table.name, table.alias]))
        for index, action in enumerate(table.actions):
            if action.name not in table.data:
                found.setdefault(action.name, (table, index))
            found |= {f"{name}.{action.name}": (table, index) for name in own}
        if len(table.actions) == 1:
            found |= {name: (table, 0) for name in own if name not in table.data}
    return found


def outer_inputs(table: Table) -> dict[str, Input]:
    """The inputs of the table and of all that feeds it, which no decision supplies."""
    found: dict[str, Input] = {}
    todo = [table]
    for current in todo:
        feeds = suppliers(other for other in table.decisions if other is not current)
        for one in current.inputs:
            if one.name not in feeds:
                found.setdefault(one.name, one)
            elif all(feeds[one.name][0] is not seen for seen in todo):
                todo.append(feeds[one.name][0])
    return found


def decide(table: Table, given: Mapping[str, object]) -> Decision:
    labels = {c.name: c.subject.name for t in table.decisions for c in t.conditions if isinstance(c.subject, Var)}
    known = labels | {name: name for other in table.decisions for name in (*other.data, *other.input)}
    known = {name.replace(" ", "_"): meant for name, meant in known.items()} | known
    values = {}
    for name, value in given.items():
        if (name := unicodedata.normalize("NFC", name)) not in known:
            if read := next((variables(c.subject) for c in table.conditions if c.name == name), ()):
                wanted = " and ".join(f"`{var.name}`" for var in read)
                raise MbtError(f"`{name}` is a condition that the table works out. Give a value for {wanted}.")
            raise MbtError(f"The table has no input `{name}`.{did_you_mean(name, known.values())}")
        values[known[name]] = unicodedata.normalize("NFC", value) if isinstance(value, str) else value
    return _fed(table, table.decisions, _with_null_flags(values, known), {})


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


def _fed(table: Table, network: Sequence[Table], given: dict[str, object], done: dict[str, Decision]) -> Decision:
    feeds = suppliers(other for other in network if other is not table)
    values: dict[str, Value] = {}
    for one in table.inputs:
        if one.name in given:
            values[one.name] = one.read(given[one.name])
        elif one.name in feeds:
            source, index = feeds[one.name]
            fed = done[source.name] = done.get(source.name) or _fed(source, network, given, done)
            is_null = not fed.problem and all(row[index] is None for row in fed.outputs)
            if is_null and flag_name(one.name) in table.input:
                values[flag_name(one.name)] = True
                continue
            if is_null and NULL_TEXT in one.domain.values:
                values[one.name] = NULL_TEXT
                continue
            if fed.problem or len(fed.outputs) != 1 or (value := fed.outputs[0][index]) is None:
                why = fed.problem or f"It gives {'several results' if fed.outputs[1:] else 'no result'} for them."
                return Decision(table, (), (), f"`{table.name}` needs `{source.name}` to decide these inputs. {why}")
            if isinstance(value, str) != (one.domain.kind == "enum"):
                raise MbtError(f"`{source.name}` gives `{spell(value)}`, but `{one.name}` takes {one.domain}.")
            values[one.name] = value
            if flag_name(one.name) in table.input:
                values.setdefault(flag_name(one.name), False)
    if substitute(table.given, values) is False:
        raise MbtError(f"The inputs {spell_values(values)} go against `{show(table.given)}`.")
    matches = []
    for rule in table.candidates(values):
        if _value(table.matching[rule.name], values, rule.name):
            matches.append(rule)
            if table.first_wins:
                break
    return conclude(table, matches, values)


def conclude(table: Table, matches: Sequence[Rule], values: Values) -> Decision:
    """What the hit policy makes of the rules that match, given in its order."""
    hits = matches[:1] if table.first_wins else matches
    names = tuple(rule.name for rule in hits)
    written = [(rule.name, rule.outputs) for rule in hits] or [("the default", row) for row in [table.defaults] if row]
    rows = [tuple(None if o is None else _value(o, values, name) for o in row) for name, row in written]
    if table.aggregation and (hits or not rows):
        return Decision(table, names, _aggregate(table.aggregation, [row[0] for row in rows]))
    if len(hits) > 1 and not table.collects:
        differ = len(set(map(outputs_key, rows))) > 1
        if differ or table.policy == "UNIQUE":
            why = "and their actions differ" if differ else "but the hit policy UNIQUE allows one"
            return Decision(table, names, (), f"{' and '.join(names)} match together, {why}.")
    return Decision(table, names, tuple(rows if table.collects else rows[:1]))


def _aggregate(how: str, outputs: list[Value | None]) -> tuple[Outputs, ...]:
    present: list[Any] = [output for output in outputs if output is not None]
    if how == "COUNT":
        return ((len(present),),)
    if not present:
        return ()
    combine: Callable[[Any], Any] = sum if how == "SUM" else min if how == "MIN" else max
    amounts = [one for output in present if isinstance(output, str) and (one := amount(output)) and one.unit]
    if len(amounts) == len(present) and len({one.sort for one in amounts}) == 1:  # `5%` and `10%`
        numbers = [Real(one.number) for one in amounts]
        total = combine(numbers)
        return ((str(Amount(spell(total), amounts[0].unit)) if how == "SUM" else present[numbers.index(total)],),)
    is_text = how != "SUM" and not amounts and all(isinstance(output, str) for output in present)
    if not is_text and not all(isinstance(output, int | Fraction) for output in present):
        raise MbtError(f"{how} takes numbers of one unit, and the rules give {', '.join(map(spell, present))}.")
    return ((combine(present),),)


def _value(expr: Expr, values: Values, where: str) -> Value:
    result = substitute(expr, values)
    if not isinstance(result, tuple):
        return result
    missing = variables(result)
    if unknown := [var.name for var in missing if var.unknown]:
        raise MbtError(f"{where} rests on `{unknown[0]}`, which could not be interpreted.")
    if missing:
        raise MbtError(f"A value is needed for {', '.join(f'`{var.name}`' for var in missing)}.")
    raise MbtError(f"{where} divides by zero.")
