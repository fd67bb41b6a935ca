"""Seeds faults in Python source, one at a time, with the usual operators of mutation testing."""

import ast
import copy
from typing import NamedTuple

COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
ARITHMETIC = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
}
OPPOSITE = {
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.And: ast.Or,
    ast.Or: ast.And,
}


class Mutant(NamedTuple):
    change: str
    program: type


def loaded(tree):
    scope = {}
    exec(compile(ast.fix_missing_locations(tree), "program", "exec"), scope)
    return scope["Program"]


def mutants(source):
    tree = ast.parse(source)
    words = Words(tree)
    seen = {ast.unparse(tree)}
    for index, node in enumerate(ast.walk(tree)):
        for wrong in changes(node, words):
            twin = copy.deepcopy(tree)
            twin = Replacer(list(ast.walk(twin))[index], wrong).visit(twin)
            text = ast.unparse(ast.fix_missing_locations(twin))
            if text not in seen:
                seen.add(text)
                change = f"line {node.lineno}: {first_line(wrong)} for {first_line(node)}"
                try:
                    yield Mutant(change, loaded(ast.parse(text)))
                except Exception:  # it does not even load
                    continue


def first_line(node):
    return ast.unparse(ast.fix_missing_locations(node)).splitlines()[0]


class Replacer(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


class Words:
    """What may be written in the place of a text, a field or a member of an enumeration."""

    def __init__(self, tree):
        nodes = list(ast.walk(tree))
        self.docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in self.docstrings]
        self.texts = list(dict.fromkeys(text for text in texts if isinstance(text, str)))
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        self.fields = list(dict.fromkeys(node.attr for node in attributes if isinstance(node.ctx, ast.Store)))
        self.members = list(dict.fromkeys(node.attr for node in attributes if node.attr.isupper()))


def neighbours(word, words):
    """The two that follow it in the list."""
    at = words.index(word)
    return (words[at + 1 :] + words[:at])[:2]


def changed(node, **fields):
    twin = copy.deepcopy(node)
    for name, value in fields.items():
        setattr(twin, name, value)
    return twin


def changes(node, words):
    match node:
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int()):
            yield from (ast.Constant(node.value + 1), ast.Constant(node.value - 1))
        case ast.Constant(value=str()) if node not in words.docstrings:
            yield from map(ast.Constant, neighbours(node.value, words.texts))
        case ast.Attribute() if node.attr in words.members:
            yield from (changed(node, attr=other) for other in neighbours(node.attr, words.members))
        case ast.Attribute() if node.attr in words.fields:
            yield from (changed(node, attr=other) for other in neighbours(node.attr, words.fields))
        case ast.Compare():
            for at, op in enumerate(node.ops):
                for other in COMPARISONS if type(op) in COMPARISONS else [OPPOSITE[type(op)]]:
                    yield changed(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])
        case ast.BoolOp():
            yield changed(node, op=OPPOSITE[type(node.op)]())
            yield from node.values
        case ast.UnaryOp():
            yield node.operand
        case ast.BinOp():
            yield from (changed(node, op=other()) for other in ARITHMETIC.get(type(node.op), ()))
            yield from (node.left, node.right)
        case ast.If() | ast.IfExp():
            yield from (changed(node, test=ast.Constant(value)) for value in (True, False))
        case ast.Tuple(ctx=ast.Load()):
            yield from (changed(node, elts=node.elts[:at] + node.elts[at + 1 :]) for at in range(len(node.elts)))
        case ast.Call(func=ast.Name(id="min" | "max" | "abs")):
            yield from node.args
            if node.func.id != "abs":
                yield changed(node, func=ast.Name("min" if node.func.id == "max" else "max", ast.Load()))
        case ast.AugAssign():
            yield from (changed(node, op=other()) for other in ARITHMETIC.get(type(node.op), ()))
            yield from (
                ast.Assign([node.target], node.value, lineno=0),
                changed(node, value=ast.Constant(1)),
                ast.Pass(),
            )
        case ast.Assign() | ast.Raise() | ast.Return() | ast.Expr(value=ast.Call()):
            yield ast.Pass()
