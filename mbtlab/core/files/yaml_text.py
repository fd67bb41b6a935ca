"""YAML as people type it: `Off`, `no` and `007` stay text, and nothing in a file can run or blow up."""

import re
from typing import TYPE_CHECKING, Any

import yaml

from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.files.source import Source
from mbtlab.core.messages import gettext

MAX_DEPTH = 30
_TAG = "tag:yaml.org,2002:"


if TYPE_CHECKING or yaml.__with_libyaml__:
    from yaml import CSafeDumper as QuickDumper
    from yaml import CSafeLoader as SafeLoader
else:  # as in a browser
    from yaml import SafeDumper as QuickDumper
    from yaml import SafeLoader


class _Loader(SafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - PyYAML's own way to start afresh

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """PyYAML would let the later of two equal keys win in silence."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise MbtError(gettext("`{key}` stands twice. Keep one.", key=key.value), key.start_mark.line + 1)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        """A word processor curls the quotes around a value."""
        value = super().construct_scalar(node)
        return value[1:-1] if not node.style and re.fullmatch("“[^“”]*”|‘[^‘’]*’", str(value)) else value


# Only what would be written back in the same way is taken for a truth or a number.
for _name, _pattern in {
    "bool": r"true|True|TRUE|false|False|FALSE",
    "null": r"~|null|",
    "int": r"0|-?[1-9][0-9]{0,30}",
    "float": r"-?(0|[1-9][0-9]{0,14})\.[0-9]{0,14}[1-9]",
}.items():
    _Loader.add_implicit_resolver(_TAG + _name, re.compile(f"(?:{_pattern})$"), None)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        style = None
        if "\n" in text:
            style = "|"
        elif text.startswith(("“", "‘")):
            style = "'"  # or the reader would take its curled quotes off
        plain_text = "".join(text)  # not a `Span`
        return self.represent_scalar(_TAG + "str", plain_text, style=style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_multi_representer(str, _Dumper.represent_text)


class _QuickDumper(QuickDumper):
    yaml_representers = _Dumper.yaml_representers
    yaml_multi_representers = _Dumper.yaml_multi_representers

    def ignore_aliases(self, data: Any) -> bool:
        return True


def read_yaml(source: Source) -> Any:
    with in_file(source.file):
        try:
            _require_plain(source.text)
            return yaml.load(source.text, _Loader)
        except yaml.YAMLError as error:
            raise _explained(error, source.text) from None


def _require_plain(text: str) -> None:
    """Aliases can make a small file huge, tags can name code, and deep nesting overflows the stack."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        line = event.start_mark.line + 1 if event.start_mark else None
        has_tag = isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent) and event.tag
        if isinstance(event, yaml.AliasEvent) or has_tag:
            raise MbtError(
                gettext("YAML's aliases and tags are not read. Put text that starts with * or ! in quotes."), line
            )
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > MAX_DEPTH:
            raise MbtError(gettext("This nests more than {most} deep.", most=MAX_DEPTH), line)


def _explained(error: yaml.YAMLError, text: str) -> MbtError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return MbtError(gettext("This is not valid YAML: {cause}.", cause=error))
    mark = error.problem_mark
    line = "".join(text.split("\n")[mark.line : mark.line + 1])
    if "\t" in line[: mark.column + 1]:
        return MbtError(gettext("This is not valid YAML: it is indented with a tab. Use spaces."), mark.line + 1)
    return MbtError(gettext("This is not valid YAML: {cause}.", cause=error.problem or error), mark.line + 1)


def yaml_text(data: object, *, quick: bool = False) -> str:
    """`quick` takes a fraction of the time and reads back the same, but its layout may differ between computers."""
    try:
        return yaml.dump(
            data, Dumper=_QuickDumper if quick else _Dumper, allow_unicode=True, sort_keys=False, width=110
        )
    except yaml.YAMLError as error:
        sort = type(error.args[-1]).__name__
        raise MbtError(gettext("Only text, numbers, lists and dicts can be stored, not {type}.", type=sort)) from None


def as_text(value: object) -> str:
    """An answer of any shape, for a person to read."""
    if value is None:
        return ""
    return yaml_text(value) if isinstance(value, dict | list) else str(value)
