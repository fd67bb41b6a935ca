"""The mapping file, which ties a model's names to code whose names differ. Its values are Python."""

from collections.abc import Collection, Mapping
from typing import Any

from mbtlab.core.errors import MbtError, Span, counted, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.nets.model.conditions import read_call

FORMAT = 1
CODE = {"setup": "exec", "create": "eval", "before": "exec", "teardown": "exec", "refusal": "eval", "state": "eval"}
"""The keys that hold one piece of code, and how each is compiled."""
TABLES = {"events": "exec", "states": "eval", "variables": "eval", "inputs": None, "names": None}
"""The keys that hold something for each of the model's names."""
NET_TABLES = {"objects": "eval", "events": "exec", "places": "eval", "mutators": "exec"}
"""A net's. All but `objects` may name the values, as in `on(x, y): …`, and give those names beside the code."""
JAVA = ("package", "imports", "class")
Known = Mapping[str, Collection[str]]


def read(source: Source, known: Known, java: bool = False) -> dict[str, Any]:
    data = read_yaml(source)
    return checked({} if data is None else data, known, source, java)


def checked(data: object, known: Known, source: Source | None = None, java: bool = False) -> dict[str, Any]:
    """The mapping as plain text and tables. `known` has the model's names for each table, and for `ignore`.

    Those of a net map each event and place to how many values it has. With `java`, the code is not Python.
    """
    if not isinstance(data, Mapping):
        raise MbtError("A mapping has keys such as `create:` and `events:`, each at the start of a line.")
    reader = _Reader(known, source, java)
    if data.get("format", FORMAT) != FORMAT:
        raise MbtError(
            f"This mapping has format {data['format']}, and this mbtlab reads {FORMAT}.", reader.at("format")
        )
    given = {str(key): value for key, value in data.items() if key != "format" and value is not None}
    result = {key: reader.section(key, value) for key, value in given.items()}
    missing = [f"`{event}`" for event in known.get("events", ()) if event not in result.get("events", ())]
    if reader.is_net and missing and ("events" in result or "create" in result):
        message = f"The mapping misses the event {', '.join(missing)}. Add it under `events:`."
        raise MbtError(message, reader.at("events"))
    return result


class _Reader:
    def __init__(self, known: Known, source: Source | None, java: bool) -> None:
        self._known, self._lines, self.is_net = known, list(source.lines()) if source else [], "places" in known
        self._tables: Mapping[str, str | None] = NET_TABLES if self.is_net else TABLES
        self._code = {key: mode for key, mode in CODE.items() if not (self.is_net and key == "state")}
        if java:
            self._code, self._tables = dict.fromkeys([*self._code, *JAVA], ""), dict.fromkeys(self._tables)

    def at(self, *keys: str) -> Span | None:
        """The line of a key, below that of the key around it."""
        rest = iter(self._lines)
        found = [next((x for x in rest if x.strip().lstrip("\"'").startswith(key)), None) for key in keys]
        return found[-1] or found[0]

    def section(self, key: str, value: object) -> Any:
        at = self.at(key)
        if key in self._code:
            return _code(value, self._code[key], key, at)
        if key in JAVA and self.is_net:
            raise MbtError(f"`{key}` is for Java. Export to a .java file, or give a mapping in Python.", at)
        if key == "ignore":
            return [self._name(key, str(name)) for name in (value if isinstance(value, list) else [value])]
        if key not in self._tables:
            raise MbtError(
                f"A mapping has no key `{key}`.{did_you_mean(key, [*self._code, *self._tables, 'ignore'])}", at
            )
        if not isinstance(value, Mapping):
            raise MbtError(f"Under `{key}:`, write one `name: value` a line, indented.", at)
        entries = {str(head): entry for head, entry in value.items()}
        if self.is_net and key != "objects":
            return self._calls(key, entries)
        mode = self._tables[key]
        return {self._name(key, name): _code(entry, mode, name, self.at(key, name)) for name, entry in entries.items()}

    def _calls(self, key: str, entries: Mapping[str, object]) -> dict[str, tuple[tuple[str, ...], str]]:
        found, sizes = dict[str, tuple[tuple[str, ...], str]](), self._known[key]
        assert isinstance(sizes, Mapping)
        for head, entry in entries.items():
            at = self.at(key, head)
            name, names = (head, []) if head in sizes else read_call(Span.at(head, at.line if at else None))
            if self._name(key, name) in found:
                raise MbtError(f"`{name}` stands twice under `{key}`. Keep one.", at)
            if names and (len(set(names)) != sizes[name] or not all(x.isidentifier() for x in names)):
                raise MbtError(f"`{name}` has {counted(sizes[name], 'values')}. Give each a name of its own.", at)
            found[name] = tuple(map(str, names)), _code(entry, self._tables[key], name, at)
            if key == "mutators" and sizes[name] and not names and not str(entry).isidentifier():
                raise MbtError(f"Name the values that this code uses, as in `{name}(x): …`.", at)
        return found

    def _name(self, key: str, name: str) -> str:
        if key in self._known and name not in self._known[key]:
            hint = did_you_mean(name, self._known[key])
            raise MbtError(f"`{key}` names `{name}`, which the model does not have.{hint}", self.at(key, name))
        return name


def _code(value: object, mode: str | None, name: str, at: Span | None) -> str:
    if value is None or isinstance(value, Mapping | list):
        raise MbtError(f"`{name}` needs text. Put it in quotes if it starts with a bracket or holds `: `.", at)
    if mode:
        try:
            compile(str(value), name, mode)
        except (SyntaxError, ValueError) as error:
            raise MbtError(f"The code for `{name}` is not valid Python: {getattr(error, 'msg', error)}.", at) from None
    return str(value)
