"""What the cells of an action mean: marks, numbers, text or formulas."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Op, variables
from mbtlab.core.logic.scan import split, unescaped, unquote, without_comments
from mbtlab.core.messages import gettext
from mbtlab.tables.formats.draft import Column, Draft, typed_name
from mbtlab.tables.formats.feel import DASHES, GROUPED, NUMBER, is_quoted, number_in
from mbtlab.tables.model import Action
from mbtlab.tables.model.parts import TRUTHS, UNDECIDED

RINGS = ("O", "o", "○", "◯", "〇", "●", "✓", "✔", "√")
CROSSES = ("X", "x", "×", "✕", "✗", "✘")
"""A ring or a tick is a yes. A cross is a no where something else says yes, and otherwise a yes."""


class ParsedAction(NamedTuple):
    action: Action
    """Without its default."""
    outputs: dict[str, Expr | None]
    """What each text in its cells means. Its names have no types yet."""


class ActionReader:
    def __init__(self, draft: Draft, names: Collection[str], parse: Callable[[str], Expr]) -> None:
        """`names` are the table's inputs, and `parse` reads a formula."""
        self._is_dmn = draft.feel
        self._names = names
        self._parse = parse
        self._has_rings = any(cell in RINGS for action in draft.actions for cell in (*action.cells, action.default))

    def read(self, column: Column) -> ParsedAction:
        name, listed = self._name_and_values(column)
        texts = dict.fromkeys([*column.cells, column.default, *listed])
        if self._is_dmn:
            outputs = {text: self._dmn_output(text) for text in texts}
        else:
            outputs = self._sheet_outputs(texts)
        ranking = tuple(value for value in map(outputs.get, listed) if isinstance(value, Value))
        if ranking and not self._is_dmn:
            for text in filter(None, column.cells):
                if isinstance(outputs[text], Value) and outputs[text] not in (*ranking, UNDECIDED):
                    message = gettext("`{text}` is not a value of `{name}`.", text=text, name=name)
                    raise MbtError(message + did_you_mean(text, listed), text)

        # It goes on writing no and yes as its cells first do.
        no = next((str(text) for text in column.cells if outputs[text] is False), "false")
        yes = next((str(text) for text in column.cells if outputs[text] is True), "O" if self._has_rings else "true")
        return ParsedAction(Action(unquote(name), ranking, marks=(no, yes)), outputs)

    def _name_and_values(self, column: Column) -> tuple[str, list[Span]]:
        """The action's name, and the values that it lists, highest priority first."""
        if self._is_dmn:
            listed = split(column.allowed.strip("{}"), ",")
            return column.heading, [text for text in listed if re.fullmatch(r'".*"|[-\w.]+', text)]  # not ranges
        name, stated = typed_name(column.heading)
        listed = split(stated.strip("{}"), ",") if stated.startswith("{") else []
        return name, [text for text in listed if text]

    def _dmn_output(self, text: str) -> Expr | None:
        text = Span.at(without_comments(text).strip(), Span.of(text).line)
        if text in ("", "null", *DASHES):
            return None
        if NUMBER.fullmatch(text):
            return number_in(text)
        if is_quoted(text):
            return unescaped(text)
        date = re.fullmatch(r'(?:date|time|date and time|duration)\s*\("([^"]*)"\)', text)  # kept as its text
        return date[1] if date else self._parse(text)

    def _sheet_outputs(self, texts: Collection[str]) -> dict[str, Expr | None]:
        """Among other text, `Y` is text too. Among marks, a blank is a no."""
        has_yes = self._has_rings or any(TRUTHS.get(text.lower()) for text in texts)
        outputs = {text: self._sheet_output(text, has_yes) for text in texts}
        decided = [output for output in outputs.values() if output != UNDECIDED]
        if any(isinstance(output, str) for output in decided):
            return {text: str(text) if isinstance(output, bool) else output for text, output in outputs.items()}
        if all(isinstance(output, bool | None) for output in decided):
            return {text: output or False for text, output in outputs.items()}
        return outputs

    def _sheet_output(self, text: str, has_yes: bool) -> Expr | None:
        if text in ("", *DASHES):
            return None
        if NUMBER.fullmatch(text) and not re.fullmatch(r"0\d+", text):  # `007` is a code
            return number_in(text)
        if GROUPED.fullmatch(text):
            return int(text.replace(",", ""))
        if is_quoted(text):
            return unquote(text)
        if text.lower() in TRUTHS:
            return TRUTHS[text.lower()]
        if text in RINGS:
            return True
        if text in CROSSES:
            return not has_yes
        if re.match(r"=(?![=>])", text):  # `==done==` is highlighted, and `=> done` has an arrow
            return self._parse(text[1:])
        return self._unmarked_formula(text) or str(text)

    def _unmarked_formula(self, text: str) -> Op | None:
        """Arithmetic on the table's own inputs needs no `=` in front. None for any other text."""
        if not re.search(r"[*+(]| [-/] ", text):
            return None
        try:
            expr = self._parse(text)
        except MbtError:
            return None
        names = {var.name for var in variables(expr)}
        return expr if isinstance(expr, Op) and names and names.issubset(self._names) else None
