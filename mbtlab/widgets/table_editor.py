"""Editing a decision table cell by cell, and trying inputs on it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from mbtlab.core import loading as formats
from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.findings import Remedy
from mbtlab.core.logic.domain import spell
from mbtlab.core.model import Model
from mbtlab.core.pictures.picture import Picture
from mbtlab.showing import draw
from mbtlab.tables import formats as tables
from mbtlab.tables.formats.draft import Draft
from mbtlab.tables.formats.edit import EDITS
from mbtlab.tables.lint import missing_rules
from mbtlab.tables.model import Decision, Table
from mbtlab.tables.model.feeds import outer_inputs
from mbtlab.tables.model.parts import POLICIES
from mbtlab.widgets import editor

MAX_RULES = 150
"""A larger table is edited as text."""


class Cell(NamedTuple):
    row: int
    rule: str | None = None
    """None for the row's heading."""


class Editor(editor.Editor):
    template = "table_editor.html"
    suffix = ".csv"
    can_minimise = True

    def __init__(
        self,
        text: str,
        *,
        file: str | None = None,
        read: Callable[[str], Model] = lambda text: formats.read(text, ".csv"),
        changed: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._drafts: list[Draft] = []
        self._drafted: str | None = None
        """The text that the drafts stand for. They keep the blanks of a half-typed table, which it cannot."""
        self._written: Cell | None = None
        """The cell that was last typed in."""
        self.shown = 0
        self.typed: dict[str, str] = {}
        super().__init__(text, file=file, read=read, changed=changed)
        self.act("tab", name="none" if self.draft else "text")

    @property
    def drafts(self) -> list[Draft]:
        if self._drafted != self.text:
            try:
                self._drafts = tables.read_drafts(Source(self.text))
            except MbtError:
                self._drafts = []
            self._drafted = self.text
        return self._drafts

    @property
    def draft(self) -> Draft | None:
        drafts = [draft for draft in self.drafts if len(draft.rules) <= MAX_RULES]
        return drafts[min(self.shown, len(drafts) - 1)] if drafts else None

    @property
    def table(self) -> Table | None:
        """The decision that is shown, while the text can be read."""
        if self.text_problem or not self.report or not isinstance(whole := self.report.model, Table):
            return None
        return whole.decision(self.draft.name) if whole.others and self.draft and self.draft.name else whole

    def apply(self, remedy: Remedy) -> None:
        arguments = dict(remedy.arguments)
        name = arguments.pop("decision", None)
        self._edit(next((d for d in self.drafts if d.name == name), self.drafts[0]), remedy.edit, arguments)

    def context(self) -> dict[str, Any]:
        table, report = self.table, self.report
        inputs = outer_inputs(table) if table else {}
        values = {name: self.typed.get(name, spell(one.show(one.domain.default))) for name, one in inputs.items()}
        decision: Decision | str = ""
        tree: Picture | str = "The tree is drawn once the table can be read."
        try:
            decision = table.decide(values) if table else ""
        except MbtError as error:
            decision = error.message
        try:
            tree = draw(table.tree()) if table and self.tab == "tree" else tree
        except MbtError as error:
            tree = error.message
        findings = [f for f in report.findings if f.state in (None, table.name)] if report and table else []
        return {
            "report": report,
            "faulty": self._faulty_cell(),
            "draft": self.draft,
            "policies": POLICIES.values(),
            "policy": table and table.hit_policy,
            "inputs": inputs,
            "values": values,
            "decision": decision,
            "hit": (decision.rules or ["else"] * bool(decision.outputs)) if isinstance(decision, Decision) else (),
            "faults": {name: f.severity for f in reversed(findings) if not f.waived for name in f.elements},
            "missing": missing_rules(report, table.name) if report and table else [],
            "tree": tree,
        }

    def on_edit(self, edit: str, **arguments: Any) -> None:
        if self.draft:
            self._edit(self.draft, edit, arguments)

    def on_write(self, edit: str, value: str, **place: Any) -> None:
        """Typing in a cell or heading, which is undone as typing is."""
        if draft := self.draft:
            EDITS[edit](draft, text=value, **place)
            self._drafted = tables.draft_text(self._drafts)
            self._written = Cell(**place)
            self.restore(self._drafted)

    def on_policy(self, value: str) -> None:
        self.on_edit("set_policy", policy=value)

    def on_decision(self, value: str) -> None:
        self.shown = int(value)

    def on_input(self, name: str, value: str) -> None:
        self.typed[name] = value

    def on_open(self, index: int) -> None:
        """Opening a finding tries its witness."""
        super().on_open(index)
        if finding := self.finding:
            self.typed |= {name: spell(value) for name, value in finding.witness.items() if value is not None}
            self.shown = next((n for n, draft in enumerate(self.drafts) if draft.name == finding.state), self.shown)

    def on_minimise(self) -> None:
        if self.table:
            result = self.table.minimise(budget=editor.LIVE)
            self._put(result.table)
            self.notice = repr(result)

    def on_expand(self) -> None:
        if self.table:
            self._put(self.table.expand())

    def _faulty_cell(self) -> Cell | None:
        """The cell of the grid that the text's error lies in."""
        error, shown = self.text_error, self.draft
        if not error or not shown:
            return None
        try:
            # The grid's own drafts hold what was typed. Only those read from the text know their places in it.
            drafts = tables.read_drafts(Source(self.text))
        except MbtError:
            return self._written
        for draft in drafts:
            for row, column in enumerate(draft.conditions + draft.actions):
                texts = [(None, column.heading), *zip(draft.rules, column.cells, strict=True), ("else", column.default)]
                for rule, text in texts:
                    if isinstance(text, Span) and (text.line, text.column) == (error.line, error.column):
                        return Cell(row, rule) if draft.name == shown.name else None
        return self._written

    def _put(self, table: Table) -> None:
        """Put another table in place of the one that is shown."""
        first = self.drafts[0].name if table.others else table.name
        self.restore(tables.write(replace(table).decision(first)))
        self.shown = next((n for n, draft in enumerate(self.drafts) if draft.name == table.name), 0)

    def _edit(self, draft: Draft, edit: str, arguments: dict[str, Any]) -> None:
        EDITS[edit](draft, **arguments)
        self._drafted = tables.draft_text(self._drafts)
        self.restore(self._drafted)
