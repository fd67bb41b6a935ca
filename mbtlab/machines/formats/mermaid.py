"""Mermaid's state diagrams: their lines as `Statement`s, which `sketch` gives a meaning, and their writer."""

import html
import re
from collections.abc import Iterable, Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import masked
from mbtlab.core.messages import gettext
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.sketch import machine_of
from mbtlab.machines.formats.sketch_statements import DIRECTIVE, Statement, directive, id_at
from mbtlab.machines.formats.sketch_writer import SketchWriter
from mbtlab.machines.model import Machine

_HEADER = re.compile(r"(?i)stateDiagram(-v2)?(?![\w-])[\s;]*")
# `[*]`, text in quotes, or a word, which may hold a hyphen that starts no arrow.
_ID = r'\[\*]|"[^"]*"|[^\s:{}";-]++(?:-(?!-|>)[^\s:{}";-]*+)*+'
# A style such as `:::warning`.
_CLASS = r"(?:\s*:::\s*[\w-]+)?"
# `A --> B : label`, also with the dash that a word processor makes of `--`.
_ARROW = re.compile(rf"(?P<source>{_ID}){_CLASS}\s*(?:-->|[—–]-?>|→)\s*(?P<target>{_ID}){_CLASS}\s*(?::(?P<text>.*))?")
# `state "Title" as id <<choice>>`, and then `: description` or `{`. All but the id may be left out.
_STATE = re.compile(
    rf'(?i)state\s+(?:"(?P<title>.*?)"\s*as\s+)?(?P<id>(?:(?!<<|\[\[)[^\s:{{])+){_CLASS}\s*'
    r"(?:(?:<<|\[\[)(?P<kind>\w+)(?:>>|]]))?\s*(?::(?P<text>.*)|(?P<opens>\{))?"
)
# `id`, or `id : description`.
_PLAIN = re.compile(rf"(?P<id>{_ID}){_CLASS}\s*(?::(?P<text>.*))?")
_NEXT_STATEMENT = re.compile(rf"(?P<entity>#\w+;|&\w+;)|;(?=\s*(?:$|state\s|(?:{_ID}){_CLASS}\s*(?:-->|:(?!=))))")
"""A `;` ends a label where a statement follows it. Elsewhere it ends an entity, or stands between two actions."""
# The start of `note left of A`, of `note "text"`, or of a description for screen readers.
_NOTE = re.compile(r'(?i)note\s+((left|right)\s+of\s|")|accDescr\s*\{')
# An entity as HTML writes it, or as Mermaid does: `#34;`, `#quot;`.
_ENTITY = re.compile(r"&#?\w{1,8};|#(?P<number>\d{1,7});|#(?P<name>[a-zA-Z]{2,8});")
# A line that changes only the look.
_STYLE = re.compile(r"(?i)(direction|classDef|class|style|click|scale|hide)\s+[^\s:-].*|acc(Title|Descr)\s*:.*|#.*")


def read(source: Source) -> Machine:
    return read_lines(list(source.lines()), source.file)


def is_state_diagram(lines: Iterable[Span]) -> bool:
    return any(_HEADER.match(line.strip()) for line in lines)


def read_lines(lines: list[Span], file: str | None, *, in_page: bool = False) -> Machine:
    """The diagram in these lines. Of what stands before `stateDiagram`, only the front matter's title counts."""
    start = next((index for index, line in enumerate(lines) if _HEADER.match(line.strip())), None)
    if start is None:
        problem = gettext("This is no state diagram. In Mermaid, one starts with `stateDiagram-v2`.")
        raise MbtError(problem, "".join(lines[:1]))
    statements = []
    for line in lines[:start]:
        if title := re.fullmatch(r"""title:\s*(["']?)(?P<text>.+)\1""", line.rstrip()):
            statements.append(Statement("title", Span(_text(title["text"]))))
    after_header = like(lines[start], _HEADER.sub("", lines[start].strip(), 1))
    statements += _statements(iter([after_header, *lines[start + 1 :]]))
    return machine_of(statements, file, is_mermaid=True, in_page=in_page)


def _statements(lines: Iterator[Span]) -> list[Statement]:
    """The statements in a diagram's body, without comments and notes."""
    statements: list[Statement] = []
    may_open = False  # the last statement is a state, whose `{` may stand on the next line
    for line in lines:
        if comment := re.match(rf"\s*%%\s*{DIRECTIVE}", line):
            statements.append(directive(line[comment.end() :].strip()))
            may_open = False
            continue
        code = line[: line.find("%%")].strip() if "%%" in line else line.strip()
        if _NOTE.match(code):
            _skip_note(code, lines)
            continue
        if code.startswith("{") and may_open:
            statements[-1] = statements[-1]._replace(sort="open")
            may_open = False
            code = code[1:].strip()
        for piece in _pieces(code):
            for statement in _statements_in(piece):
                statements.append(statement)
                may_open = statement.sort == "state"
    return statements


