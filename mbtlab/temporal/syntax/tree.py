"""The tree of SMV expressions and temporal formulas, and how it is spelt."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

Constant: TypeAlias = bool | int | str


class Node(NamedTuple):
    op: str
    """An operator or function as SMV spells it, or one of these.

    With a `value`: `bool`, `int`, `real`, `symbol`, `name`, `.` (a field), `call`, and `select` (an index, then
    the elements from `value` on). Without: `[]`, `set`, `array`, `neg`, and `case` (condition, result, …).
    """
    args: tuple[Node, ...] = ()
    value: Any = None
    """For a bounded temporal operator, its first and last step."""
    line: int | None = None


TRUE = Node("bool", value=True)

CTL = frozenset({"EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU", "EBF", "ABF", "EBG", "ABG", "EBU", "ABU"})
LTL = frozenset("XFGUVYZOHST")
TEMPORAL = CTL | LTL
CONNECTIVES = frozenset({"!", "&", "|", "->", "<->", "xor", "xnor"})
COMPARISONS = frozenset({"=", "!=", "<", "<=", ">", ">="})
FUNCTIONS = {"next": 1, "abs": 1, "toint": 1, "bool": 1, "min": 2, "max": 2, "count": None}
"""How many arguments each takes. The node of `bool(…)` has the operator `tobool`."""

# Loosest first. The empty level is that of the temporal operators that stand before their operand.
_LEVELS = ["->", "<->", "?", "| xor xnor", "&", "U V S T", "", "= != < <= > >=", "in", "union", "..", "+ -", "* / mod"]
BINDING = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops.split()}
"""How tightly each operator between two operands binds."""
PREFIX = _LEVELS.index("") + 1
TIGHTEST = len(_LEVELS) + 1
_BARE_NAME = re.compile(r"[^\W\d][\w$#.\[\]-]*")
"""A name that needs no quotes, such as `p1.buffer[2]`."""

SECTIONS = frozenset(
    {"MODULE", "VAR", "IVAR", "FROZENVAR", "DEFINE", "MDEFINE", "CONSTANTS", "ASSIGN", "INIT", "INVAR", "TRANS"}
    | {"ISA", "FAIRNESS", "JUSTICE", "SPEC", "CTLSPEC", "LTLSPEC", "INVARSPEC", "COMPUTE"}
    | {"COMPASSION", "PSLSPEC", "FUN"}
)
WORD_SYNTAX = frozenset(
    {"word", "Word", "word1", "signed", "unsigned", "extend", "resize", "sizeof", "uwconst", "swconst"}
    | {"READ", "WRITE", "CONSTARRAY", "<<", ">>", "::"}
)
RESERVED = frozenset(
    {*SECTIONS, *WORD_SYNTAX, *FUNCTIONS, *TEMPORAL - {"EU", "AU", "EBU", "ABU"}, "A", "E", "BU", "MIN", "MAX"}
    | {"TRUE", "FALSE", "case", "esac", "init", "self", "process", "array", "of", "boolean", "NAME", "IN"}
    | {"mod", "union", "in", "xor", "xnor"}
)


def constant(value: Constant, line: int | None = None) -> Node:
    if isinstance(value, bool):
        return Node("bool", (), value, line)
    return Node("int" if isinstance(value, int) else "symbol", (), value, line)


def name(text: str, line: int | None = None) -> Node:
    return Node("name", (), text, line)


def make(op: str, *args: Node) -> Node:
    """An operator on these operands, at the line of the first."""
    return Node(op, args, None, args[0].line)


def negation(node: Node) -> Node:
    """The opposite, as a person would write it."""
    if node.op in _OPPOSITE:
        return node._replace(op=_OPPOSITE[node.op])
    if node.op == "!":
        return node.args[0]
    if node.op == "bool":
        return constant(not node.value)
    return make("!", node)


_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def is_true(node: Node) -> bool:
    """Whether it is the constant TRUE, from whichever line."""
    return node.op == "bool" and node.value is True


def conjunction(parts: Iterable[Node]) -> Node:
    """The parts joined by `&`, with no TRUE among them and no part twice."""
    by_text = {}
    for part in parts:
        for conjunct in conjuncts(part):
            if not is_true(conjunct):
                by_text[spell(conjunct)] = conjunct
    kept = list(by_text.values())
    if len(kept) > 1:
        return make("&", *kept)
    return kept[0] if kept else TRUE


def conjuncts(node: Node) -> list[Node]:
    """The parts of `a & b & …`, however it is bracketed. Any other expression is its own only part."""
    return [part for arg in node.args for part in conjuncts(arg)] if node.op == "&" else [node]


def clauses(node: Node) -> list[Node]:
    """The conjuncts, with `a -> (b & c)` taken apart too, into `a -> b` and `a -> c`."""
    found = []
    for part in conjuncts(node):
        if part.op == "->":
            premise, conclusion = part.args
            found += [part._replace(args=(premise, clause)) for clause in clauses(conclusion)]
        else:
            found.append(part)
    return found


def branches(case: Node) -> Iterator[tuple[Node, Node]]:
    """The condition and the result of each branch of a `case`."""
    return zip(case.args[::2], case.args[1::2], strict=True)


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, each before its operands, from left to right."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.args))


def without_lines(node: Node) -> Node:
    """The same expression, equal to itself wherever it was written."""
    return Node(node.op, tuple(map(without_lines, node.args)), node.value)


def first_with(node: Node, operators: Container[str]) -> Node | None:
    """The first part of an expression that has one of these operators."""
    return next((part for part in walk(node) if part.op in operators), None)


def is_temporal(node: Node) -> bool:
    return any(part.op in TEMPORAL for part in walk(node))


def spell_constant(value: Constant) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return str(value)


def spell(node: Node, level: int = 0) -> str:
    """As SMV text, in brackets if it binds less tightly than `level`."""
    op = node.op
    if op in BINDING:
        text, binding = _spell_infix(node), BINDING[op]
    elif op in ("EU", "AU", "EBU", "ABU"):
        text, binding = _spell_until(node), TIGHTEST
    elif op in TEMPORAL:
        text, binding = _spell_temporal_prefix(node), PREFIX
    elif op == "!" and node.args[0].op in TEMPORAL and node.args[0].op not in BINDING:  # `!AG p` needs no brackets
        text, binding = f"!{spell(node.args[0])}", PREFIX
    else:
        text, binding = _spell_operand(node), TIGHTEST
    return f"({text})" if binding < level else text


def _spell_infix(node: Node) -> str:
    """`a + b`. An operand that binds no more tightly gets brackets, except on the left of `+`, `-` and `*`."""
    op = node.op
    operand_level = PREFIX + 1 if op in LTL else BINDING[op] + 1
    first_level = BINDING[op] if op in ("+", "-", "*") else operand_level
    first, *others = node.args
    if op == "..":
        separator = op
    elif node.value:
        separator = f" {op} {list(node.value)} "
    else:
        separator = f" {op} "
    return separator.join([spell(first, first_level), *(spell(other, operand_level) for other in others)])


def _spell_until(node: Node) -> str:
    """`A [p U q]`, or `A [p BU 1..3 q]`."""
    hold, goal = node.args
    until = "BU {}..{}".format(*node.value) if node.value else "U"
    return f"{node.op[0]} [{spell(hold)} {until} {spell(goal)}]"


def _spell_temporal_prefix(node: Node) -> str:
    """`AG p`, `G [1, 3] p` or `ABG 1..3 p`."""
    operand = node.args[0]
    text = spell(operand, PREFIX if operand.op in TEMPORAL else TIGHTEST)
    if not node.value:
        return f"{node.op} {text}"
    first, last = node.value
    bounds = f"[{first}, {last}]" if node.op in LTL else f"{first}..{last}"
    return f"{node.op} {bounds} {text}"


def _spell_operand(node: Node) -> str:
    """Any node that never needs brackets around it."""
    op, args, value, _ = node
    match op:
        case "name" | "symbol":
            return str(value) if _BARE_NAME.fullmatch(value) and value not in RESERVED else f'"{value}"'
        case "bool" | "int":
            return spell_constant(value)
        case "real":
            return str(float(value))
        case "!":
            return f"!{spell(args[0], TIGHTEST)}"
        case "neg":
            operand = spell(args[0], TIGHTEST)
            return f"-({operand})" if operand.startswith("-") else f"-{operand}"  # `--` would start a comment
        case "case":
            lines = " ".join(f"{spell(condition)} : {spell(result)};" for condition, result in branches(node))
            return f"case {lines} esac"
        case "select":  # the first element, with the index put back where the elements differ
            first, last = spell(args[1]), spell(args[-1])
            start = max((at for at, sign in enumerate(first) if sign == "[" and last.startswith(first[:at])), default=0)
            return first[:start] + first[start:].replace(f"[{value}]", f"[{spell(args[0])}]", 1)
        case ".":
            return f"{spell(args[0])}.{value}"
        case "[]":
            return f"{spell(args[0])}[{spell(args[1])}]"
    listed = ", ".join(map(spell, args))
    match op:
        case "set":
            return f"{{{listed}}}"
        case "array":
            return f"[{listed}]"
        case "MIN" | "MAX":
            return f"{op} [{listed}]"
        case "tobool":
            return f"bool({listed})"
    return f"{value or op}({listed})"
