"""The tree of SMV expressions and temporal formulas, and how it is spelt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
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

_LEVELS = ["->", "<->", "?", "| xor xnor", "&", "U V S T", "", "= != < <= > >=", "in", "union", "..", "+ -", "* / mod"]
BINDING = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops.split()}
"""How tightly each operator between two operands binds."""
PREFIX, TIGHTEST = _LEVELS.index("") + 1, len(_LEVELS) + 1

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
    return Node("bool" if isinstance(value, bool) else "int" if isinstance(value, int) else "symbol", (), value, line)


def name(text: str, line: int | None = None) -> Node:
    return Node("name", (), text, line)


def make(op: str, *args: Node) -> Node:
    return Node(op, args, None, args[0].line)


def negation(node: Node) -> Node:
    """The opposite, as a person would write it."""
    if node.op in _OPPOSITE:
        return node._replace(op=_OPPOSITE[node.op])
    return node.args[0] if node.op == "!" else constant(not node.value) if node.op == "bool" else make("!", node)


_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def conjunction(parts: Iterable[Node]) -> Node:
    """With no part twice."""
    kept = list({spell(c): c for part in parts for c in conjuncts(part) if c[:3] != TRUE[:3]}.values())
    return make("&", *kept) if len(kept) > 1 else kept[0] if kept else TRUE


def conjuncts(node: Node) -> list[Node]:
    return [part for arg in node.args for part in conjuncts(arg)] if node.op == "&" else [node]


def branches(case: Node) -> Iterator[tuple[Node, Node]]:
    return zip(case.args[::2], case.args[1::2], strict=True)


def walk(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(node.args))


def is_temporal(node: Node) -> bool:
    return any(part.op in TEMPORAL for part in walk(node))


def spell_constant(value: Constant) -> str:
    return ("TRUE" if value else "FALSE") if isinstance(value, bool) else str(value)


def spell(node: Node, level: int = 0) -> str:
    """As SMV text, in brackets if it binds less tightly than `level`."""
    op, args, value, _ = node
    own = BINDING.get(op, TIGHTEST)
    if op in ("name", "symbol"):
        text = value if re.fullmatch(r"[^\W\d][\w$#.\[\]-]*", value) and value not in RESERVED else f'"{value}"'
    elif op in ("bool", "int", "real"):
        text = str(float(value)) if op == "real" else spell_constant(value)
    elif op in BINDING:
        inner = PREFIX + 1 if op in LTL else own + 1
        first = own if op in ("+", "-", "*") else inner
        parts = [spell(arg, inner if n else first) for n, arg in enumerate(args)]
        text = (op if op == ".." else f" {op} {list(value)} " if value else f" {op} ").join(parts)
    elif op in ("EU", "AU", "EBU", "ABU"):
        until = f"BU {value[0]}..{value[1]}" if value else "U"
        text = f"{op[0]} [{spell(args[0])} {until} {spell(args[1])}]"
    elif op in TEMPORAL:
        bounds = "" if not value else f" [{value[0]}, {value[1]}]" if op in LTL else f" {value[0]}..{value[1]}"
        own, text = PREFIX, f"{op}{bounds} {spell(args[0], PREFIX if args[0].op in TEMPORAL else TIGHTEST)}"
    elif op == "!" and args[0].op in TEMPORAL and args[0].op not in BINDING:
        own, text = PREFIX, f"!{spell(args[0])}"
    elif op in ("!", "neg"):
        operand = spell(args[0], TIGHTEST)
        text = f"!{operand}" if op == "!" else f"-({operand})" if operand[0] == "-" else f"-{operand}"
    elif op == "case":
        text = f"case {' '.join(f'{spell(when)} : {spell(then)};' for when, then in branches(node))} esac"
    elif op == "select":
        text = spell(args[1]).replace(f"[{value}]", f"[{spell(args[0])}]", 1)
    elif op in (".", "[]"):
        text = spell(args[0]) + (f".{value}" if op == "." else f"[{spell(args[1])}]")
    else:
        listed = ", ".join(map(spell, args))
        forms = {"set": f"{{{listed}}}", "array": f"[{listed}]", "MIN": f"MIN [{listed}]", "MAX": f"MAX [{listed}]"}
        text = forms.get(op) or f"{value or ('bool' if op == 'tobool' else op)}({listed})"
    return f"({text})" if own < level else text