def _skip_note(first: str, lines: Iterator[Span]) -> None:
    """Take the rest of a note or an `accDescr { … }` from the lines, unless it ends on its first."""
    if re.search(r'[:}"]', first):
        return
    end = r"(?i)\s*end\s*note\b" if first.lower().startswith("note") else r".*}"
    for line in lines:
        if re.match(end, line):
            return


def _pieces(line: Span) -> Iterator[Span]:
    """The line, split at each `;` that ends a statement. In a style, none does."""
    start = 0
    if not _STYLE.fullmatch(line):
        for cut in _NEXT_STATEMENT.finditer(masked(line, brackets=False)):
            if not cut["entity"]:
                yield line[start : cut.start()].strip()
                start = cut.end()
    yield line[start:].strip()


def _statements_in(rest: Span) -> Iterator[Statement]:
    """Read statements from the left, as in `state A { [*] --> B }`. What is left over is unread."""
    while rest and not _STYLE.fullmatch(rest):
        if match := re.match(r"}|--+(?![->])|;", rest):
            if match[0] != ";":
                yield Statement("close" if match[0] == "}" else "divide", rest)
        elif match := _ARROW.match(rest):
            source, target = id_at(rest, match["source"]), id_at(rest, match["target"])
            yield Statement("arrow", source, like(rest, _text(match["text"])), target)
        elif match := _STATE.match(rest):
            id = id_at(rest, match["id"])
            title = like(rest, _text(match["title"]))
            yield Statement("open" if match["opens"] else "state", id, title, (match["kind"] or "").lower())
            if match["text"]:
                yield Statement("text", id, like(rest, _text(match["text"])))
        else:
            match = _PLAIN.match(rest)
            if not match or rest[match.end() : match.end() + 1] not in ("", ";", "}"):
                yield Statement("unread", rest)
                return
            if match["id"] != "[*]":
                id = id_at(rest, match["id"])
                yield Statement("text" if match["text"] else "state", id, like(rest, _text(match["text"])))
        rest = rest[match.end() :].strip()


def _text(written: str | None) -> str:
    """What a label shows: with real line breaks, without bold and the like, and with its entities decoded."""
    text = re.sub(r"(?i)<br\s*/?>|(?<!\\)\\n", "\n", written or "")
    text = re.sub(r"(?i)</?(b|i|u|em|strong|code|small|center)>|\*\*(?=\w)|(?<=\w)\*\*", "", text)
    return _ENTITY.sub(_decoded, text).strip()


def _decoded(entity: re.Match[str]) -> str:
    if entity["number"]:
        return html.unescape(f"&#{entity['number']};")
    if entity["name"]:
        return html.unescape(f"&{entity['name']};")
    return html.unescape(entity[0])


class _Writer(SketchWriter):
    notation = "Mermaid"
    comment = "%%"
    quote_mark = "#34;"
    stereotypes = ("choice", "fork", "join")

    def escaped(self, text: str) -> str:
        # What Mermaid would take for syntax, HTML, a comment, bold, a stereotype, or the keyword `direction`.
        risky = r"[#;:\\\n{}`]|&(?!&| )|<(?![ =])|%(?=%)|\*(?=\*)|\[(?=\[)|(?i:(?<=direction)\s)"
        return re.sub(risky, lambda match: f"#{ord(match[0])};", text)

    def bare(self, id: str) -> str:
        """A description would take the place of a name that is not stated."""
        state = self.machine.state[id]
        has_internal = any(not one.targets and not one.rejects for one in self.machine.leaving[id])
        is_described = state.entry or state.exit or has_internal
        return f'state "{id}" as {id}' if is_described else id

    def can_draw(self, source: str, target: str | None) -> bool:
        """Mermaid refuses a description of a composite state, which is how an internal transition is drawn."""
        return bool(target) or source not in self.children


def write(machine: Machine) -> str:
    writer = _Writer(machine)
    lines = ["---", f"title: {writer.quoted(machine.name)}", "---"] if machine.name else []
    lines.append("stateDiagram-v2")
    lines += [f"  {line}".rstrip() for line in writer.lines()]
    return "\n".join(lines) + "\n"
