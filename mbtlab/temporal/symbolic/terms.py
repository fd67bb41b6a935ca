"""SMV expressions as BDDs. What can go wrong in one is gathered, with the values for which it does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from mbtlab.core.errors import MbtError
from mbtlab.temporal.symbolic import numbers
from mbtlab.temporal.symbolic.numbers import Number
from mbtlab.temporal.symbolic.space import BDD, Space
from mbtlab.temporal.syntax.tree import Constant, Node, branches, constant, make, spell


class Scalar(NamedTuple):
    """Where it is each symbol, where it is a number, and which number."""

    symbols: Mapping[str, BDD]
    numeric: BDD
    number: Number


Term: TypeAlias = BDD | Scalar


class Hazard(NamedTuple):
    where: BDD
    problem: str
    """With `{when}` where the values go."""
    line: int | None

    def error(self, when: str = "") -> MbtError:
        return MbtError(self.problem.replace("{when}", when), self.line)


class Choice(NamedTuple):
    """Part of a set: a value, or the numbers from it up to `last`."""

    where: BDD
    first: Term
    last: Number | None
    line: int | None


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "<->": BDD.equiv,
    "xnor": BDD.equiv,
    "xor": BDD.__xor__,
    "<": numbers.less,
    ">": lambda a, b: numbers.less(b, a),
    "<=": lambda a, b: ~numbers.less(b, a),
    ">=": lambda a, b: ~numbers.less(a, b),
    "+": numbers.add,
    "-": numbers.subtract,
    "*": numbers.multiply,
    "/": lambda a, b: numbers.divide(a, b)[0],
    "mod": lambda a, b: numbers.divide(a, b)[1],
    "min": lambda a, b: numbers.choose(numbers.less(a, b), a, b),
    "max": lambda a, b: numbers.choose(numbers.less(a, b), b, a),
}


class Terms:
    def __init__(self, space: Space, defines: Mapping[str, Node], variable: Callable[[str, bool], Term]) -> None:
        """`variable` gives a variable's value, now or in the next state."""
        self.hazards: list[Hazard] = []
        self._space, self._defines, self._variable = space, defines, variable
        self._zero, self._one = numbers.fixed(0, space.true), numbers.fixed(1, space.true)
        self._named: dict[tuple[str, bool], tuple[Term, list[Hazard]]] = {}
        self._constants: dict[int | str, Scalar] = {}
        self._tests: dict[tuple[str, bool, Constant], BDD] = {}

    def truth(self, node: Node, ahead: bool = False) -> BDD:
        return self.value(node, ahead)  # type: ignore[return-value]

    def value(self, node: Node, ahead: bool = False) -> Term:
        """Of an expression that is not a set."""
        op, args, name, line = node
        if op == "name":
            return self._lookup(name, ahead)
        if not args:
            return self.constant(name)
        if op == "=" or op == "!=":
            same = self._equal(args[0], args[1], ahead)
            return same if op == "=" else ~same
        if op in ("&", "|", "->"):
            return self._connect(node, ahead)
        if op == "!":
            return ~self.truth(args[0], ahead)
        if op == "next":
            return self.value(args[0], True)
        if op in ("case", "select"):
            return self.select([(choice.where, choice.first) for choice in self.choices(node, ahead)])
        if op == "in":
            wanted, offered = (self.choices(arg, ahead) for arg in args)
            return self._space.all(c.where.imp(self.among(v, offered)) for c in wanted for v in self._each(c))
        terms = [self.value(arg, ahead) for arg in args]
        plain: list[Any] = [term.number if isinstance(term, Scalar) else term for term in terms]
        if op in ("/", "mod"):
            self._fail(numbers.equal(plain[1], self._zero), f"`{spell(node)}` divides by zero{{when}}.", line)
        if op == "tobool":
            return ~numbers.equal(plain[0], self._zero) if isinstance(terms[0], Scalar) else terms[0]
        if op in ("toint", "count"):
            counted = (numbers.choose(p, self._one, self._zero) if isinstance(p, BDD) else p for p in plain)
            result = reduce(numbers.add, counted)
        else:
            result = {"neg": numbers.negate, "abs": numbers.absolute, **_BINARY}[op](*plain)  # type: ignore[operator]
        return result if isinstance(result, BDD) else Scalar({}, self._space.true, result)

    def choices(self, node: Node, ahead: bool = False) -> list[Choice]:
        """The values that an expression, set or not, can take."""
        op, args, name, line = node
        if op in ("set", "union"):
            return [choice for arg in args for choice in self.choices(arg, ahead)]
        if op == "..":
            first, last = (self.constant(end.value) for end in args)
            return [Choice(self._space.true, first, last.number, line)]  # type: ignore[union-attr]
        if op == "next":
            return self.choices(args[0], True)
        if op == "name" and name in self._defines and self._is_set(node):
            return self.choices(self._defines[name], ahead)
        if op == "case":
            problem = "No branch of this `case` applies{when}. Add a last one, `TRUE : …;`."
            return self._branches(list(branches(node)), ahead, problem, line)
        if op == "select":
            cases = [(make("=", args[0], constant(n)), element) for n, element in enumerate(args[1:], name)]
            problem = f"The index of `{spell(node)}` leaves {name}..{name + len(cases) - 1}{{when}}."
            return self._branches(cases, ahead, problem, line)
        return [Choice(self._space.true, self.value(node, ahead), None, line)]

    def among(self, term: Term, choices: Sequence[Choice]) -> BDD:
        result = self._space.false
        for where, first, last, _ in choices:
            if last is None:
                result |= where & self.same(term, first)
            else:
                assert isinstance(term, Scalar) and isinstance(first, Scalar)
                outside = numbers.less(term.number, first.number) | numbers.less(last, term.number)
                result |= where & term.numeric & ~outside
        return result

    def same(self, a: Term, b: Term) -> BDD:
        if isinstance(a, BDD) or isinstance(b, BDD):
            return a.equiv(b)  # type: ignore[union-attr, arg-type]
        result = a.numeric & b.numeric
        if result.satisfiable():
            result &= numbers.equal(a.number, b.number)
        for symbol, where in b.symbols.items():
            if symbol in a.symbols:
                result |= where & a.symbols[symbol]
        return result

    def constant(self, value: Constant) -> Term:
        true, false = self._space.true, self._space.false
        if isinstance(value, bool):
            return true if value else false
        if value not in self._constants:
            self._constants[value] = (
                Scalar({value: true}, false, self._zero)
                if isinstance(value, str)
                else Scalar({}, true, numbers.fixed(value, true))
            )
        return self._constants[value]

    def select(self, cases: Sequence[tuple[BDD, Term]]) -> Term:
        """The term that is each of these where its condition holds. No two conditions overlap."""
        false = self._space.false
        if isinstance(cases[0][1], BDD):
            return self._space.any(where & term for where, term in cases)  # type: ignore[operator]
        symbols: dict[str, BDD] = {}
        numeric, number = false, None
        for where, term in reversed(cases):
            assert isinstance(term, Scalar)
            for symbol, there in term.symbols.items():
                symbols[symbol] = symbols.get(symbol, false) | where & there
            if term.numeric != false:
                numeric |= where & term.numeric
                number = numbers.choose(where, term.number, number) if number else term.number
        return Scalar(symbols, numeric if symbols else self._space.true, number or self._zero)

    def _lookup(self, name: str, ahead: bool) -> Term:
        if (name, ahead) not in self._named:
            start = len(self.hazards)
            term = self.value(self._defines[name], ahead) if name in self._defines else self._variable(name, ahead)
            self._named[name, ahead] = term, self._take(start)
        term, hazards = self._named[name, ahead]
        self.hazards += hazards
        return term

    def _equal(self, a: Node, b: Node, ahead: bool) -> BDD:
        if a.op == "next":
            return self._equal(a.args[0], b, True) if not b.args and b.op != "name" else self._compare(a, b, ahead)
        if a.op != "name" or b.args or b.op == "name" or a.value in self._defines:
            return self._compare(a, b, ahead)
        if (key := (a.value, ahead, b.value)) not in self._tests:
            self._tests[key] = self._compare(a, b, ahead)
        return self._tests[key]

    def _compare(self, a: Node, b: Node, ahead: bool) -> BDD:
        return self.same(self.value(a, ahead), self.value(b, ahead))

    def _connect(self, node: Node, ahead: bool) -> BDD:
        """One operand that settles the result hides what goes wrong in the others."""
        space, settling, hazards = self._space, [], list[Hazard]()
        start, safely = len(self.hazards), []
        for n, arg in enumerate(node.args):
            value = self.truth(arg, ahead)
            settling.append(value := ~value if node.op == "&" or (node.op == "->" and n == 0) else value)
            if len(self.hazards) > start:
                hazards += (own := self._take(start))
                value &= ~space.any(hazard.where for hazard in own)
            safely.append(value)
        if hazards:
            self._keep(hazards, ~space.any(safely))
        while len(settling) > 8:  # neighbours first, which keeps the diagrams small
            settling = [space.any(settling[n : n + 2]) for n in range(0, len(settling), 2)]
        return ~space.any(settling) if node.op == "&" else space.any(settling)

    def _branches(self, cases: list[tuple[Node, Node]], ahead: bool, problem: str, line: int | None) -> list[Choice]:
        rest, found, start = self._space.true, list[Choice](), len(self.hazards)
        for condition, result in cases:
            here = rest & self.truth(condition, ahead)
            self._keep(self._take(start), rest)
            if here.satisfiable() or not found:
                start = len(self.hazards)
                found += [choice._replace(where=here & choice.where) for choice in self.choices(result, ahead)]
                self._keep(self._take(start), here)
            start, rest = len(self.hazards), rest & ~here
        self._fail(rest, problem, line)
        return found

    def _is_set(self, node: Node) -> bool:
        if node.op == "name":
            known = (node.value, False) in self._named or (node.value, True) in self._named
            return not known and node.value in self._defines and self._is_set(self._defines[node.value])
        inner = {"case": node.args[1::2], "select": node.args[1:], "next": node.args}.get(node.op, ())
        return node.op in ("set", "union", "..") or any(map(self._is_set, inner))

    def _each(self, choice: Choice) -> Iterator[Term]:
        if choice.last is None:
            yield choice.first
        else:
            yield from map(self.constant, range(choice.first.number.low, choice.last.low + 1))  # type: ignore[union-attr]

    def _take(self, start: int) -> list[Hazard]:
        taken = self.hazards[start:]
        del self.hazards[start:]
        return taken

    def _keep(self, hazards: list[Hazard], where: BDD) -> None:
        merged: dict[tuple[str, int | None], BDD] = {}
        for hazard in hazards:
            key = hazard.problem, hazard.line
            merged[key] = merged.get(key, self._space.false) | hazard.where & where
        for (problem, line), there in merged.items():
            self._fail(there, problem, line)

    def _fail(self, where: BDD, problem: str, line: int | None) -> None:
        if where.satisfiable():
            self.hazards.append(Hazard(where, problem, line))
