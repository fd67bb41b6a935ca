"""Editing any model as text, with live lint, undo and saving. A notation's own editor adds forms to this."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from mbtlab.core import loading
from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.files.comments import has_code
from mbtlab.core.files.source import Source
from mbtlab.core.findings import Finding, Remedy, Report
from mbtlab.core.lint import lint
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.pictures.picture import Mark, Picture
from mbtlab.core.trace import spell_steps
from mbtlab.showing import draw
from mbtlab.widgets.workspace import Workspace

LIVE = Budget(states=3000, rlimit=300_000)
"""A smaller search than `lint` makes, since it runs at every keystroke."""


class _FindingKey(NamedTuple):
    """What tells a finding again in the next report, where its number may be another."""

    rule: str
    elements: tuple[str, ...]


class Editor(Workspace[str]):
    """The work is the model's text. A form or a fix changes that text, and all that is shown follows from it."""

    template = "editor.html"
    typing_actions = ("type", "write")
    suffix = ".fsm"
    """Of a file whose name is given without one."""

    def __init__(
        self,
        text: str,
        *,
        file: str | None = None,
        read: Callable[[str], Model] | None = None,
        changed: Callable[[str], None] = lambda text: None,
    ) -> None:
        """An exercise gives its own `read` in place of `read_text`. `changed` is told of each text, valid or not."""
        self._read = read or self.read_text
        self._changed = changed
        self.report: Report | None = None
        """Of the last text that could be read."""
        self._open_key: _FindingKey | None = None
        self.tab = "text"
        self.file = file or ""
        self.file_to_replace = ""
        """The name of a file that holds something else, while the user is asked whether to replace it."""
        self._own_files = {Path(file).resolve(): text} if file else {}
        """What each file held when this editor opened or last saved it. While it still does, saving does not ask."""
        self.restore(text)
        super().__init__()

    def read_text(self, text: str) -> Model:
        return loading.read(text)

    def is_begun(self, text: str) -> bool:
        """Whether there is anything to read yet. Until then, the editor shows no error."""
        return has_code(text)

    @property
    def model(self) -> Model:
        """The current model. While the text has an error, this raises it."""
        return self._read(self.text)

    # As a workspace

    @property
    def work(self) -> str:
        return self.text

    def restore(self, work: str) -> None:
        """Take this text and lint it. If it cannot be read, the last report stays in sight beside the error."""
        self.text = work
        self.text_error: MbtError | None = None
        try:
            self.report = lint(self._read(work), budget=LIVE) if self.is_begun(work) else None
        except MbtError as error:
            self.text_error = error

    def as_text(self) -> str:
        return self.text

    def from_text(self, text: str) -> str:
        return text

    def store(self) -> None:
        self._changed(self.text)
        super().store()

    # What is shown

    def context(self) -> dict[str, Any]:
        return {
            "report": self.report,
            "picture": self._picture(self.report) if self.report else None,
            "picture_is_stale": self.text_error is not None,
            "text_problem": self.text_problem,
            "spell_steps": spell_steps,
        }

    def _picture(self, report: Report) -> Picture:
        """The model with its findings, and with the path that leads to the open one."""
        finding, stressed = self.open_finding, self.stressed
        path = finding.path if finding else ()
        on_path = [transition for step in path for transition in step.via or ()]
        return draw(report, {name: Mark("passed") for name in on_path if name not in stressed})

    @property
    def text_problem(self) -> str:
        """Why the text cannot be read, or nothing if it can."""
        return str(self.text_error or "")

    @property
    def open_finding(self) -> Finding | None:
        """The finding that the user has unfolded, for as long as the lint still reports it."""
        if self.report and self._open_key:
            for finding in self.report.findings:
                if _FindingKey(finding.rule, finding.elements) == self._open_key:
                    return finding
        return None

    @property
    def stressed(self) -> tuple[str, ...]:
        """The elements to stress in the picture."""
        finding = self.open_finding
        return finding.elements if finding else ()

    # What the user does

    def handle(self, action: str, arguments: dict[str, Any]) -> None:
        self.file_to_replace = ""  # any action ends that question
        super().handle(action, arguments)

    def on_type(self, value: str) -> None:
        self.restore(value)

    def on_tab(self, name: str) -> None:
        self.tab = name

    def on_open(self, index: int) -> None:
        """Unfold a finding, or fold it if it is the open one."""
        finding = self.report.findings[index] if self.report else None
        if finding is None or finding is self.open_finding:
            self._open_key = None
        else:
            self._open_key = _FindingKey(finding.rule, finding.elements)

    def on_fix(self, index: int) -> None:
        """Apply one of the open finding's remedies."""
        if finding := self.open_finding:
            self.apply(finding.remedies[index])

    def apply(self, remedy: Remedy) -> None:
        """A notation's editor carries out its own fixes."""
        raise MbtError(gettext("Make this change in the text."))

    def on_save(self, file: str) -> None:
        """Asks before it replaces a file that holds something else."""
        self.file = file.strip()
        if not Path(self.file).name:
            raise MbtError(gettext("Give the file a name."))
        # What follows the dot in `door v1.2` is no suffix.
        if not Path(self.file).suffix[1:].isalpha():
            self.file = self.file.rstrip(".") + self.suffix
        path = Path(self.file).resolve()
        if path.exists() and _content(path).strip() != self._own_files.get(path, "").strip():
            self.file_to_replace = self.file
        else:
            self.on_replace(self.file)

    def on_replace(self, file: str) -> None:
        """Save without asking."""
        path = Path(file).resolve()
        loading.save(self.model, path)
        self._own_files[path] = _content(path)
        self.notice = gettext("Saved to {file}.", file=file)


def _content(path: Path) -> str:
    """What a file holds, as a text to compare. A workbook has no text, so its bytes stand in."""
    source = Source.open(path)
    return repr(source.content) if path.suffix.lower() == ".xlsx" else source.text
