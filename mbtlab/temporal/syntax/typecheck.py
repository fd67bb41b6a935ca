"""SMV's types, and its rules on where `next` and inputs may stand.

The type of an expression follows from those of its operands. Beside the sort of its values, a type records whether the
expression reads an input or the next state, since some places allow neither.
"""

from collections.abc import Mapping
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.temporal.syntax.declarations import SELECTOR, Assignment, Property, Variable
from mbtlab.temporal.syntax.logics import check_logic
from mbtlab.temporal.syntax.tree import COMPARISONS, Node, negation, spell, spell_constant

TRUTH, NUMBER, SYMBOL = 1, 2, 4
_SORT_NAMES = {
    TRUTH: N_("TRUE or FALSE"),
    NUMBER: N_("a number"),
    SYMBOL: N_("a symbol"),
    NUMBER | SYMBOL: N_("a number or a symbol"),
}
_CONSTANT_SORTS = {"bool": TRUTH, "int": NUMBER, "symbol": SYMBOL}
_ARITHMETIC = ("+", "-", "*", "/", "mod", "neg", "abs", "min", "max")
_USE_TRUTH_VALUES = N_("Write TRUE for 1 and FALSE for 0.")


class Type(NamedTuple):
    sort: int
    """TRUTH, or NUMBER and SYMBOL as flags."""
    is_set: bool = False
    input: str = ""
    """An input that the expression reads."""
    looks_ahead: bool = False
    """It uses `next`."""


class Typed(NamedTuple):
    node: Node
    type: Type


class Place(NamedTuple):
    """Somewhere that an expression stands, and what it may read there."""

    label: str
    allows_inputs: bool = False
    allows_next: bool = False
    is_ctl: bool = False


