"""Editing any model as text, with live lint, undo and saving. A notation's own editor adds forms to this."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mbtlab import formats
from mbtlab.budget import Budget
from mbtlab.errors import MbtError
from mbtlab.formats.fsm.edit import has_code
from mbtlab.formats.source import Source
from mbtlab.linter import Finding, Remedy, Report, lint
from mbtlab.models.base import Model
from mbtlab.models.trace import spell_steps
from mbtlab.views import Mark, draw
from mbtlab.widgets.panel import Panel

LIVE = Budget(states=3000, rlimit=300_000)
"""A smaller search than `lint` makes, since it runs at every keystroke."""
PAUSE_SECONDS = 1.5
"""Typing without such a pause is undone as one change."""


def _held(path: Path) -> str:
    source = Source.open(path)
    return repr(source.content) if path.suffix.lower() == ".xlsx" else source.text


class Editor(Panel):
    template = "editor.html"

    def __init__(
        self,
        text: str,
        *,
        file: str | None = None,
        read: Callable[[str], Model] = formats.read,
        changed: Callable[[str], None] = lambda text: None,
    ) -> None:
        """`read` makes the model of the text, and `changed` is told of every new text, valid or not."""
        self._read, self._changed = read, changed
        self._past: list[str] = []
        self._future: list[str] = []
        self._typed_at = 0.0
        self.report: Report | None = None
        """Of the last text that could be read."""
        self.opened: tuple[str, tuple[str, ...]] | None = None
        self.tab, self.notice = "text", ""
        self.file = file or ""
        self._replaceable = {Path(file).resolve(): text} if file else {}
        self._show(text)
        super().__init__()

    @property
    def model(self) -> Model:
        """The current model. While the text has an error, this raises it."""
        return self._read(self.text)

    def replace(self, text: str) -> None:
        """Change the text, as one step that can be undone."""
        if text != self.text:
            self._past.append(self.text)
            self._future, self._typed_at = [], 0.0
            self._take(text)

    def apply(self, remedy: Remedy) -> None:
        """A notation's editor carries out its own fixes."""
        raise MbtError("Make this change in the text.")

    def context(self) -> dict[str, Any]:
        finding = self.finding
        path = {name: Mark("passed") for step in (finding.path if finding else ()) for name in step.via or ()}
        return {
            "report": self.report,
            "picture": self.report and draw(self.report, {k: v for k, v in path.items() if k not in self.chosen}),
            "can_undo": bool(self._past),
            "can_redo": bool(self._future),
            "spell_steps": spell_steps,
        }

    @property
    def finding(self) -> Finding | None:
        """The finding that is open."""
        findings = self.report.findings if self.report else ()
        return next((f for f in findings if (f.rule, f.elements) == self.opened), None)

    @property
    def chosen(self) -> tuple[str, ...]:
        """The elements to stress in the picture."""
        return self.finding.elements if self.finding else ()

    def act(self, action: str, /, **arguments: Any) -> None:
        self.notice = ""
        super().act(action, **arguments)

    def on_type(self, value: str) -> None:
        if time.monotonic() - self._typed_at < PAUSE_SECONDS:
            self._take(value)
        else:
            self.replace(value)
        self._typed_at = time.monotonic()

    def on_undo(self) -> None:
        self._travel(self._past, self._future)

    def on_redo(self) -> None:
        self._travel(self._future, self._past)

    def on_tab(self, name: str) -> None:
        self.tab = name

    def on_open(self, index: int) -> None:
        finding = self.report.findings[index] if self.report else None
        self.opened = None if not finding or finding is self.finding else (finding.rule, finding.elements)

    def on_fix(self, index: int) -> None:
        if self.finding:
            self.apply(self.finding.remedies[index])

    def on_save(self, file: str) -> None:
        """A file that holds something else is replaced only when Save is pressed a second time."""
        self.file = file.strip()
        if not self.file:
            raise MbtError("Give the file a name.")
        path, model = Path(self.file).resolve(), self.model
        there = _held(path) if path.exists() else None
        if there is not None and there.strip() != self._replaceable.get(path, "").strip():
            self._replaceable[path] = there
            raise MbtError(f"{self.file} holds something else. Press Save again to replace it, or give another name.")
        formats.save(model, path)
        self._replaceable[path] = _held(path)
        self.notice = f"Saved to {self.file}."

    def _travel(self, source: list[str], sink: list[str]) -> None:
        if source:
            sink.append(self.text)
            self._typed_at = 0.0
            self._take(source.pop())

    def _take(self, text: str) -> None:
        self._show(text)
        self._changed(text)

    def _show(self, text: str) -> None:
        self.text, self.text_problem = text, ""
        try:
            self.report = lint(self._read(text), budget=LIVE) if has_code(text) else None
        except MbtError as error:
            self.text_problem = str(error)
