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

    typing_actions: ClassVar[tuple[str, ...]] = ()
    """The actions that come with each keystroke."""

    def __init__(self) -> None:
        self.past: list[Work] = []
        """What Undo returns to, the latest last."""
        self.future: list[Work] = []
        """The same for Redo."""
        self._typed_at: float | None = None
        """When the last change was made, if it was typed."""
        self._shelf: Shelf | None = None
        self.related: str | None = None
        """Earlier work that may belong here, and is offered."""
        self.notice = ""
        """What the last action achieved, where that is not plain to see."""
        super().__init__()

    @property
    def work(self) -> Work:
        """What has been made so far, as a value that later actions do not alter."""
        raise NotImplementedError

    def restore(self, work: Work) -> None:
        """Put this work in place of the current one."""
        raise NotImplementedError

    def as_text(self) -> str:
        """The work as a shelf holds it."""
        raise NotImplementedError

    def from_text(self, text: str) -> Work:
        """The reverse of `as_text`."""
        raise NotImplementedError

    def store(self) -> None:
        """Called after each change."""
        if self._shelf:
            self._shelf.put(self.as_text())

    def keep_with_cell(self, start: str) -> None:
        """Keep the work on the running cell's shelf from now on. `start` stands for what the cell gave the widget.

        Work that this cell kept from the same start is brought back. Other related work is only offered.
        """
        self._shelf = shelf_of_running_cell(start)
        if not self._shelf:
            return
        kept = self._shelf.kept()
        earlier = self._shelf.related() if kept is None else kept
        if earlier is None or earlier == self.as_text():
            return
        self.related = earlier
        if kept is None:
            self.redraw()
        else:
            self.act("bring_back")

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        """If the action changes the work, that is recorded and stored, even when it fails halfway."""
        before = self.work
        self.notice = ""
        try:
            super().handle(action, arguments)
        finally:
            if self.work != before:
                self._record_for_undo(before, action)
                self.store()

    def on_undo(self) -> None:
        self._step_through_history(take_from=self.past, leave_on=self.future)

    def on_redo(self) -> None:
        self._step_through_history(take_from=self.future, leave_on=self.past)

    def on_bring_back(self) -> None:
        if self.related is not None:
            self.restore(self.from_text(self.related))
            self.related = None
            self.notice = gettext("Your earlier work is back. Undo returns to what the cell gives.")

    def _step_through_history(self, take_from: list[Work], leave_on: list[Work]) -> None:
        if take_from:
            leave_on.append(self.work)
            self.restore(take_from.pop())

    def _record_for_undo(self, before: Work, action: str) -> None:
        """A keystroke soon after another joins its change. Undo and Redo keep the history themselves."""
        now = time.monotonic()
        is_typed = action in self.typing_actions
        continues_typing = is_typed and self._typed_at is not None and now - self._typed_at < PAUSE_SECONDS
        self._typed_at = now if is_typed else None
        if action not in ("undo", "redo") and not continues_typing:
            self.past.append(before)
            self.future.clear()
