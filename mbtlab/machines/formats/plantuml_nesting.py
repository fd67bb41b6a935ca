"""Where PlantUML puts a state: in the block that first declares it, or else in the block that first mentions it.

A name with dots is a path, so `Wash.Fill` lies in `Wash`. Both rules are spelt out here as plain declarations.
"""

import re
from collections.abc import Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.sketch_statements import Statement
from mbtlab.machines.model.tree import MAX_NESTING

# `Wash.Fill`, or a longer path.
_PATH = re.compile(r"\w+(\.\w+)+")


def declared_in_place(statements: list[Statement]) -> list[Statement]:
    """With a declaration before the first mention of each state that has none."""
    declared: set[str] = {statement.subject for statement in statements if statement.declares}
    found = []
    for statement in statements:
        for id in _mentions(statement):
            if id not in declared and not id.endswith("]"):  # `[*]` and `[H]` belong to their block
                declared.add(id)
                found.append(Statement("state", like(statement.subject, id)))
        found.append(statement)
    return found


def with_paths(statements: list[Statement]) -> list[Statement]:
    """With one id for each state, however its path is written, and a block around each that a path declares."""
    if _blocks_belie_paths(statements):
        return statements
    paths = _Paths(statements)
    found: list[Statement] = []
    for statement in statements:
        for id in _mentions(statement):
            found += paths.declarations(like(statement.subject, id))
        if _mentions(statement):
            statement = statement._replace(subject=like(statement.subject, paths.id_of(statement.subject)))
        if statement.sort == "arrow":
            statement = statement._replace(other=paths.id_of(statement.other))
        found.append(statement)
    return found


def _blocks_belie_paths(statements: list[Statement]) -> bool:
    """Whether `step.Fill` opens inside `group.Wash`, and there is no `step`. Then dots are just parts of names."""
    ids = {id for statement in statements for id in _mentions(statement)}
    for statement, block in _with_blocks(statements):
        head = statement.subject.partition(".")[0]
        if statement.sort == "open" and _PATH.fullmatch(block) and head not in (*ids, block.partition(".")[0]):
            return True
    return False


class _Paths:
    """Resolves the dotted names of one diagram."""

    def __init__(self, statements: list[Statement]) -> None:
        self._parents: dict[str, str] = {}
        """The block in which each plain id is declared, or else first mentioned."""
        declarations_first = sorted(_with_blocks(statements), key=lambda pair: not pair[0].declares)
        for statement, block in declarations_first:
            for id in _mentions(statement):
                if not _PATH.fullmatch(id):
                    self._parents.setdefault(id, block)
        self._declared = {statement.subject for statement in statements if statement.declares}
        paths = {id for id in self._declared if _PATH.fullmatch(id)}
        self._heads = {*self._parents, *(path.partition(".")[0] for path in paths)}
        """PlantUML refuses an arrow whose path starts at no state. Here such a path is just a name."""
        self._by_last_name: dict[str, list[str]] = {}
        for path in paths:
            self._by_last_name.setdefault(path.rpartition(".")[2], []).append(path)
        self._placed: set[str] = set()

    def id_of(self, written: str) -> str:
        """`Wash.Fill` is `Fill` if the block of `Wash` holds that, and `Fill` is the one `Wash.Fill` if not."""
        if not _PATH.fullmatch(written):
            paths = self._by_last_name.get(written, [])
            return paths[0] if len(paths) == 1 and written not in self._declared else written
        id, *steps = written.split(".")
        for step in steps:
            is_inside = self._parents.get(step) == id and self.id_of(step) == step
            id = step if is_inside else f"{id}.{step}"
        return id

    def declarations(self, written: Span) -> Iterator[Statement]:
        """The blocks that put a path's state in its place, the first time that it is written."""
        id = self.id_of(written)
        head, *steps = id.split(".")
        if not _PATH.fullmatch(id) or head not in self._heads or id in self._placed:
            return
        if len(steps) > MAX_NESTING:
            raise MbtError(gettext("States nest more than {most} deep here.", most=MAX_NESTING), written)
        self._placed.add(id)
        for depth in range(len(steps)):
            yield Statement("open", like(written, ".".join([head, *steps[:depth]])))
        yield Statement("state", like(written, id))
        for _ in steps:
            yield Statement("close", written)


def _with_blocks(statements: list[Statement]) -> Iterator[tuple[Statement, str]]:
    """Each statement, with the state whose block it stands in."""
    blocks = [""]
    for statement in statements:
        yield statement, blocks[-1]
        if statement.sort == "open":
            blocks.append(statement.subject)
        elif statement.sort == "close" and len(blocks) > 1:
            blocks.pop()


def _mentions(statement: Statement) -> list[str]:
    """The ids of the states that a statement names."""
    if statement.sort == "arrow":
        return [statement.subject, statement.other]
    return [statement.subject] if statement.sort in ("state", "open", "text") else []
