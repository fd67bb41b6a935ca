"""What the cells of an action mean: marks, numbers, text or formulas."""

import re
from collections.abc import Callable, Collection

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.domain import Real, Value
from mbtlab.core.logic.expr import Expr, Op, variables
from mbtlab.core.logic.scan import masked, split, unescaped, unquote, without_comments
from mbtlab.tables.formats.draft import Column, Draft, typed_name
from mbtlab.tables.formats.feel import DASHES, GROUPED, NUMBER
from mbtlab.tables.model import Action
from mbtlab.tables.model.parts import TRUTHS, UNDECIDED

RINGS, CROSSES = ("O", "o", "○", "◯", "〇", "●", "✓", "✔", "√"), ("X", "x", "×", "✕", "✗", "✘")
"""A ring or a tick is a yes. A cross is a no where something else says yes, and otherwise a yes."""


class Actions:
    def __init__(self, draft: Draft, names: Collection[str], parse: Callable[[str], Expr]) -> None:
        """`names` are the table's inputs, and `parse` reads a formula."""
        self._draft, self._names, self._parse = draft, names, parse
        self._rings = any(cell in RINGS for action in draft.actions for cell in (*action.cells, action.default))

    def read(self, column: Column) -> tuple[Action, dict[str, Expr | None]]:
        """The action without its default, and what each text in it means. Among marks, a blank is a no."""
        name, stated = (column.heading, column.allowed) if self._draft.feel else typed_name(column.heading)
        listed = split(stated.strip("{}"), ",") if self._draft.feel or stated.startswith("{") else []
        listed = [text for text in listed if text and (not self._draft.feel or re.fullmatch(r'".*"|[-\w.]+', text))]
        texts = dict.fromkeys([*column.cells, column.default, *listed])
        has_yes = self._rings or any(TRUTHS.get(text.lower()) for text in texts)
        meant = {text: self._output(text, has_yes) for text in texts}
        decided = [output for output in meant.values() if output != UNDECIDED]
        if not self._draft.feel and any(isinstance(output, str) for output in decided):
            meant = {text: str(text) if isinstance(output, bool) else output for text, output in meant.items()}
        elif not self._draft.feel and all(isinstance(output, bool | None) for output in decided):
            meant = {text: output or False for text, output in meant.items()}
        ranking = tuple(value for text in listed if isinstance(value := meant[text], Value))
        for text in column.cells if ranking and not self._draft.feel else ():
            if text and isinstance(meant[text], Value) and meant[text] not in (*ranking, UNDECIDED):
                raise MbtError(f"`{text}` is not a value of `{name}`.{did_you_mean(text, listed)}", text)
        no, yes = (next((str(t) for t in column.cells if meant[t] is value), None) for value in (False, True))
        marks = "false" if no is None else no, yes or ("O" if self._rings else "true")
        return Action(unquote(name), ranking, marks=marks), meant

    def _output(self, text: str, has_yes: bool) -> Expr | None:
        if self._draft.feel:
            text = Span.at(without_comments(text).strip(), Span.of(text).line)
        if text in ("", *DASHES) or (self._draft.feel and text == "null"):
            return None
        if NUMBER.fullmatch(text) and (self._draft.feel or not re.fullmatch(r"0\d+", text)):
            return Real(text) if "." in text else int(text)
        if GROUPED.fullmatch(text) and not self._draft.feel:
            return int(text.replace(",", ""))
        if re.fullmatch(r'"_*"', masked(text)):
            return unescaped(text) if self._draft.feel else unquote(text)
        if self._draft.feel:
            date = re.fullmatch(r'(?:date|time|date and time|duration)\s*\("([^"]*)"\)', text)
            return date[1] if date else self._parse(text)
        if text in (*RINGS, *CROSSES) or text.lower() in TRUTHS:
            return TRUTHS.get(text.lower(), text not in CROSSES or not has_yes)
        return self._parse(text[1:]) if text.startswith("=") else self._formula(text) or str(text)

    def _formula(self, text: str) -> Op | None:
        """Arithmetic on the table's own inputs needs no `=` in front."""
        try:
            expr = self._parse(text) if re.search(r"[*+(]| [-/] ", text) else None
        except MbtError:
            return None
        names = {var.name for var in variables(expr or 0)}
        return expr if isinstance(expr, Op) and names and names.issubset(self._names) else None
