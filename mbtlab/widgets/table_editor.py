"""Editing a decision table cell by cell, and trying inputs on it.

The grid shows a `Draft`: the cells as they are written, which need not make sense yet. Each change to a draft is
written out as the editor's text, which the lint and the trial read. A file with several decisions has a draft for each.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mbtlab.core import loading
from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.findings import Remedy, Report
from mbtlab.core.logic.domain import spell
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.core.pictures.picture import Picture
from mbtlab.showing import draw
from mbtlab.tables import formats
from mbtlab.tables.formats.draft import Draft
from mbtlab.tables.formats.edit import EDITS
from mbtlab.tables.lint import missing_rules
from mbtlab.tables.model import Table
from mbtlab.tables.model.feeds import outer_inputs
from mbtlab.tables.model.parts import POLICIES
from mbtlab.widgets.editor import LIVE, Editor

MAX_RULES = 150
"""A larger table is edited as text."""
_WIDEST_CELL = 40
"""In characters."""


class Cell(NamedTuple):
    """A place in the grid, where the conditions and actions are rows, and the rules are columns."""

    row: int
    rule: str | None = None
    """None for the row's heading, and `else` for its default."""


class Trial(NamedTuple):
    """What the table decides for the inputs that are being tried."""

    text: str
    """The decision, or why the inputs cannot be tried."""
    rules_hit: Collection[str] = ()
    """Those that decide soundly are tinted. `else` stands for the defaults."""
    is_sound: bool = False


