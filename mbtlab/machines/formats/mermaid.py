"""Mermaid's state diagrams."""

import html
import re
from collections.abc import Iterable, Iterator

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Source
from mbtlab.core.logic.scan import masked
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.sketch import DIRECTIVE, Statement, directive, machine_of
from mbtlab.machines.formats.sketch_writer import SketchWriter
from mbtlab.machines.model import Machine

_HEADER = re.compile(r"(?i)stateDiagram(-v2)?(?![\w-])[\s;]*")
_ID = r'\[\*]|"[^"]*"|[^\s:{}";-]++(?:-(?!-|>)[^\s:{}";-]*+)*+'
_CLASS = r"(?:\s*:::\s*[\w-]+)?"
_ARROW = re.compile(rf"({_ID}){_CLASS}\s*(?:-->|[—–]-?>|→)\s*({_ID}){_CLASS}\s*(?::(.*))?")
_STATE = re.compile(
    rf'(?i)state\s+(?:"(?P<title>.*?)"\s*as\s+)?(?P<id>(?:(?!<<|\[\[)[^\s:{{])+){_CLASS}\s*'
    r"(?:(?:<<|\[\[)(?P<kind>\w+)(?:>>|]]))?\s*(?::(?P<text>.*)|(?P<opens>\{))?"
)
_PLAIN = re.compile(rf"({_ID}){_CLASS}\s*(?::(.*))?")
_NEXT_STATEMENT = re.compile(rf"(#\w+;|&\w+;)|;(?=\s*(?:$|state\s|(?:{_ID}){_CLASS}\s*(?:-->|:(?!=))))")
"""A `;` ends a label where a statement follows it. Elsewhere it ends an entity, or stands between two actions."""
_STYLE = re.compile(r"(?i)(direction|classDef|class|style|click|scale|hide)\s+[^\s:-].*|acc(Title|Descr)\s*:.*|#.*")


def read(source: Source) -> Machine:
    return read_lines(list(source.lines()), source.file)


def is_state_diagram(lines: Iterable[Span]) -> bool:
    return any(_HEADER.match(line.strip()) for line in lines)


def read_lines(lines: list[Span], file: str | None) -> Machine:
    start = next((n for n, line in enumerate(lines) if _HEADER.match(line.strip())), None)
    if start is None:
        raise MbtError("This is no state diagram. In Mermaid, one starts with `stateDiagram-v2`.", "".join(lines[:1]))
    titles = (re.fullmatch(r"""title:\s*(["']?)(.+)\1""", line.rstrip()) for line in lines[:start])
    head = [Statement("title", Span(_text(title[2]))) for title in titles if title]
    first = like(lines[start], _HEADER.sub("", lines[start].strip(), 1))
    return machine_of([*head, *_statements(iter([first, *lines[start + 1 :]]))], file, is_mermaid=True)


def _statements(lines: Iterator[Span]) -> Iterator[Statement]:
    held: Statement | None = None
    """A state whose `{` may stand on the next line."""
    for line in lines:
        if comment := re.match(rf"\s*%%\s*{DIRECTIVE}", line):
            yield from filter(None, [held, directive(line[comment.end() :].strip())])
            held = None
            continue
        rest = line[: line.find("%%")].strip() if "%%" in line else line.strip()
        if re.match(r'(?i)note\s+((left|right)\s+of\s|")|accDescr\s*\{', rest):
            end = r".*}" if rest[0] in "aA" else r"(?i)\s*end\s*note\b"
            if not re.search(r'[:}"]', rest):
                next((inner for inner in lines if re.match(end, inner)), None)
            continue
        if rest.startswith("{") and held:
            yield held._replace(sort="open")
            held, rest = None, rest[1:].strip()
        for statement in (statement for piece in _pieces(rest) for statement in _line(piece)):
            yield from filter(None, [held])
            held = statement if statement.sort == "state" else None
            if held is None:
                yield statement
    yield from filter(None, [held])


def _pieces(line: Span) -> Iterator[Span]:
    start = 0
    for cut in _NEXT_STATEMENT.finditer(masked(line, brackets=False)) if not _STYLE.fullmatch(line) else ():
        if not cut[1]:
            yield line[start : cut.start()].strip()
            start = cut.end()
    yield line[start:].strip()


def _line(rest: Span) -> Iterator[Statement]:
    while rest and not _STYLE.fullmatch(rest):
        if mark := re.match(r"}|--+(?![->])|;", rest):
            if mark[0] != ";":
                yield Statement("close" if mark[0] == "}" else "divide", rest)
            match = mark
        elif match := _ARROW.match(rest) or _STATE.match(rest) or _PLAIN.match(rest):  # type: ignore[assignment]
            if match.re is _ARROW:
                yield Statement("arrow", _id(rest, match[1]), like(rest, _text(match[3])), _id(rest, match[2]))
            elif match.re is _STATE:
                id, title = _id(rest, match["id"]), like(rest, _text(match["title"]))
                yield Statement("open" if match["opens"] else "state", id, title, (match["kind"] or "").lower())
                if match["text"]:
                    yield Statement("text", id, like(rest, _text(match["text"])))
            elif not re.match(r"$|[;}]", rest[match.end() :]):
                break
            elif match[1] != "[*]":
                yield Statement("text" if match[2] else "state", _id(rest, match[1]), like(rest, _text(match[2])))
        else:
            break
        rest = rest[match.end() :].strip()
    if rest and not _STYLE.fullmatch(rest):
        yield Statement("unread", rest)


def _id(line: Span, text: str) -> Span:
    return like(line, text.strip('"').strip() or text)


def _text(written: str | None) -> str:
    """What a label shows."""
    text = re.sub(r"(?i)<br\s*/?>|(?<!\\)\\n", "\n", written or "")
    text = re.sub(r"(?i)</?(b|i|u|em|strong|code|small|center)>|\*\*(?=\w)|(?<=\w)\*\*", "", text)
    entity = re.compile(r"&#?\w{1,8};|#(\d{1,7});|#([a-zA-Z]{2,8});")
    return entity.sub(lambda m: html.unescape(f"&#{m[1]};" if m[1] else f"&{m[2]};" if m[2] else m[0]), text).strip()


class _Writer(SketchWriter):
    notation, comment, quote_mark, stereotypes = "Mermaid", "%%", "#34;", ("choice", "fork", "join")

    def escaped(self, text: str) -> str:
        risky = r"[#;:\\\n{}`]|&(?!&| )|<(?![ =])|%(?=%)|\*(?=\*)|\[(?=\[)|(?i:(?<=direction)\s)"
        return re.sub(risky, lambda match: f"#{ord(match[0])};", text)

    def bare(self, id: str) -> str:
        """A description would take the place of a name that is not stated."""
        state = self.machine.state[id]
        is_described = (
            state.entry or state.exit or any(not t.targets and not t.rejects for t in self.machine.leaving[id])
        )
        return f'state "{id}" as {id}' if is_described else id

    def can_draw(self, source: str, target: str | None) -> bool:
        return bool(target) or source not in self.held


def write(machine: Machine) -> str:
    writer = _Writer(machine)
    title = ["---", f'title: "{writer.escaped(machine.name).replace(chr(34), writer.quote_mark)}"', "---"]
    lines = (f"  {line}".rstrip() for line in writer.lines())
    return "\n".join([*title * bool(machine.name), "stateDiagram-v2", *lines]) + "\n"
