"""SMV's types, and its rules on where `next`, inputs and temporal operators may stand."""

from collections.abc import Mapping
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.temporal.syntax.declarations import SELECTOR, Assignment, Property, Variable
from mbtlab.temporal.syntax.tree import COMPARISONS, CONNECTIVES, CTL, LTL, TEMPORAL, Node, negation, spell, walk

TRUTH, NUMBER, SYMBOL = 1, 2, 4
_WORDS = {TRUTH: "TRUE or FALSE", NUMBER: "a number", SYMBOL: "a symbol", NUMBER | SYMBOL: "a number or a symbol"}
_ARITHMETIC = ("+", "-", "*", "/", "mod", "neg", "abs", "min", "max")


class Type(NamedTuple):
    sort: int
    """TRUTH, or NUMBER and SYMBOL as flags."""
    is_set: bool = False
    input: str = ""
    """An input that the expression reads."""
    looks_ahead: bool = False
    """It uses `next`."""


class Types:
    def __init__(self, variables: Mapping[str, Variable], defines: Mapping[str, Node]) -> None:
        self._variables, self._defines = variables, defines
        self._known: dict[str, Type] = {}

    def of(self, node: Node) -> Type:
        op, args, value, line = node
        if op == "name":
            return self._known.get(value) or self._known.setdefault(value, self._named(value))
        if op == "real":
            raise MbtError(f"SMV has whole numbers only, and {spell(node)} is none.", line)
        if not args:
            return Type(TRUTH if op == "bool" else NUMBER if op == "int" else SYMBOL)
        if op in COMPARISONS and args[0].op == "!" and self.of(args[0].args[0]).sort != TRUTH:
            meant = node._replace(args=(args[0].args[0], args[1]))
            raise MbtError(
                f"In `{spell(node)}`, `!` applies to `{spell(meant.args[0])}` alone. "
                f"Write `!({spell(meant)})` or `{spell(negation(meant))}`.",
                line,
            )
        types = [self.of(arg) for arg in args]
        sort, is_set = self._result(node, types)
        read, ahead = next((t.input for t in types if t.input), ""), any(t.looks_ahead for t in types)
        if op == "next" and (read or ahead):
            why = f"`{_input(read)}` is an input, which has no next value" if read else "`next` cannot hold another"
            raise MbtError(f"In `{spell(node)}`, {why}.", line)
        return Type(sort, is_set, read, ahead or op == "next")

    def condition(self, node: Node, place: str, *, inputs: bool = False, ahead: bool = False) -> None:
        self._require(node, self.placed(node, place, inputs=inputs, ahead=ahead), TRUTH, place)

    def placed(self, node: Node, place: str, *, inputs: bool, ahead: bool) -> Type:
        found = self.of(node)
        if found.input and not inputs:
            advice = " An LTL formula can." if place == "A CTL formula" else ""
            raise MbtError(
                f"{place} cannot read `{_input(found.input)}`, which belongs to a step, not to a state.{advice}",
                node.line,
            )
        if found.looks_ahead and not ahead:
            advice = "Write `AX` or `EX`." if place == "A CTL formula" else "It belongs in TRANS or `next(…) :=`."
            raise MbtError(f"{place} cannot use `next`. {advice}", node.line)
        return found

    def check_property(self, prop: Property) -> None:
        _check_logic(prop)
        stepwise = prop.logic in ("LTL", "INVAR")
        place = {"CTL": "A CTL formula", "LTL": "An LTL formula", "INVAR": "INVARSPEC"}.get(prop.logic, prop.logic)
        for part in prop.formula.args if prop.logic == "COMPUTE" else [prop.formula]:
            self.condition(part, place, inputs=stepwise, ahead=stepwise)

    def check_assignment(self, a: Assignment) -> None:
        variable, stepwise = self._variables[a.name], a.when == "next"
        if variable.section == "IVAR" or (variable.section == "FROZENVAR" and a.when != "init"):
            raise MbtError(f"`{a.target}` cannot be assigned: `{a.name}` is declared under {variable.section}.", a.line)
        found, wanted = self.placed(a.value, f"`{a.target} :=`", inputs=stepwise, ahead=stepwise), self._named(a.name)
        if not found.sort & wanted.sort:
            advice = " Write TRUE for 1 and FALSE for 0." * (wanted.sort == TRUTH and found.sort == NUMBER)
            raise MbtError(f"`{a.name}` is {variable.type}, but is assigned {_WORDS[found.sort]}.{advice}", a.line)

    def _named(self, name: str) -> Type:
        if name not in self._variables:
            return self.of(self._defines[name])
        variable = self._variables[name]
        sample = variable.values[:1] if isinstance(variable.values, range) else variable.values
        sort = TRUTH if variable.is_boolean else sum({SYMBOL if isinstance(v, str) else NUMBER for v in sample})
        return Type(sort, input=name if variable.section == "IVAR" else "")

    def _result(self, node: Node, types: list[Type]) -> tuple[int, bool]:
        op, typed = node.op, list(zip(node.args, types, strict=True))
        if op == "next":
            return types[0][:2]
        if op in ("case", "select"):
            for arg, found in typed[::2] if op == "case" else typed[:1]:
                self._require(arg, found, *(TRUTH, "A `case` condition") if op == "case" else (NUMBER, "An index"))
            results = typed[1::2] if op == "case" else typed[1:]
            return _common(results), any(found.is_set for _, found in results)
        if op in ("set", "union", ".."):
            return _common(typed), True
        if op in ("=", "!=", "in"):
            if not types[0].sort & types[1].sort:
                (a, first), (b, second) = typed
                advice = " Write TRUE for 1 and FALSE for 0." * ({first.sort, second.sort} == {TRUTH, NUMBER})
                sorts = f"`{spell(a)}` is {_WORDS[first.sort]}, and `{spell(b)}` is {_WORDS[second.sort]}"
                raise MbtError(f"{sorts}, so they cannot be compared.{advice}", node.line)
            for arg, found in typed if op != "in" else ():
                if found.is_set:
                    raise MbtError(f"`{spell(arg)}` is a set. Write `in` in place of `{op}`.", node.line)
            return TRUTH, False
        if op == "array":
            raise MbtError("A list in `[…]` can only be the whole of a DEFINE. A set is written `{a, b}`.", node.line)
        wanted = NUMBER if op in _ARITHMETIC or op in COMPARISONS else TRUTH
        for arg, found in typed:
            if not (op in ("toint", "tobool") and found[:2] == (NUMBER, False)):
                self._require(arg, found, wanted, f"`{'-' if op == 'neg' else op}`")
        return NUMBER if op in (*_ARITHMETIC, "count", "toint") else TRUTH, False

    def _require(self, node: Node, found: Type, wanted: int, place: str) -> None:
        if found.sort == wanted and not found.is_set:
            return
        text, advice = spell(node), ""
        if wanted == TRUTH and node.op == "int" and node.value in (0, 1):
            advice = f" Write `{'TRUE' if node.value else 'FALSE'}`."
        elif wanted == TRUTH and node.op == "symbol":
            owner = next((v.name for v in self._variables.values() if _has(v, node.value)), "state")
            advice = f" Compare it, as in `{owner} = {text}`."
        elif wanted == TRUTH and node.op == "name" and node.value in self._variables:
            advice = f" Compare it, as in `{text} = {self._variables[node.value].values[0]}`."
        elif wanted == NUMBER and node.op in COMPARISONS:
            advice = " Join two comparisons with `&`, as in `0 < x & x < 5`."
        elif wanted == NUMBER and found.sort == TRUTH:
            advice = f" `toint({text})` is 1 or 0."
        is_what = "a set" if found.is_set else _WORDS[found.sort]
        raise MbtError(f"{place} needs {_WORDS[wanted]}, but `{text}` is {is_what}.{advice}", node.line)


