"""Editing any model as text, with live lint, undo and saving. A notation's own editor adds forms to this."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mbtlab.core import loading as formats
from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.findings import Finding, Remedy, Report
from mbtlab.core.lint import lint
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.pictures.picture import Mark
from mbtlab.core.trace import spell_steps
from mbtlab.machines.formats.fsm.edit import has_code
from mbtlab.showing import draw
from mbtlab.widgets.workspace import Workspace

LIVE = Budget(states=3000, rlimit=300_000)
"""A smaller search than `lint` makes, since it runs at every keystroke."""


def _held(path: Path) -> str:
    source = Source.open(path)
    return repr(source.content) if path.suffix.lower() == ".xlsx" else source.text


class Editor(Workspace[str]):
    template = "editor.html"
    typing = ("type", "write")
    suffix = ".fsm"
    """Of a file whose name is given without one."""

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
        self.report: Report | None = None
        """Of the last text that could be read."""
        self.opened: tuple[str, tuple[str, ...]] | None = None
        self.tab = "text"
        self.file = file or ""
        self.taken = ""
        """The name of a file that holds something else, while the user is asked whether to replace it."""
        self._replaceable = {Path(file).resolve(): text} if file else {}
        self._show(text)
        super().__init__()

    @property
    def model(self) -> Model:
        """The current model. While the text has an error, this raises it."""
        return self._read(self.text)

    @property
    def work(self) -> str:
        return self.text

    def restore(self, work: str) -> None:
        self._show(work)

    def as_text(self) -> str:
        return self.text

    def from_text(self, text: str) -> str:
        return text

    def store(self) -> None:
        self._changed(self.text)
        super().store()

    def apply(self, remedy: Remedy) -> None:
        """A notation's editor carries out its own fixes."""
        raise MbtError("Make this change in the text.")

    def context(self) -> dict[str, Any]:
        finding = self.finding
        path = {name: Mark("passed") for step in (finding.path if finding else ()) for name in step.via or ()}
        return {
            "report": self.report,
            "picture": self.report and draw(self.report, {k: v for k, v in path.items() if k not in self.chosen}),
            "spell_steps": spell_steps,
        }

    @property
    def text_problem(self) -> str:
        return str(self.text_error or "")

    @property
    def finding(self) -> Finding | None:
        """The finding that is open."""
        findings = self.report.findings if self.report else ()
        return next((f for f in findings if (f.rule, f.elements) == self.opened), None)

    @property
    def chosen(self) -> tuple[str, ...]:
        """The elements to stress in the picture."""
        return self.finding.elements if self.finding else ()

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        self.taken = ""
        super().handle(action, arguments)

    def on_type(self, value: str) -> None:
        self.restore(value)

    def on_tab(self, name: str) -> None:
        self.tab = name

    def on_open(self, index: int) -> None:
        finding = self.report.findings[index] if self.report else None
        self.opened = None if not finding or finding is self.finding else (finding.rule, finding.elements)

    def on_fix(self, index: int) -> None:
        if self.finding:
            self.apply(self.finding.remedies[index])

    def on_save(self, file: str) -> None:
        """Asks before it replaces a file that holds something else."""
        self.file = file.strip()
        if not Path(self.file).name:
            raise MbtError(gettext("Give the file a name."))
        # What follows the dot in `door v1.2` is no suffix.
        if not Path(self.file).suffix[1:].isalpha():
            self.file = self.file.rstrip(".") + self.suffix
        path = Path(self.file).resolve()
        if path.exists() and _held(path).strip() != self._replaceable.get(path, "").strip():
            self.taken = self.file
        else:
            self.on_replace(self.file)

    def on_replace(self, file: str) -> None:
        path = Path(file).resolve()
        formats.save(self.model, path)
        self._replaceable[path] = _held(path)
        self.notice = gettext("Saved to {file}.", file=file)

    def _show(self, text: str) -> None:
        self.text = text
        self.text_error: MbtError | None = None
        try:
            self.report = lint(self._read(text), budget=LIVE) if has_code(text) else None
        except MbtError as error:
            self.text_error = error
