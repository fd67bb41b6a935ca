"""A panel in which a person makes something. Any action that changes the work is stored, and can be undone."""

import time
from typing import Any, ClassVar, Generic, TypeVar

from mbtlab.core.messages import gettext
from mbtlab.widgets.panel import Panel
from mbtlab.widgets.shelf import Shelf, shelf_of_running_cell

Work = TypeVar("Work")
PAUSE_SECONDS = 1.5
"""Typing without such a pause is undone as one change."""


class Workspace(Panel, Generic[Work]):
    """A subclass gives `work` and `restore`. Its template takes the buttons from `controls.html`."""

    typing: ClassVar[tuple[str, ...]] = ()
    """The actions that come with each keystroke."""

    def __init__(self) -> None:
        self.past: list[Work] = []
        self.future: list[Work] = []
        self._typed_at: float | None = None
        """When the last change was made, if it was typed."""
        self._shelf: Shelf | None = None
        self.related: str | None = None
        """Earlier work that may belong here, and is offered."""
        self.notice = ""
        super().__init__()

    @property
    def work(self) -> Work:
        """What has been made so far, as a value that later actions do not alter."""
        raise NotImplementedError

    def restore(self, work: Work) -> None:
        raise NotImplementedError

    def as_text(self) -> str:
        """The work as a shelf holds it."""
        raise NotImplementedError

    def from_text(self, text: str) -> Work:
        raise NotImplementedError

    def store(self) -> None:
        """Called after each change."""
        if self._shelf:
            self._shelf.put(self.as_text())

    def keep_with_cell(self, start: str) -> None:
        """Keep the work on the running cell's shelf from now on, and bring back what is there already."""
        self._shelf = shelf_of_running_cell(start)
        if not self._shelf:
            return
        kept = self._shelf.kept()
        self.related = self._shelf.related() if kept is None else kept
        if self.related == self.as_text():
            self.related = None
        elif kept is not None:
            self.act("bring_back")
        elif self.related:
            self.redraw()

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        before, self.notice = self.work, ""
        try:
            super().handle(action, arguments)
        finally:
            if self.work != before:
                self._remember(before, action)
                self.store()

    def on_undo(self) -> None:
        self._travel(self.past, self.future)

    def on_redo(self) -> None:
        self._travel(self.future, self.past)

    def on_bring_back(self) -> None:
        if self.related is not None:
            self.restore(self.from_text(self.related))
            self.related = None
            self.notice = gettext("Your earlier work is back. Undo returns to what the cell gives.")

    def _travel(self, source: list[Work], sink: list[Work]) -> None:
        if source:
            sink.append(self.work)
            self.restore(source.pop())

    def _remember(self, before: Work, action: str) -> None:
        now, is_typed = time.monotonic(), action in self.typing
        goes_on = is_typed and self._typed_at is not None and now - self._typed_at < PAUSE_SECONDS
        self._typed_at = now if is_typed else None
        if action not in ("undo", "redo") and not goes_on:
            self.past.append(before)
            self.future.clear()