def _has(variable: Variable, symbol: str) -> bool:
    return not isinstance(variable.values, range) and symbol in variable.values


def _input(name: str) -> str:
    return "running" if name == SELECTOR else name


def _common(typed: list[tuple[Node, Type]]) -> int:
    sort = 0
    for node, found in typed:
        sort |= found.sort
        if sort & TRUTH and sort != TRUTH:
            first = f"`{spell(typed[0][0])}` is {_WORDS[typed[0][1].sort]}"
            raise MbtError(f"{first}, but `{spell(node)}` is {_WORDS[found.sort]}. Give them one type.", node.line)
    return sort


def _check_logic(prop: Property) -> None:
    used = {
        "CTL": [n for n in walk(prop.formula) if n.op in CTL],
        "LTL": [n for n in walk(prop.formula) if n.op in LTL],
    }
    if used["CTL"] and used["LTL"]:
        ctl, ltl = used["CTL"][0], used["LTL"][0]
        raise MbtError(
            f"This mixes CTL (`{ctl.op}`) with LTL (`{ltl.op}`). In CTL each operator has an A or E, as in "
            "`AG (p -> AF q)`; in LTL none has, as in `G (p -> F q)`.",
            ltl.line if prop.logic == "CTL" else ctl.line,
        )
    for logic, nodes in used.items():
        if nodes and logic != prop.logic.replace("COMPUTE", "CTL"):
            other = {"CTL": ", or put A or E before each operator", "LTL": ", or drop each A"}.get(prop.logic, "")
            message = f"`{nodes[0].op}` is {logic}, which does not belong here. Write `{logic}SPEC`{other}."
            raise MbtError(message, nodes[0].line)
    todo = [prop.formula]
    for node in todo:
        if node.op in CONNECTIVES or node.op in TEMPORAL or node.op in ("MIN", "MAX"):
            todo += node.args
        elif inner := next((part for part in walk(node) if part.op in TEMPORAL), None):
            raise MbtError(f"`{inner.op}` cannot stand inside `{node.op}`. Join formulas with & | -> <->.", inner.line)
