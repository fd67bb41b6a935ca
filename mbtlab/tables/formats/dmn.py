"""DMN 1.1 to 1.5: decision tables and literal expressions."""

from collections.abc import Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source, tidy
from mbtlab.core.files.xml import Element, attribute, children, line, parse, tag
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain
from mbtlab.core.messages import N_, gettext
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
"""The tags of the kinds of decision logic that are not read."""
_MAX_NESTING = 4
"""How deep the fields of a structure are followed, since it may contain itself."""


def read(source: Source) -> Table:
    root = parse(source)
    decisions = list(children(root, "decision"))
    if tag(root) != "definitions" or not decisions:
        raise MbtError(gettext("This file holds no DMN decision."), line(root))
    reader = _Reader(root)
    drafts = [reader.draft(decision) for decision in decisions]
    names = [draft.name for draft in drafts]
    for draft in drafts:
        if names.count(draft.name) > 1:
            draft.name = draft.alias  # its id, which is unique
    return build_all(drafts, source.file, _unread(root))


def _unread(root: Element) -> list[Unread]:
    labels = {"businessKnowledgeModel": N_("the knowledge model `{name}`"), "import": N_("the import `{name}`")}
    unread = []
    for kind, label in labels.items():
        for element in children(root, kind):
            unread.append(Unread(gettext(label, name=attribute(element, "name")), line(element)))
    return unread


class _Reader:
    def __init__(self, root: Element) -> None:
        self._definitions = {str(attribute(item, "name")): item for item in children(root, "itemDefinition")}
        self._data: list[Column] = []
        """The inputs that the file declares."""
        for data in children(root, "inputData"):
            for variable in children(data, "variable"):
                name = attribute(variable, "name") or attribute(data, "name")
                self._data += self._fields(name, attribute(variable, "typeRef"))

    def draft(self, decision: Element) -> Draft:
        draft = Draft(_name(decision), "UNIQUE", line=line(decision), feel=True)
        draft.alias = str(attribute(decision, "id"))
        draft.data = tuple(column.heading for column in self._data)
        tables = list(children(decision, "decisionTable"))
        if tables:
            self._read_table(draft, tables[0])
        else:
            draft.rules = ["R1"]
            draft.actions = [Column(draft.name or "result", [_formula(decision)])]
        tested = {column.subject for column in draft.conditions}
        draft.inputs = [column for column in self._data if column.heading not in tested]
        return draft

    def _read_table(self, draft: Draft, table: Element) -> None:
        policy: str = attribute(table, "hitPolicy") or "UNIQUE"
        if policy.startswith("COLLECT"):
            policy = f"{policy} {attribute(table, 'aggregation')}"
        draft.policy = Span.at(policy, line(table))
        for number, element in enumerate(children(table, "input"), 1):
            draft.conditions.append(self._condition(element, number))
        outputs = list(children(table, "output"))
        for number, element in enumerate(outputs, 1):
            # A lone output that has no name goes by its decision's.
            if len(outputs) == 1:
                fallback = draft.name or "result"
            else:
                fallback = attribute(element, "label") or f"output {number}"
            draft.actions.append(self._action(element, attribute(element, "name") or fallback))
        for number, rule in enumerate(children(table, "rule"), 1):
            draft.rules.append(f"R{number}")
            draft.lines.append(line(rule))
            _add_cells(draft.conditions, rule, "inputEntry", number)
            _add_cells(draft.actions, rule, "outputEntry", number)

    def _condition(self, element: Element, number: int) -> Column:
        label = " ".join(attribute(element, "label").split())
        subject = _text(element, "inputExpression") or Span.at(label or f"input {number}", line(element))
        type_name = next((attribute(child, "typeRef") for child in children(element, "inputExpression")), "")
        column = self._typed(Column(label or subject, [], subject=subject), type_name)
        # The declaration of the input fills in what the column leaves unsaid.
        declared = next((data for data in reversed(self._data) if data.heading == subject), None)
        if declared and (not column.domain or column.domain == declared.domain):
            column.domain = declared.domain
            column.calendar = column.calendar or declared.calendar
            column.allowed = column.allowed or declared.allowed
        column.allowed = _text(element, "inputValues") or column.allowed
        return column

    def _action(self, element: Element, name: str) -> Column:
        column = self._typed(Column(name, [], _text(element, "defaultOutputEntry")), attribute(element, "typeRef"))
        column.allowed = _text(element, "outputValues") or column.allowed
        return column

    def _fields(self, name: str, type_name: str) -> Iterator[Column]:
        """An input, or each field of one that is a structure, named like `applicant.age`."""
        todo = [(name, type_name, self._definitions.get(_without_prefix(type_name)))]
        for path, own_type, definition in todo:
            fields = []
            if definition is not None and path.count(".") < _MAX_NESTING:
                fields = list(children(definition, "itemComponent"))
            for field in fields:
                field_type = _type_of(field)
                field_definition = self._definitions.get(_without_prefix(field_type), field)
                todo.append((f"{path}.{attribute(field, 'name')}", field_type, field_definition))
            if path and not fields:
                column = self._typed(Column(str(path), []), own_type)
                if definition is not None:
                    column.allowed = column.allowed or _text(definition, "allowedValues")
                yield column

    def _typed(self, column: Column, type_name: str) -> Column:
        """Give the column a type, following the file's own definitions down to a built-in one."""
        for _ in range(len(self._definitions) + 1):  # bounded, since definitions may run in a circle
            type_name = _without_prefix(type_name)
            definition = self._definitions.get(type_name)
            if definition is None:
                break
            column.allowed = column.allowed or _text(definition, "allowedValues") or _text(definition, "typeConstraint")
            type_name = _type_of(definition)
        calendar = "date and time" if type_name == "dateTime" else type_name  # not a message
        column.domain = _TYPES.get(type_name.lower())
        column.calendar = calendar if calendar in TICKS else ""
        return column


def _add_cells(columns: list[Column], rule: Element, entry_tag: str, number: int) -> None:
    entries = list(children(rule, entry_tag))
    if len(entries) != len(columns):
        message = gettext(
            "Rule {number} has {entries} `{tag}` for {columns} columns.",
            number=number,
            entries=len(entries),
            tag=entry_tag,
            columns=len(columns),
        )
        raise MbtError(message, line(rule))
    for column, entry in zip(columns, entries, strict=True):
        column.cells.append(_own_text(entry))


def _formula(decision: Element) -> Span:
    """Its literal expression. Other logic gives a text that cannot be parsed, and so is reported as not interpreted."""
    if formula := _text(decision, "literalExpression"):
        return formula
    logic = next((tag(child) for child in children(decision, *_LOGIC)), "decision with no logic")  # not a message
    return Span.at(f"<{logic}>", line(decision))


def _without_prefix(type_name: str) -> str:
    """`number` for `feel:number`."""
    return type_name.rpartition(":")[2]


def _name(decision: Element) -> str:
    return " ".join(attribute(decision, "name").split())


def _type_of(item: Element) -> str:
    """The name of the type, which DMN writes as a child or as an attribute."""
    return next((child.text or "" for child in children(item, "typeRef")), attribute(item, "typeRef")).strip()


def _text(element: Element, name: str) -> Span:
    """The text of its first child with this tag, if it has one."""
    return next(map(_own_text, children(element, name)), Span(""))


def _own_text(element: Element) -> Span:
    text = "".join(child.text or "" for child in children(element, "text"))
    return Span.at(tidy(text).strip(), line(element))
