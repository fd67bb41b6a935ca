"""What each name means inside each module instance.

Resolving turns a name as written, such as `left.ack` or a module's parameter, into the full name of a variable or
define, or into a symbol. An element with an index that changes becomes a `select` over all the array's elements.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.temporal.syntax.declarations import Variable
from mbtlab.temporal.syntax.slips import advise
from mbtlab.temporal.syntax.tree import Node, constant, name, spell

_REFERENCES = ("name", ".", "[]")


def _quotient(a: int, b: int) -> int:
    """Cut towards zero, as in C."""
    size = abs(a) // abs(b)
    return size if a * b > 0 else -size


_ARITHMETIC: dict[str, Callable[..., int]] = {
    "neg": operator.neg,
    "abs": abs,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "mod": lambda a, b: a - b * _quotient(a, b),
    "min": min,
    "max": max,
}


class Definition(NamedTuple):
    """A define, or a module's parameter with its argument, as it was written."""

    expression: Node
    instance: str
    """Where the expression's names are looked up."""

    @property
    def is_alias(self) -> bool:
        """Whether it merely names something else."""
        return self.expression.op in _REFERENCES


def join(instance: str, local: str) -> str:
    """The full name of something inside an instance."""
    return f"{instance}.{local}" if instance else local


class Names:
    """Instances go by their full name, and `main` by the empty one."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.instances: set[str] = set()
        self.arrays: dict[str, range] = {}
        self.symbols: set[str] = set()
        self.written: dict[str, Definition] = {}
        self.parameters: set[str] = set()
        self.defines: dict[str, Node] = {}
        """Those of `written` that are resolved."""
        self._resolving: list[str] = []

    def __contains__(self, full: str) -> bool:
        return full in self.variables or full in self.written or full in self.instances or full in self.arrays

    def resolve(self, node: Node, instance: str = "") -> Node:
        """The expression with every name in full."""
        op, args, value, line = node
        if op in _REFERENCES:
            return self._as_value(self.reference(node, instance))
        if op == "call":
            advice = advise(spell(node), ()) or " " + gettext("It has abs, min, max, count, toint and bool.")
            raise MbtError(gettext("SMV has no function `{name}`.", name=value) + advice, line)
        if op == "..":
            return Node(op, tuple(constant(self.number(end, instance), line) for end in args), None, line)
        return Node(op, tuple([self.resolve(arg, instance) for arg in args]), value, line) if args else node

    def define(self, full: str) -> Node:
        """The resolved expression of a define or parameter."""
        if full not in self.defines:
            with self._no_circle(full):
                self.defines[full] = self.resolve(*self.written[full])
        return self.defines[full]

    def reference(self, node: Node, instance: str) -> Node:
        """What a name, field or element stands for, which may be a whole instance or array."""
        op, args, value, line = node
        if op == "name":
            if value == "self":
                return name(instance, line)
            if value not in self.symbols or join(instance, value) in self.instances:
                return self._member(name(instance, line), join(instance, value), value)
            if join(instance, value) in self:
                message = gettext(
                    "`{name}` is both a declared name and a value of an enumeration. Rename one.", name=value
                )
                raise MbtError(message, line)
            return Node("symbol", (), value, line)
        if op == "." and spell(node) in self.symbols:
            return Node("symbol", (), spell(node), line)
        if op == ".":
            return self._field(self.reference(args[0], instance), str(value))
        if op == "[]":
            return self._element(self.reference(args[0], instance), self.resolve(args[1], instance))
        return self.resolve(node, instance)

    def declared(self, node: Node, instance: str) -> str:
        """The full name that a declaration introduces, such as `left.ack`."""
        if node.op == "name":
            return join(instance, node.value)
        if node.op == "[]":
            return f"{self.declared(node.args[0], instance)}[{self.number(node.args[1], instance)}]"
        owner = self.declared(node.args[0], instance)
        if owner in self.parameters or spell(node.args[0]) == "self":
            owner = self.reference(node.args[0], instance).value
        return join(owner, str(node.value))

    def number(self, node: Node, instance: str) -> int:
        """The value of an expression that must be constant, such as a bound of a range."""
        found = self._constant_value(self.resolve(node, instance))
        if found is None:
            raise MbtError(
                gettext("`{expression}` must be a whole number that never changes.", expression=spell(node)), node.line
            )
        return found

    def _constant_value(self, node: Node) -> int | None:
        """The value of a resolved expression if it is a constant whole number, and else None."""
        if node.op == "int":
            return int(node.value)
        if node.op == "name":
            return self._constant_value(self.defines[node.value]) if node.value in self.defines else None
        if node.op not in _ARITHMETIC:
            return None
        operands = [self._constant_value(arg) for arg in node.args]
        if None in operands or (node.op in ("/", "mod") and operands[1] == 0):
            return None
        return _ARITHMETIC[node.op](*operands)

    @contextmanager
    def _no_circle(self, full: str) -> Iterator[None]:
        """While a define is being resolved, it is an error to come to it again."""
        if full in self._resolving:
            circle = " → ".join([*self._resolving[self._resolving.index(full) :], full])
            message = gettext("`{name}` is defined in terms of itself: {circle}.", name=full, circle=circle)
            raise MbtError(message, self.written[full].expression.line)
        self._resolving.append(full)
        try:
            yield
        finally:
            self._resolving.pop()

    def _follow(self, full: str, line: int | None) -> Node:
        """What an alias stands for."""
        with self._no_circle(full):
            return self.reference(*self.written[full])._replace(line=line)

    def _member(self, owner: Node, full: str, local: str) -> Node:
        """What the name `local` stands for inside the instance `owner`."""
        if full in self.parameters and self.written[full].is_alias:
            return self._follow(full, owner.line)
        if full in self:
            return name(full, owner.line)
        if owner.value:
            message = gettext("`{name}` is not declared in `{instance}`.", name=local, instance=owner.value)
        else:
            message = gettext("`{name}` is not declared.", name=local)
        prefix = join(owner.value, "")
        members = [known.removeprefix(prefix) for known in (*self.variables, *self.written) if known.startswith(prefix)]
        raise MbtError(message + advise(local, [*members, *sorted(self.symbols)]), owner.line)

    def _unaliased(self, node: Node) -> Node:
        """What a name stands for once every alias has been followed."""
        while node.op == "name" and node.value in self.written and self.written[node.value].is_alias:
            self.define_or_alias(node.value)
            node = self._follow(node.value, node.line)
        return node

    def define_or_alias(self, full: str) -> None:
        """Resolve a define, unless it is another name for an array or instance, which has no value."""
        if self.written[full].is_alias:
            target = self._follow(full, None)
            if target.op == "name" and (target.value in self.arrays or target.value in self.instances):
                return
        self.define(full)

    def _field(self, owner: Node, local: str) -> Node:
        """What `owner.local` stands for."""
        owner = self._unaliased(owner)
        if owner.op == "select":
            return _on_each_element(owner, lambda element: self._field(element, local))
        if owner.op != "name":
            message = gettext(
                "`{owner}` is no module instance, so it has no `.{field}`.", owner=spell(owner), field=local
            )
            raise MbtError(message, owner.line)
        return self._member(owner, join(owner.value, local), local)

    def _element(self, array: Node, index: Node) -> Node:
        """What `array[index]` stands for: one element if the index is constant, and else a `select`."""
        array = self._unaliased(array)
        if array.op == "select":
            return _on_each_element(array, lambda row: self._element(row, index))
        fixed = self._constant_value(index)
        if array.op == "name" and f"{array.value}[{fixed}]" in self:
            return name(f"{array.value}[{fixed}]", array.line)
        if array.op != "name" or array.value not in self.arrays:
            raise MbtError(gettext("`{name}` is not an array.", name=spell(array)), array.line)
        indexes = self.arrays[array.value]
        if fixed is not None:
            message = gettext(
                "`{name}` has the indexes {first}..{last}, and no {index}.",
                name=array.value,
                first=indexes[0],
                last=indexes[-1],
                index=fixed,
            )
            raise MbtError(message, array.line)
        elements = (name(f"{array.value}[{n}]", array.line) for n in indexes)
        return Node("select", (index, *elements), indexes[0], array.line)

    def _as_value(self, node: Node) -> Node:
        """A reference where a value is needed. A whole array or instance is an error there."""
        if node.op == "select":
            return _on_each_element(node, self._as_value)
        if node.op != "name":
            return node
        if node.value in self.written:
            self.define(node.value)
            return node
        if node.value in self.variables:
            return node
        local = node.value.rpartition(".")[2]
        if local in self.symbols:  # an instance may share a value's name
            return Node("symbol", (), local, node.line)
        if node.value in self.arrays:
            message = N_("`{name}` is an array, not a value. Name a part, as in `{name}[0]`.")
        else:
            message = N_("`{name}` is a module instance, not a value. Name a part, as in `{name}.name`.")
        raise MbtError(gettext(message, name=node.value or "self"), node.line)


def _on_each_element(select: Node, change: Callable[[Node], Node]) -> Node:
    """A `select` with the same index, over changed elements: `a[i].x` selects among `a[0].x`, `a[1].x`, …."""
    index, *elements = select.args
    return select._replace(args=(index, *map(change, elements)))
