"""Formulas that a caller gives as text."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.temporal.syntax.declarations import Property
from mbtlab.temporal.syntax.properties import read_property, shallow
from mbtlab.temporal.syntax.tree import Node, is_temporal
from mbtlab.temporal.syntax.typecheck import Place, Types

Texts: TypeAlias = str | Iterable[str]
_MAX_SHOWN = 100


class Formulas:
    """Reads formulas for one model: it parses them, fills in defined names, binds the rest and checks the types."""

    def __init__(
        self,
        bind: Callable[[Node], Node],
        types: Callable[[], Types],
        define: Mapping[str, str] | None = None,
        known: Collection[str] | None = None,
    ) -> None:
        """`bind` gives names their meaning on the model. `define` adds names for expressions."""
        self._bind = bind
        self._types = types
        self._known = {*known, *(define or ())} if known else None
        self._defines: dict[str, Node] = {}
        if not isinstance(define, Mapping | None):
            raise MbtError(gettext('`define` gives names to expressions, as in `define={"p": "A | B"}`.'))
        for name, text in (define or {}).items():
            with about(text):
                self._defines[name] = self._expanded(self._read(text).formula)

    def property(self, text: str, line: int | None = None) -> Property:
        with about(text, line):
            prop = self._read(text)
            prop = prop._replace(formula=self._bind(self._expanded(prop.formula)), line=line)
            self._types().check_property(prop)
        return prop

    def fairness(self, texts: Texts) -> list[Node]:
        conditions = []
        for text in listed(texts):
            with about(text):
                node = self._bind(self._expanded(self._read(text).formula))
                if is_temporal(node):
                    raise MbtError(
                        gettext("A fairness condition has no temporal operator: it is to hold again and again.")
                    )
                self._types().check_condition(node, Place(gettext("A fairness condition"), allows_inputs=True))
                conditions.append(node)
        return conditions

    def _read(self, text: str) -> Property:
        """Parse a formula. If that fails, a name with spaces and no quotes is the likeliest cause."""
        try:
            return read_property(text, self._known)
        except MbtError as error:
            spaced = [name for name in self._known or () if " " in name]
            unquoted = [name for name in spaced if name in str(text).replace(f'"{name}"', "")]
            if not unquoted:
                raise MbtError(error.message) from None
            message = gettext('A name with spaces goes in double quotes: `"{name}"`.', name=max(unquoted, key=len))
            raise MbtError(message) from None

    def _expanded(self, node: Node) -> Node:
        """With the defined names filled in, and with no line numbers, which would pass for the model's."""
        if node.op == "name" and node.value in self._defines:
            return self._defines[node.value]
        return node._replace(args=tuple(map(self._expanded, node.args)), line=None)


def listed(texts: Texts) -> list[str]:
    """One text or several, as a list."""
    return list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]


@contextmanager
def about(text: object, line: int | None = None) -> Iterator[None]:
    """Say in an error which formula it is about."""
    try:
        with shallow():
            yield
    except MbtError as error:
        shown = " ".join(str(text).split())
        if len(shown) > _MAX_SHOWN:
            shown = shown[:_MAX_SHOWN] + "…"
        message = gettext("In `{formula}`: {message}", formula=shown, message=error.message)
        raise type(error)(message, line) from None
