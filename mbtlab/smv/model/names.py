"""What each name means inside each module instance."""

from mbtlab.core.errors import MbtError
from mbtlab.temporal.syntax.declarations import Variable
from mbtlab.temporal.syntax.slips import advise
from mbtlab.temporal.syntax.tree import Node, constant, name, spell

_REFERENCES = ("name", ".", "[]")


def join(instance: str, local: str) -> str:
    return f"{instance}.{local}" if instance else local


class Names:
    """Instances go by their full name, and `main` by the empty one."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.instances: set[str] = set()
        self.arrays: dict[str, range] = {}
        self.symbols: set[str] = set()
        self.written: dict[str, tuple[Node, str]] = {}
        """Each define and parameter: its expression, and the instance in which that is read."""
        self.parameters: set[str] = set()
        self.defines: dict[str, Node] = {}
        """Those of `written` that are resolved."""
        self._open: list[str] = []

    def __contains__(self, full: str) -> bool:
        return full in self.variables or full in self.written or full in self.instances or full in self.arrays

    def resolve(self, node: Node, instance: str = "") -> Node:
        """The expression with every name in full."""
        op, args, value, line = node
        if op in _REFERENCES:
            return self._valued(self.reference(node, instance))
        if op == "call":
            advice = advise(spell(node), ()) or " It has abs, min, max, count, toint and bool."
            raise MbtError(f"SMV has no function `{value}`.{advice}", line)
        if op == "..":
            return Node(op, tuple(constant(self.number(end, instance), line) for end in args), None, line)
        return Node(op, tuple([self.resolve(arg, instance) for arg in args]), value, line) if args else node

    def define(self, full: str) -> Node:
        if full not in self.defines:
            self._enter(full)
            try:
                self.defines[full] = self.resolve(*self.written[full])
            finally:
                self._open.pop()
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
                raise MbtError(f"`{value}` is both a declared name and a value of an enumeration. Rename one.", line)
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
        found = self._fold(self.resolve(node, instance))
        if found is None:
            raise MbtError(f"`{spell(node)}` must be a whole number that never changes.", node.line)
        return found

    def _fold(self, node: Node) -> int | None:
        if node.op == "int":
            return int(node.value)
        if node.op == "name":
            return self._fold(self.defines[node.value]) if node.value in self.defines else None
        if node.op not in ("neg", "abs", "+", "-", "*", "/", "mod", "min", "max"):
            return None
        a, b = self._fold(node.args[0]), self._fold(node.args[1]) if node.args[1:] else 0
        if a is None or b is None or (b == 0 and node.op in ("/", "mod")):
            return None
        quotient = b and abs(a) // abs(b) * (1 if a * b > 0 else -1)
        results = {"neg": -a, "abs": abs(a), "+": a + b, "-": a - b, "*": a * b, "min": min(a, b), "max": max(a, b)}
        return {**results, "/": quotient, "mod": a - b * quotient}[node.op]

    def _enter(self, full: str) -> None:
        if full in self._open:
            circle = " → ".join([*self._open[self._open.index(full) :], full])
            raise MbtError(f"`{full}` is defined in terms of itself: {circle}.", self.written[full][0].line)
        self._open.append(full)

    def _follow(self, full: str, line: int | None) -> Node:
        """What a parameter or define that merely names something else stands for."""
        self._enter(full)
        try:
            return self.reference(*self.written[full])._replace(line=line)
        finally:
            self._open.pop()

    def _member(self, owner: Node, full: str, local: str) -> Node:
        if full in self.parameters and self.written[full][0].op in _REFERENCES:
            return self._follow(full, owner.line)
        if full not in self:
            prefix = join(owner.value, "")
            near = [n.removeprefix(prefix) for n in (*self.variables, *self.written) if n.startswith(prefix)]
            advice = advise(local, [*near, *sorted(self.symbols)])
            where = f" in `{owner.value}`" if owner.value else ""
            raise MbtError(f"`{local}` is not declared{where}.{advice}", owner.line)
        return name(full, owner.line)

    def _whole(self, node: Node) -> Node:
        while node.op == "name" and node.value in self.written and self.written[node.value][0].op in _REFERENCES:
            self.define_or_alias(node.value)
            node = self._follow(node.value, node.line)
        return node

    def define_or_alias(self, full: str) -> None:
        """Check a define, which may be another name for an array or instance."""
        target = self._follow(full, None) if self.written[full][0].op in _REFERENCES else None
        if target is None or target.op != "name" or not (target.value in self.arrays or target.value in self.instances):
            self.define(full)

    def _field(self, owner: Node, local: str) -> Node:
        owner = self._whole(owner)
        if owner.op == "select":
            return owner._replace(args=(owner.args[0], *(self._field(part, local) for part in owner.args[1:])))
        if owner.op != "name":
            raise MbtError(f"`{spell(owner)}` is no module instance, so it has no `.{local}`.", owner.line)
        return self._member(owner, join(owner.value, local), local)

    def _element(self, array: Node, index: Node) -> Node:
        array = self._whole(array)
        if array.op == "select":
            return array._replace(args=(array.args[0], *(self._element(part, index) for part in array.args[1:])))
        fixed = self._fold(index)
        if array.op == "name" and f"{array.value}[{fixed}]" in self:
            return name(f"{array.value}[{fixed}]", array.line)
        if array.op != "name" or array.value not in self.arrays:
            raise MbtError(f"`{spell(array)}` is not an array.", array.line)
        bounds = self.arrays[array.value]
        if fixed is not None:
            raise MbtError(f"`{array.value}` has the indexes {bounds[0]}..{bounds[-1]}, and no {fixed}.", array.line)
        elements = (name(f"{array.value}[{n}]", array.line) for n in bounds)
        return Node("select", (index, *elements), bounds[0], array.line)

    def _valued(self, node: Node) -> Node:
        if node.op == "select":
            return node._replace(args=(node.args[0], *map(self._valued, node.args[1:])))
        if node.op == "name" and node.value in self.written:
            self.define(node.value)
        elif node.op == "name" and node.value not in self.variables:
            if (local := node.value.rpartition(".")[2]) in self.symbols:  # an instance may share a value's name
                return Node("symbol", (), local, node.line)
            what, part = ("an array", "[0]") if node.value in self.arrays else ("a module instance", ".name")
            whole = node.value or "self"
            raise MbtError(f"`{whole}` is {what}, not a value. Name a part, as in `{whole}{part}`.", node.line)
        return node