class Types:
    def __init__(self, variables: Mapping[str, Variable], defines: Mapping[str, Node]) -> None:
        self._variables = variables
        self._defines = defines
        self._known: dict[str, Type] = {}

    def of(self, node: Node) -> Type:
        """The type of an expression. It raises an error if the expression has none."""
        op, args, value, line = node
        if op == "name":
            if value not in self._known:
                self._known[value] = self._of_name(value)
            return self._known[value]
        if op == "real":
            raise MbtError(gettext("SMV has whole numbers only, and {number} is none.", number=spell(node)), line)
        if not args:
            return Type(_CONSTANT_SORTS.get(op, SYMBOL))
        if op in COMPARISONS and args[0].op == "!" and self.of(args[0].args[0]).sort != TRUTH:
            raise _misplaced_negation(node)
        operands = [Typed(arg, self.of(arg)) for arg in args]
        result = self._result(node, operands)
        input_read = next((operand.type.input for operand in operands if operand.type.input), "")
        looks_ahead = any(operand.type.looks_ahead for operand in operands)
        if op == "next" and input_read:
            message = gettext(
                "In `{expression}`, `{input}` is an input, which has no next value.",
                expression=spell(node),
                input=_input_name(input_read),
            )
            raise MbtError(message, line)
        if op == "next" and looks_ahead:
            raise MbtError(gettext("In `{expression}`, `next` cannot hold another.", expression=spell(node)), line)
        return Type(result.sort, result.is_set, input_read, looks_ahead or op == "next")

    def check_condition(self, node: Node, place: Place) -> None:
        """Raise an error unless the expression is TRUE or FALSE, and may stand in this place."""
        self._require(Typed(node, self._in_place(node, place)), TRUTH, place.label)

    def check_property(self, prop: Property) -> None:
        check_logic(prop)
        if prop.logic == "COMPUTE":
            for condition in prop.formula.args:
                self.check_condition(condition, Place("COMPUTE"))
        elif prop.logic == "CTL":
            self.check_condition(prop.formula, Place(gettext("A CTL formula"), is_ctl=True))
        else:
            label = gettext("An LTL formula") if prop.logic == "LTL" else "INVARSPEC"
            self.check_condition(prop.formula, Place(label, allows_inputs=True, allows_next=True))

    def check_assignment(self, assignment: Assignment) -> None:
        """Raise an error if the variable cannot be assigned, or not this value."""
        variable = self._variables[assignment.name]
        if variable.section == "IVAR" or (variable.section == "FROZENVAR" and assignment.when != "init"):
            message = gettext(
                "`{target}` cannot be assigned: `{name}` is declared under {section}.",
                target=assignment.target,
                name=variable.name,
                section=variable.section,
            )
            raise MbtError(message, assignment.line)
        is_step = assignment.when == "next"
        place = Place(f"`{assignment.target} :=`", allows_inputs=is_step, allows_next=is_step)
        given = self._in_place(assignment.value, place).sort
        wanted = self._of_name(variable.name).sort
        if not given & wanted:
            message = gettext(
                "`{name}` is {type}, but is assigned {sort}.",
                name=variable.name,
                type=variable.type,
                sort=_sort_name(given),
            )
            if wanted == TRUTH and given == NUMBER:
                message += " " + gettext(_USE_TRUTH_VALUES)
            raise MbtError(message, assignment.line)

    def _in_place(self, node: Node, place: Place) -> Type:
        """The type of an expression, which must read no input or next state that the place forbids."""
        found = self.of(node)
        if found.input and not place.allows_inputs:
            message = gettext(
                "{place} cannot read `{input}`, which belongs to a step, not to a state.",
                place=place.label,
                input=_input_name(found.input),
            )
            if place.is_ctl:
                message += " " + gettext("An LTL formula can.")
            raise MbtError(message, node.line)
        if found.looks_ahead and not place.allows_next:
            if place.is_ctl:
                raise MbtError(gettext("A CTL formula cannot use `next`. Write `AX` or `EX`."), node.line)
            message = gettext("{place} cannot use `next`. It belongs in TRANS or `next(…) :=`.", place=place.label)
            raise MbtError(message, node.line)
        return found

    def _of_name(self, name: str) -> Type:
        if name not in self._variables:
            return self.of(self._defines[name])
        variable = self._variables[name]
        if variable.is_boolean:
            sort = TRUTH
        elif isinstance(variable.values, range):
            sort = NUMBER
        else:  # an enumeration may have both
            sort = sum({SYMBOL if isinstance(value, str) else NUMBER for value in variable.values})
        return Type(sort, input=name if variable.section == "IVAR" else "")

    def _result(self, node: Node, operands: list[Typed]) -> Type:
        """Check an operator's operands, and give the sort of its result and whether that is a set."""
        op = node.op
        if op == "next":
            return operands[0].type
        if op == "case":
            for condition in operands[::2]:
                self._require(condition, TRUTH, gettext("A `case` condition"))
            return _one_of(operands[1::2])
        if op == "select":
            self._require(operands[0], NUMBER, gettext("An index"))
            return _one_of(operands[1:])
        if op in ("set", "union", ".."):
            return Type(_one_of(operands).sort, is_set=True)
        if op in ("=", "!=", "in"):
            _check_comparable(node, *operands)
            return Type(TRUTH)
        if op == "array":
            message = gettext("A list in `[…]` can only be the whole of a DEFINE. A set is written `{a, b}`.")
            raise MbtError(message, node.line)
        wanted = NUMBER if op in _ARITHMETIC or op in COMPARISONS else TRUTH
        label = "`-`" if op == "neg" else f"`{op}`"
        for operand in operands:
            converts_number = op in ("toint", "tobool") and operand.type.sort == NUMBER and not operand.type.is_set
            if not converts_number:
                self._require(operand, wanted, label)
        return Type(NUMBER if op in _ARITHMETIC or op in ("count", "toint") else TRUTH)

    def _require(self, operand: Typed, wanted: int, place: str) -> None:
        """Raise an error unless the operand is a single value of the wanted sort."""
        node, found = operand
        if found.sort == wanted and not found.is_set:
            return
        message = gettext(
            "{place} needs {wanted}, but `{expression}` is {found}.",
            place=place,
            wanted=_sort_name(wanted),
            expression=spell(node),
            found=gettext("a set") if found.is_set else _sort_name(found.sort),
        )
        advice = self._how_to_make_condition(node) if wanted == TRUTH else _how_to_make_number(operand)
        raise MbtError(f"{message} {advice}".strip(), node.line)

    def _how_to_make_condition(self, node: Node) -> str:
        """Advice for a value that stands where a condition belongs. It may be empty."""
        if node.op == "int" and node.value in (0, 1):
            return gettext("Write `{constant}`.", constant=spell_constant(bool(node.value)))
        if node.op == "symbol":
            owners = (variable.name for variable in self._variables.values() if _has_symbol(variable, node.value))
            example = f"{next(owners, 'state')} = {spell(node)}"
        elif node.op == "name" and node.value in self._variables:
            example = f"{spell(node)} = {self._variables[node.value].values[0]}"
        else:
            return ""
        return gettext("Compare it, as in `{example}`.", example=example)