class TableEditor(Editor):
    template = "table_editor.html"
    suffix = ".csv"
    can_minimise = True

    def __init__(
        self,
        text: str,
        *,
        file: str | None = None,
        read: Callable[[str], Model] | None = None,
        changed: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._drafts: list[Draft] = []
        self._text_of_drafts: str | None = None
        """They are read again only once the text differs, since they keep the blanks of a half-typed table."""
        self._last_typed: Cell | None = None
        self._selected = 0
        """The position of the decision that the user has chosen to see."""
        self.typed: dict[str, str] = {}
        """The values to try, by input."""
        super().__init__(text, file=file, read=read, changed=changed)
        # Where there is a grid, the text starts folded away.
        self.act("tab", name="none" if self.draft else "text")

    def read_text(self, text: str) -> Model:
        return loading.read(text, ".csv")

    @property
    def drafts(self) -> list[Draft]:
        """One for each decision, or none if the text is not even a grid."""
        if self._text_of_drafts != self.text:
            try:
                self._drafts = formats.read_drafts(Source(self.text))
            except MbtError:
                self._drafts = []
            self._text_of_drafts = self.text
        return self._drafts

    @property
    def draft(self) -> Draft | None:
        """The one in the grid: the selected decision or, if that is too large for a grid, the first that is not."""
        drafts = self.drafts
        if not drafts:
            return None
        selected = drafts[min(self._selected, len(drafts) - 1)]
        return next((draft for draft in (selected, *drafts) if len(draft.rules) <= MAX_RULES), None)

    @property
    def table(self) -> Table | None:
        """The decision that is shown, while the text can be read."""
        if self.text_problem or not self.report:
            return None
        model, draft = self.report.model, self.draft
        if not isinstance(model, Table):
            return None
        if model.others and draft and draft.name:
            return model.decision(draft.name)
        return model

    # What is shown

    def context(self) -> dict[str, Any]:
        table, report, draft = self.table, self.report, self.draft
        inputs = outer_inputs(table) if table else {}
        defaults = {name: spell(one.show(one.domain.default)) for name, one in inputs.items()}
        values = {name: self.typed.get(name, default) for name, default in defaults.items()}

        # Where the grid marks the cell with the error, the error's line in the folded text would only distract.
        faulty_cell = self._faulty_cell()
        text_problem = self.text_problem
        if self.text_error and faulty_cell and self.tab != "text":
            text_problem = self.text_error.message

        return {
            "report": report,
            "draft": draft,
            "picture_is_stale": self.text_error is not None and draft is None,
            "text_problem": text_problem,
            "faulty_cell": faulty_cell,
            "policies": POLICIES.values(),
            "policy": table.hit_policy if table else None,
            "inputs": inputs,
            "values": values,
            "trial": _try(table, values) if table else Trial(""),
            "severities": _severities(report, table) if report and table else {},
            "missing_rules": missing_rules(report, table.name) if report and table else [],
            "tree": _tree(table) if self.tab == "tree" else None,
            "cell_label": _cell_label,
            "cell_width": _cell_width,
        }

    def _faulty_cell(self) -> Cell | None:
        """The cell of the grid that the text's error lies in. If the error names none, the one last typed in."""
        error, shown = self.text_error, self.draft
        if not error or not shown:
            return None
        try:
            # The grid's own drafts hold what was typed. Only those read from the text know their places in it.
            drafts = formats.read_drafts(Source(self.text))
        except MbtError:
            return self._last_typed
        for draft in drafts:
            for cell, text in _cells_of(draft):
                if isinstance(text, Span) and (text.line, text.column) == (error.line, error.column):
                    return cell if draft.name == shown.name else None
        return self._last_typed

    # What the user does

    def apply(self, remedy: Remedy) -> None:
        """A remedy names the decision that it is for, where there are several."""
        arguments = dict(remedy.arguments)
        position = self._position_of(arguments.pop("decision", None), default=0)
        self._edit(self.drafts[position], remedy.edit, arguments)

    def on_edit(self, edit: str, **arguments: Any) -> None:
        """Make one of the `EDITS` in the decision that is shown."""
        if self.draft:
            self._edit(self.draft, edit, arguments)

    def on_write(self, edit: str, value: str, **place: Any) -> None:
        """Typing in a cell or heading, which is undone as typing is."""
        if self.draft:
            self._last_typed = Cell(**place)
            self._edit(self.draft, edit, {"text": value, **place})

    def on_policy(self, value: str) -> None:
        self.on_edit("set_policy", policy=value)

    def on_decision(self, value: str) -> None:
        self._selected = int(value)

    def on_input(self, name: str, value: str) -> None:
        self.typed[name] = value

    def on_open(self, index: int) -> None:
        """Opening a finding shows its decision, which it names as its `state`, and tries its witness."""
        super().on_open(index)
        if finding := self.open_finding:
            self.typed |= {name: spell(value) for name, value in finding.witness.items() if value is not None}
            self._selected = self._position_of(finding.state, default=self._selected)

    def on_minimise(self) -> None:
        if self.table:
            result = self.table.minimise(budget=LIVE)
            self._replace_shown(result.table)
            self.notice = repr(result)

    def on_expand(self) -> None:
        if self.table:
            self._replace_shown(self.table.expand())

    def _replace_shown(self, table: Table) -> None:
        """Put another table in place of the one that is shown. The file's first decision stays the first."""
        first = self.drafts[0].name if table.others else table.name
        self.restore(formats.write(replace(table).decision(first)))
        self._selected = self._position_of(table.name, default=0)

    def _edit(self, draft: Draft, edit: str, arguments: Mapping[str, Any]) -> None:
        """Change one of the drafts in place, and make the text say the same."""
        EDITS[edit](draft, **arguments)
        self._text_of_drafts = formats.draft_text(self._drafts)
        self.restore(self._text_of_drafts)

    def _position_of(self, decision: str | None, default: int) -> int:
        names = [draft.name for draft in self.drafts]
        return names.index(decision) if decision in names else default


def _try(table: Table, values: Mapping[str, str]) -> Trial:
    try:
        decision = table.decide(values)
    except MbtError as error:
        return Trial(error.message)
    rules_hit: Collection[str] = decision.rules
    if decision.outputs and not decision.rules:
        rules_hit = ["else"]
    return Trial(str(decision), rules_hit, is_sound=bool(rules_hit) and not decision.problem)


def _severities(report: Report, table: Table) -> dict[str, str]:
    """For each rule of this decision that the lint names, the severity of the first finding that does."""
    severities: dict[str, str] = {}
    for finding in report.findings:
        if finding.state in (None, table.name) and not finding.waived:
            for rule in finding.elements:
                severities.setdefault(rule, finding.severity)
    return severities


def _tree(table: Table | None) -> Picture | str:
    """The decision tree, or why there is none."""
    if not table:
        return gettext("The tree is drawn once the table can be read.")
    try:
        return draw(table.tree())
    except MbtError as error:
        return error.message


def _cells_of(draft: Draft) -> Iterator[tuple[Cell, str]]:
    """Each place in the grid, with what is written there."""
    for row, column in enumerate(draft.conditions + draft.actions):
        yield Cell(row), column.heading
        for rule, text in zip(draft.rules, column.cells, strict=True):
            yield Cell(row, rule), text
        yield Cell(row, "else"), column.default


def _cell_label(rule: str, row: int) -> str:
    """For screen readers. There can be thousands, and translating in the template takes several times as long."""
    return gettext("{rule} row {number}", rule=rule, number=row + 1)


def _cell_width(text: str, least: int) -> int:
    """In Latin letters. GB 18030 takes more bytes for East Asian letters, which are wider, so its length is enough."""
    width = len(text.encode("gb18030")) + 1
    return min(max(width, least), _WIDEST_CELL)
