"""DMN 1.1 to 1.5: decision tables and literal expressions."""

from collections.abc import Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.files.xml import Element, attribute, children, line, parse, tag
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain
from mbtlab.core.model import Unread
from mbtlab.tables.formats.draft import Column, Draft
from mbtlab.tables.formats.network import build_all
from mbtlab.tables.model import Table
from mbtlab.tables.model.parts import TICKS

_TYPES = {
    **dict.fromkeys(("number", "double", "decimal", "float"), REAL),
    **dict.fromkeys(("integer", "long", "int"), INT),
    "boolean": BOOL,
    "string": Domain("enum"),
}
_LOGIC = (
    "context",
    "invocation",
    "relation",
    "list",
    "functionDefinition",
    "conditional",
    "filter",
    "for",
    "every",
    "some",
)


def read(source: Source) -> Table:
    root = parse(source)
    if tag(root) != "definitions" or not any(True for _ in children(root, "decision")):
        raise MbtError("This file holds no DMN decision.", line(root))
    reader = _Reader(root)
    drafts = [reader.draft(decision) for decision in children(root, "decision")]
    names = [draft.name for draft in drafts]
    for draft, decision in zip(drafts, children(root, "decision"), strict=True):
        draft.name = draft.name if names.count(draft.name) == 1 else str(attribute(decision, "id"))
    return build_all(drafts, source.file, reader.unread)


class _Reader:
    def __init__(self, root: Element) -> None:
        self._items = {str(attribute(item, "name")): item for item in children(root, "itemDefinition")}
        self._data = [
            column
            for data in children(root, "inputData")
            for variable in children(data, "variable")
            for column in self._parts(
                attribute(variable, "name") or attribute(data, "name"), attribute(variable, "typeRef")
            )
        ]
        self.unread = [
            Unread(f"the {what} `{attribute(element, 'name')}`", line(element))
            for name, what in (("businessKnowledgeModel", "knowledge model"), ("import", "import"))
            for element in children(root, name)
        ]

    def draft(self, decision: Element) -> Draft:
        draft = Draft(_name(decision), "UNIQUE", line=line(decision), feel=True)
        draft.alias, draft.data = str(attribute(decision, "id")), tuple(column.heading for column in self._data)
        for table in children(decision, "decisionTable"):
            self._table(draft, table)
            break
        else:
            formula = _text(decision, "literalExpression")
            if not formula:
                what = next((tag(child) for child in children(decision, *_LOGIC)), "decision with no logic")
                formula = Span.at(f"<{what}>", line(decision))
            draft.rules, draft.actions = ["R1"], [Column(draft.name or "result", [formula])]
        own = {column.subject for column in draft.conditions}
        draft.inputs = [column for column in self._data if column.heading not in own]
        return draft

    def _table(self, draft: Draft, table: Element) -> None:
        policy = f"{attribute(table, 'hitPolicy') or 'UNIQUE'} {attribute(table, 'aggregation')}"
        draft.policy = Span.at(policy if policy.startswith("COLLECT") else policy.rpartition(" ")[0], line(table))
        data = {column.heading: column for column in self._data}
        for number, element in enumerate(children(table, "input"), 1):
            label = " ".join(attribute(element, "label").split())
            subject = _text(element, "inputExpression") or Span.at(label or f"input {number}", line(element))
            type_name = next((attribute(e, "typeRef") for e in children(element, "inputExpression")), "")
            column, known = self._typed(Column(label or subject, [], subject=subject), type_name), data.get(subject)
            if known and (not column.domain or column.domain == known.domain):
                column.domain, column.calendar = known.domain, column.calendar or known.calendar
                column.allowed = column.allowed or known.allowed
            column.allowed = _text(element, "inputValues") or column.allowed
            draft.conditions.append(column)
        outputs = list(children(table, "output"))
        for number, element in enumerate(outputs, 1):
            fallback = f"output {number}" if outputs[1:] else draft.name or "result"
            name = attribute(element, "name") or (attribute(element, "label") if outputs[1:] else "") or fallback
            column = self._typed(Column(name, [], _text(element, "defaultOutputEntry")), attribute(element, "typeRef"))
            column.allowed = _text(element, "outputValues") or column.allowed
            draft.actions.append(column)
        for number, rule in enumerate(children(table, "rule"), 1):
            draft.rules.append(f"R{number}")
            draft.lines.append(line(rule))
            for columns, name in ((draft.conditions, "inputEntry"), (draft.actions, "outputEntry")):
                if len(entries := list(children(rule, name))) != len(columns):
                    raise MbtError(f"Rule {number} has {len(entries)} `{name}` for {len(columns)} columns.", line(rule))
                for column, entry in zip(columns, entries, strict=True):
                    column.cells.append(_own_text(entry))

    def _parts(self, name: str, type_name: str) -> Iterator[Column]:
        """An input, or each field of one that is a structure."""
        todo = [(name, type_name, self._items.get(type_name.rpartition(":")[2]))]
        for path, named, item in todo:
            fields = list(children(item, "itemComponent")) if item is not None and path.count(".") < 4 else []
            for field in fields:
                inner = _type_of(field)
                todo.append(
                    (f"{path}.{attribute(field, 'name')}", inner, self._items.get(inner.rpartition(":")[2], field))
                )
            if not fields and path:
                column = self._typed(Column(str(path), []), named)
                column.allowed = column.allowed or (_text(item, "allowedValues") if item is not None else "")
                yield column

    def _typed(self, column: Column, type_name: str) -> Column:
        for _ in range(len(self._items) + 1):
            if (item := self._items.get(type_name := type_name.rpartition(":")[2])) is not None:
                column.allowed = column.allowed or _text(item, "allowedValues") or _text(item, "typeConstraint")
                type_name = _type_of(item)
        calendar = "date and time" if type_name == "dateTime" else type_name
        column.domain, column.calendar = _TYPES.get(type_name.lower()), calendar if calendar in TICKS else ""
        return column


def _name(decision: Element) -> str:
    return " ".join(attribute(decision, "name").split())


def _type_of(item: Element) -> str:
    return next((child.text or "" for child in children(item, "typeRef")), attribute(item, "typeRef")).strip()


def _text(element: Element, name: str) -> Span:
    return next(map(_own_text, children(element, name)), Span(""))


def _own_text(element: Element) -> Span:
    text = "".join(child.text or "" for child in children(element, "text"))
    return Span.at(tidy(text).strip(), line(element))