def _how_to_make_number(operand: Typed) -> str:
    """Advice for a condition that stands where a number belongs. It may be empty."""
    if operand.node.op in COMPARISONS:
        return gettext("Join two comparisons with `&`, as in `0 < x & x < 5`.")
    if operand.type.sort == TRUTH:
        return gettext("`toint({condition})` is 1 or 0.", condition=spell(operand.node))
    return ""


def _misplaced_negation(comparison: Node) -> MbtError:
    """The error for `!x = 3`, where `!(x = 3)` was meant."""
    negated, right = comparison.args
    left = negated.args[0]
    meant = comparison._replace(args=(left, right))
    message = gettext(
        "In `{written}`, `!` applies to `{left}` alone. Write `!({meant})` or `{opposite}`.",
        written=spell(comparison),
        left=spell(left),
        meant=spell(meant),
        opposite=spell(negation(meant)),
    )
    return MbtError(message, comparison.line)


def _check_comparable(comparison: Node, left: Typed, right: Typed) -> None:
    """The two sides of `=`, `!=` or `in` must share a sort, and only `in` takes sets."""
    if not left.type.sort & right.type.sort:
        message = gettext(
            "`{left}` is {left_sort}, and `{right}` is {right_sort}, so they cannot be compared.",
            **_both_sides(left, right),
        )
        if {left.type.sort, right.type.sort} == {TRUTH, NUMBER}:
            message += " " + gettext(_USE_TRUTH_VALUES)
        raise MbtError(message, comparison.line)
    for side in (left, right):
        if side.type.is_set and comparison.op != "in":
            message = gettext(
                "`{expression}` is a set. Write `in` in place of `{operator}`.",
                expression=spell(side.node),
                operator=comparison.op,
            )
            raise MbtError(message, comparison.line)


def _one_of(alternatives: list[Typed]) -> Type:
    """The type of a value that may be any of these. Numbers mix with symbols, but truth values with neither."""
    sort = 0
    for alternative in alternatives:
        sort |= alternative.type.sort
        if sort & TRUTH and sort != TRUTH:
            message = gettext(
                "`{left}` is {left_sort}, but `{right}` is {right_sort}. Give them one type.",
                **_both_sides(alternatives[0], alternative),
            )
            raise MbtError(message, alternative.node.line)
    return Type(sort, is_set=any(alternative.type.is_set for alternative in alternatives))


def _both_sides(left: Typed, right: Typed) -> dict[str, str]:
    """The places of a message about two expressions whose sorts clash."""
    return {
        "left": spell(left.node),
        "left_sort": _sort_name(left.type.sort),
        "right": spell(right.node),
        "right_sort": _sort_name(right.type.sort),
    }


def _sort_name(sort: int) -> str:
    return gettext(_SORT_NAMES[sort])


def _has_symbol(variable: Variable, symbol: str) -> bool:
    return not isinstance(variable.values, range) and symbol in variable.values


def _input_name(name: str) -> str:
    """An input as the user wrote it. The hidden choice of a process is read through `running`."""
    return "running" if name == SELECTOR else name
