"""The control-flow graph of a function, and its syntax tree rewritten to report each node that it comes to.

The graph is built statement by statement. Each takes the *ends* that lead to it, which are edges with no target yet,
and gives back its own. At the same time a *probe*, a call that records the node's number, is put before it.
"""

import ast
from collections.abc import Iterator
from copy import copy
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from mbtlab.core.messages import N_, gettext

PROBE, EACH = "_mbtlab_at_", "_mbtlab_each_"
"""The names by which the rewritten function records a node, and each turn of a `for`."""
ENTRY, EXIT = 0, 1
Path = tuple[int, ...]


class Node(NamedTuple):
    text: str
    line: int
    sort: str = "statement"
    """Or `end`, `decision`, `loop`, `try`."""


class Edge(NamedTuple):
    source: int
    target: int
    label: str = ""
    """The outcome of a decision. An edge that has one is a branch."""
    back: bool = False
    """It returns to the head of a loop."""


class _End(NamedTuple):
    """An edge that has no target yet."""

    source: int
    label: str = ""
    jump: str = ""
    """`return`, `break` or `continue`, if it does not lead to the next statement."""


class Flow:
    """A path takes each loop either no time or some times, and of those it records the last."""

    def __init__(self, function: ast.FunctionDef) -> None:
        """This rewrites the function's body."""
        arguments = (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)
        title = f"{function.name}({', '.join(argument.arg for argument in arguments)})"
        self.nodes = [Node(title, function.lineno, "end"), Node(gettext("end"), function.end_lineno or 0, "end")]
        self.edges: list[Edge] = []
        self.handlers: dict[int, int] = {}
        """The `try` of each `except`."""
        body = function.body[:] if ast.get_docstring(function) is None else function.body[1:]
        ends = self._block(body, [_End(ENTRY)])
        function.body = body or [ast.Pass()]
        self.edges += [Edge(end.source, EXIT, end.label) for end in ends]

    def _add(
        self, text: str, at: ast.stmt | ast.pattern | ast.excepthandler, ends: list[_End], sort: str = "statement"
    ) -> int:
        """Add a node, lead the ends to it, and return its number."""
        self.nodes.append(Node(text, at.lineno, sort))
        self.edges += [Edge(end.source, len(self.nodes) - 1, end.label) for end in ends]
        return len(self.nodes) - 1

    def _block(self, body: list[ast.stmt], ends: list[_End]) -> list[_End]:
        """Add a list of statements, put probes among them in place, and return the ends that leave it."""
        jumps: list[_End] = []
        probed: list[ast.stmt] = []
        for statement in map(_unfolded, body):
            if ends:  # or else nothing reaches it
                leaving = self._statement(statement, ends, probed)
                ends = [end for end in leaving if not end.jump]
                jumps += [end for end in leaving if end.jump]
            probed.append(statement)
        body[:] = probed
        return ends + jumps

    def _statement(self, statement: ast.stmt, ends: list[_End], before: list[ast.stmt]) -> list[_End]:
        """Add one statement, append its probe to the statements `before` it, and return its ends."""
        if isinstance(statement, ast.While | ast.For):
            return self._loop(statement, ends)
        if isinstance(statement, ast.Match):
            return self._match(statement, ends)
        before.append(ast.Expr(_probe(len(self.nodes))))
        if isinstance(statement, ast.If):
            node = self._add(ast.unparse(statement.test), statement, ends, "decision")
            return self._block(statement.body, [_End(node, N_("yes"))]) + self._block(
                statement.orelse, [_End(node, N_("no"))]
            )
        if isinstance(statement, ast.Try | ast.TryStar):
            return self._try(statement, ends)
        node = self._add(ast.unparse(statement).split("\n")[0], statement, ends)
        if isinstance(statement, ast.With):
            return self._block(statement.body, [_End(node)])
        jumps = {ast.Return: "return", ast.Raise: "raise", ast.Break: "break", ast.Continue: "continue"}
        return [_End(node, jump=jumps.get(type(statement), ""))]

    def _loop(self, loop: ast.While | ast.For, ends: list[_End]) -> list[_End]:
        """Add a loop. Its probe goes inside its test or its iterable, so that it fires on every turn."""
        if isinstance(loop, ast.While):
            is_endless = isinstance(loop.test, ast.Constant) and bool(loop.test.value)
            head = self._add(f"while {ast.unparse(loop.test)}", loop, ends, "loop")
            loop.test = ast.BoolOp(ast.Or(), [_probe(head), loop.test])  # a probe gives None
        else:
            is_endless = False
            head = self._add(f"for {ast.unparse(loop.target)} in {ast.unparse(loop.iter)}", loop, ends, "loop")
            loop.iter = ast.Call(ast.Name(EACH, ast.Load()), [ast.Constant(head), loop.iter], [])
        leaving = []
        for end in self._block(loop.body, [_End(head, "" if is_endless else N_("enter"))]):
            if end.jump in ("", "continue"):
                self.edges.append(Edge(end.source, head, end.label, back=True))
            elif end.jump == "break":
                leaving.append(end._replace(jump=""))
            else:
                leaving.append(end)
        if not is_endless:
            leaving += self._block(loop.orelse, [_End(head, N_("done"))])
        return leaving

    def _match(self, match: ast.Match, ends: list[_End]) -> list[_End]:
        """Add a `match`, as a chain of decisions. Each case's probe is the guard of an extra case, which never fits."""
        subject = ast.unparse(match.subject)
        probed_cases = []
        leaving = []
        for case in match.cases:
            always_fits = case.guard is None and isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None
            if always_fits:
                leaving += self._block(case.body, ends)
                ends = []
            else:
                guard = f" if {ast.unparse(case.guard)}" if case.guard else ""
                text = f"{subject} matches {ast.unparse(case.pattern)}{guard}"
                node = self._add(text, case.pattern, ends, "decision")
                probed_cases.append(ast.match_case(ast.MatchAs(), _probe(node), [ast.Pass()]))
                leaving += self._block(case.body, [_End(node, N_("yes"))])
                ends = [_End(node, N_("no"))]
            probed_cases.append(case)
        match.cases = probed_cases
        return leaving + ends

    def _try(self, block: ast.Try | ast.TryStar, ends: list[_End]) -> list[_End]:
        """An exception can come from anywhere in the body, so its edge leaves from the `try` itself."""
        node = self._add("try", block, ends, "try")
        inner = self._block(block.body, [_End(node, N_("body") if block.handlers else "")])
        out = [end for end in inner if end.jump] + self._block(block.orelse, [end for end in inner if not end.jump])
        for handler in block.handlers:
            caught = f"except {ast.unparse(handler.type) if handler.type else ''}".strip()
            own = self._add(caught, handler, [_End(node, N_("raises"))])
            self.handlers[own] = node
            out += self._block(handler.body, [_End(own)])
            handler.body.insert(0, ast.Expr(_probe(own)))
        if not block.finalbody:
            return out
        # Every way out passes the `finally`, and then goes on with its own jump unless the `finally` makes another.
        final = self._block(block.finalbody, [end._replace(jump="") for end in out])
        jumps = dict.fromkeys(end.jump for end in out)
        return list(dict.fromkeys(end._replace(jump=end.jump or jump) for end in final for jump in jumps))

    @cached_property
    def leaving(self) -> list[dict[int, Edge]]:
        """For each node, its edges by target."""
        found: list[dict[int, Edge]] = [{} for _ in self.nodes]
        for edge in self.edges:
            found[edge.source][edge.target] = edge
        return found

    @property
    def branches(self) -> list[Edge]:
        return [edge for edges in self.leaving for edge in edges.values() if edge.label]

    def _onward(self, node: int, came_back: bool) -> list[Edge]:
        """The edges by which a path may leave a node. One that came back to the head of a loop must leave the loop."""
        return [edge for edge in self.leaving[node].values() if not came_back or edge.label == "done"]

    @cached_property
    def path_count(self) -> int:
        """How many paths lead from the entry to the exit, counted without listing them."""

        @cache
        def count(node: int, came_back: bool) -> int:
            return int(node == EXIT) + sum(count(edge.target, edge.back) for edge in self._onward(node, came_back))

        for node in reversed(range(len(self.nodes))):  # from the end, so that the recursion stays shallow
            count(node, False)
        return count(ENTRY, False)

    def paths(self) -> Iterator[Path]:
        """Every path from the entry to the exit, depth first."""
        stack: list[tuple[Path, bool]] = [((ENTRY,), False)]
        while stack:
            path, came_back = stack.pop()
            if path[-1] == EXIT:
                yield path
            stack += [((*path, edge.target), edge.back) for edge in reversed(self._onward(path[-1], came_back))]

    def follow(self, visits: list[int], raised: bool) -> tuple[Path | None, set[Edge]]:
        """The path and the edges of a run. One that raised has a path only if it had no decision left to take."""
        path = [ENTRY]
        edges: set[Edge] = set()
        came_back = False
        for node in visits if raised else [*visits, EXIT]:
            try_node = self.handlers.get(node)
            if try_node is not None and try_node in path:  # the way to an `except` leaves from its `try`
                del path[path.index(try_node) + 1 :]
                came_back = False
            edge = self.leaving[path[-1]].get(node)
            if edge is None:  # an exception passes a `finally` or a `with`, which the graph does not show
                return None, edges | self._edges_along(visits)
            if came_back and edge.label != "done":  # a further turn of a loop replaces the one before
                del path[path.index(path[-1]) + 1 :]
            path.append(node)
            edges.add(edge)
            came_back = edge.back
        # After an exception, go on for as long as there is only one way.
        while len(self.leaving[path[-1]]) == 1 and self.nodes[path[-1]].sort != "loop":
            path += self.leaving[path[-1]]
        if path[-1] != EXIT:
            return None, edges
        return tuple(path), edges

    def _edges_along(self, visits: list[int]) -> set[Edge]:
        """The edges between one visited node and the next, where the graph has one."""
        return {self.leaving[source][target] for source, target in pairwise(visits) if target in self.leaving[source]}

    def spell(self, path: Path) -> str:
        """A path by the outcome of each decision on it."""
        edges = (self.leaving[source][target] for source, target in pairwise(path))
        outcomes = [f"`{self.nodes[edge.source].text}` {gettext(edge.label)}" for edge in edges if edge.label]
        return "; ".join(outcomes) or gettext("straight")


def _probe(node: int) -> ast.expr:
    """The call that records a node."""
    return ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(node)], [])


def _unfolded(statement: ast.stmt) -> ast.stmt:
    """`x = a if c else b` and its like, as the `if` statement that it stands for."""
    simple = ast.Return | ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr
    if not isinstance(statement, simple) or not isinstance(choice := statement.value, ast.IfExp):
        return statement
    first, second = copy(statement), copy(statement)
    first.value, second.value = choice.body, choice.orelse
    return ast.copy_location(ast.If(choice.test, [first], [second]), choice)
