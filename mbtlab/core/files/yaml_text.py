"""YAML as people type it: `Off`, `no` and `007` stay text, and nothing in a file can run or blow up."""

import re
from typing import Any

import yaml

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source

MAX_DEPTH = 30
_TAG = "tag:yaml.org,2002:"


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012 - PyYAML's own way to start afresh

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise MbtError(f"`{key.value}` stands twice. Keep one.", key.start_mark.line + 1)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        """A word processor curls the quotes around a value."""
        value = super().construct_scalar(node)
        return value[1:-1] if not node.style and re.fullmatch("“[^“”]*”|‘[^‘’]*’", str(value)) else value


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
        style = "|" if "\n" in text else "'" if text.startswith(("“", "‘")) else None
        return self.represent_scalar(_TAG + "str", "".join(text), style=style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_multi_representer(str, _Dumper.represent_text)


def read_yaml(source: Source) -> Any:
    try:
        depth = 0
        for event in yaml.parse(source.text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line + 1 if event.start_mark else None
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                raise MbtError(
                    "YAML's aliases and tags are not read. Put text that starts with * or ! in quotes.", line
                )
            if depth > MAX_DEPTH:
                raise MbtError(f"This nests more than {MAX_DEPTH} deep.", line)
        return yaml.load(source.text, _Loader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        if mark and "\t" in "".join(source.text.split("\n")[mark.line :][:1])[: mark.column + 1]:
            problem = "it is indented with a tab. Use spaces"
        raise MbtError(f"This is not valid YAML: {problem}.", mark and mark.line + 1, file=source.file) from None
    except MbtError as error:
        error.file = source.file
        raise


def yaml_text(data: object) -> str:
    try:
        return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=110)
    except yaml.YAMLError as error:
        raise MbtError(
            f"Only text, numbers, lists and dicts can be stored, not {type(error.args[-1]).__name__}."
        ) from None


def as_text(value: object) -> str:
    """An answer of any shape, for a person to read."""
    return "" if value is None else yaml_text(value) if isinstance(value, dict | list) else str(value)
