"""The mapping file, which ties a model's names to code whose names differ. Its values are Python."""

import re
from collections.abc import Mapping
from typing import Any

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.core.logic.scan import split, unquote
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.testing.wiring import Section

FORMAT = 1
_ALWAYS = {
    "setup": Section("code", "exec"),
    "create": Section("code", "eval"),
    "before": Section("code", "exec"),
    "teardown": Section("code", "exec"),
    "refusal": Section("code", "eval"),
}
_ONLY_FOR_JAVA = ("package", "imports", "class")


def read(source: Source, sections: Mapping[str, Section], *, java: bool = False) -> dict[str, Any]:
    data = read_yaml(source)
    return checked({} if data is None else data, sections, source, java=java)


def checked(
    data: object, sections: Mapping[str, Section], source: Source | None = None, *, java: bool = False
) -> dict[str, Any]:
    """The mapping as plain text and tables. With `java`, its code is not Python, and is not checked."""
    if not isinstance(data, Mapping):
        raise MbtError(gettext("A mapping has keys such as `create:` and `events:`, each at the start of a line."))
    reader = _Reader({**_ALWAYS, **sections}, source, java)
    if data.get("format", FORMAT) != FORMAT:
        message = gettext(
            "This mapping has format {found}, and this mbtlab reads {known}.", found=data["format"], known=FORMAT
        )
        raise MbtError(message, reader.line_of("format"))
    mapping = {}
    for key, value in data.items():
        if key != "format" and value is not None:
            mapping[str(key)] = reader.section(str(key), value)
    reader.check_complete(mapping)
    return mapping


class _Reader:
    def __init__(self, sections: dict[str, Section], source: Source | None, java: bool) -> None:
        self._lines = list(source.lines()) if source else []
        self._sections = sections
        if java:
            self._sections = {key: section._replace(mode=None) for key, section in sections.items()}
            self._sections |= dict.fromkeys(_ONLY_FOR_JAVA, Section("code"))

    def line_of(self, *keys: str) -> Span | None:
        """The line of a key, below that of the key around it. If it cannot be found, that of the outer key."""
        lines = iter(self._lines)
        found = [next((line for line in lines if line.strip().lstrip("\"'").startswith(key)), None) for key in keys]
        return found[-1] or found[0]

    def section(self, key: str, value: object) -> Any:
        line = self.line_of(key)
        if key not in self._sections:
            if key in _ONLY_FOR_JAVA:
                message = gettext("`{key}` is for Java. Export to a .java file, or give a mapping in Python.", key=key)
                raise MbtError(message, line)
            raise MbtError(gettext("A mapping has no key `{key}`.", key=key) + did_you_mean(key, self._sections), line)
        section = self._sections[key]
        if section.shape == "code":
            return _code(value, section.mode, key, line)
        if section.shape == "list":
            listed = value if isinstance(value, list) else [value]
            return [self._known(key, str(name)) for name in listed]
        if not isinstance(value, Mapping):
            raise MbtError(gettext("Under `{key}:`, write one `name: value` a line, indented.", key=key), line)
        entries = {str(head): entry for head, entry in value.items()}
        if section.arities is not None:
            return self._calls(key, entries, section.arities)
        return {
            self._known(key, name): _code(entry, section.mode, name, self.line_of(key, name))
            for name, entry in entries.items()
        }

    def check_complete(self, mapping: Mapping[str, Any]) -> None:
        """With an adapter, a section may be left out altogether."""
        for key, section in self._sections.items():
            if section.needs_all_names and (key in mapping or "create" in mapping):
                missing = [f"`{name}`" for name in section.names or () if name not in mapping.get(key, ())]
                if missing:
                    message = gettext(
                        "The mapping misses the event {names}. Add it under `{key}:`.",
                        names=", ".join(missing),
                        key=key,
                    )
                    raise MbtError(message, self.line_of(key))

    def _calls(
        self, key: str, entries: Mapping[str, object], arities: Mapping[str, int]
    ) -> dict[str, tuple[tuple[str, ...], str]]:
        """For each name, what its entry calls its values, and its code."""
        section = self._sections[key]
        calls: dict[str, tuple[tuple[str, ...], str]] = {}
        for head, entry in entries.items():
            line = self.line_of(key, head)
            name, values = (head, ()) if head in arities else _call(head)
            if self._known(key, name) in calls:
                raise MbtError(gettext("`{name}` stands twice under `{key}`. Keep one.", name=name, key=key), line)
            if values and (len(set(values)) != arities[name] or not all(value.isidentifier() for value in values)):
                message = ngettext(
                    "`{name}` has {count} value. Give each a name of its own.",
                    "`{name}` has {count} values. Give each a name of its own.",
                    arities[name],
                    name=name,
                )
                raise MbtError(message, line)
            calls[name] = values, _code(entry, section.mode, name, line)
            if section.needs_values_named and arities[name] and not values and not str(entry).isidentifier():
                raise MbtError(gettext("Name the values that this code uses, as in `{name}(x): …`.", name=name), line)
        return calls

    def _known(self, key: str, name: str) -> str:
        names = self._sections[key].names
        if names is not None and name not in names:
            problem = gettext("`{key}` names `{name}`, which the model does not have.", key=key, name=name)
            raise MbtError(problem + did_you_mean(name, names), self.line_of(key, name))
        return name


def _call(head: str) -> tuple[str, tuple[str, ...]]:
    """The name and the values of `on(x, y)`."""
    call = re.fullmatch(r"(.+?)\((.*)\)", head.strip())
    if not call:
        return unquote(head), ()
    values = split(call[2], ",") if call[2].strip() else []
    return unquote(call[1]), tuple(map(str, values))


def _code(value: object, mode: str | None, name: str, line: Span | None) -> str:
    if value is None or isinstance(value, Mapping | list):
        message = gettext("`{name}` needs text. Put it in quotes if it starts with a bracket or holds `: `.", name=name)
        raise MbtError(message, line)
    if mode:
        try:
            compile(str(value), name, mode)
        except (SyntaxError, ValueError) as error:
            cause = error.msg if isinstance(error, SyntaxError) else error
            message = gettext("The code for `{name}` is not valid Python: {cause}.", name=name, cause=cause)
            raise MbtError(message, line) from None
    return str(value)
