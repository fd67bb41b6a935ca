"""PlantUML's state diagrams, with StateSmith's `enter /` and numbered behaviours."""

import re
from collections.abc import Iterator
from functools import partial

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.source import Part, Source
from mbtlab.machines.formats.plantuml_nesting import declared_in_place, with_paths
from mbtlab.machines.formats.prose import like
from mbtlab.machines.formats.sketch import DIRECTIVE, Statement, directive, machine_of
from mbtlab.machines.formats.sketch_writer import SketchWriter
from mbtlab.machines.model import Machine

_ID = r'\[\*]|[\w.]*+\[H\*?]|[\w.]++|"[^"]+"|==+[\w.]+==+'
_LOOK = r"(?:\s*(?:<<[^<>]*>>|#[^\s:{]+(?::[\w.;:#]+(?=\s*[:{]|\s*$))?|\[\[.*?]]|\$\w+))*+"
_SHAFT = r"[-.]++(?:\[[^]]*])?(?:(?i:left|right|up|down|le?|ri?|u|do?)(?=[-\[.>]))?(?:\[[^]]*])?[-.]*+"
_ARROW = re.compile(
    rf"(?P<left>{_ID}){_LOOK}\s*(?:x?(?P<onward>{_SHAFT}>>?|[—–]-?>|→)(?:o\s)?|<{_SHAFT})\s*(?P<right>{_ID}){_LOOK}\s*(?::(?P<text>.*))?"
)
_STATE = re.compile(
    rf'(?i)(?:state|frame)\s+(?P<first>[\w.]+|"[^"]*")(?:\s+as\s+(?P<second>[\w.]+|"[^"]*"))?(?P<look>{_LOOK})\s*'
    r"(?::(?P<text>.*)|(?P<opens>\{|begin)\s*(?P<closes>})?)?"
)
_TEXT = re.compile(r'([\w.]+|"[^"]+")\s*:(.*)')
_STYLE = re.compile(
    r"(?i)(skin(param)?|hide|show|scale|caption|header|footer|mainframe|set|sprite|url|note|legend|!theme|!pragma)\b.*"
    r"|(left to right|top to bottom) direction|allow_?mixing|(center|left|right) (header|footer).*"
)
_BLOCKS = {
    r'note\b[^:"]*|note\s[^"]*#\S+': r"end\s*note",
    r"legend\b.*": r"end\s*legend",
    r"((center|left|right) )?(title|header|footer)": r"end\s*(title|header|footer)",
    r"<style>": r".*</style>",
    r"(skinparam|sprite|json)\b.*\{": r"}",
}
_OTHER_KINDS = re.compile(
    r"(?i)(participant|actor|class|interface|component|usecase|entity|node|object|package) [^-:]|start$"
)


def parts(source: Source) -> list[Part]:
    if not (found := diagrams(list(source.lines()), source.file)):
        raise MbtError("This is no state diagram. Write one with `[*] --> Idle` and `Idle --> Busy : start`.")
    return found


def diagrams(lines: list[Span], file: str | None) -> list[Part]:
    """The state diagrams among those that stand between `@startuml` and `@enduml`."""
    starts = [n for n, line in enumerate(lines) if line.strip().lower().startswith("@start")]
    found = []
    for start, stop in zip(starts or [0], [*starts[1:], len(lines)], strict=True):
        end = next((n for n in range(start, stop) if lines[n].strip().lower().startswith("@end")), stop)
        statements = list(_statements(lines[start:end]))
        marked = any(s.sort in ("state", "open") or "[*]" in (s.subject, s.other) for s in statements)
        unread = [s.subject for s in statements if s.sort == "unread"]
        if marked and not any(map(_OTHER_KINDS.match, unread)):
            found.append(Part(lines[start].line, partial(_machine, statements, lines[start:end], file)))
    return found


def _machine(statements: list[Statement], lines: list[Span], file: str | None) -> Machine:
    has_paths = not any(re.match(r"(?i)\s*set\s+(namespace)?separator\s+[^.\s]", line) for line in lines)
    return machine_of(declared_in_place(with_paths(statements) if has_paths else statements), file)


def _statements(written: list[Span]) -> Iterator[Statement]:
    lines, notes = _without_comments(written), set[str]()
    for line in lines:
        arrow, text = _ARROW.fullmatch(line), _TEXT.fullmatch(line)
        notes |= {*re.findall(r"(?i)^note\b.*\bas\s+(\w+)", line)}
        if comment := re.match(rf"'\s*{DIRECTIVE}", line):
            yield directive(line[comment.end() :].strip())
        elif line == "$CONFIG":
            yield Statement("unread", line, Span("the variables in StateSmith's settings"))
        elif not line or line[0] == "'":
            pass
        elif arrow:
            source, target = (_id(line, arrow[end]) for end in ("left", "right")[:: 1 if arrow["onward"] else -1])
            yield from (Statement("state", id, other="fork") for id in (source, target) if id.startswith("=="))
            if not notes & {source, target} and not re.search(r"-\[[^]]*hidden", line):
                yield Statement("arrow", source, _text(line, arrow["text"]), target)
        elif state := _STATE.fullmatch(line):
            yield from _state(line, state)
        elif text:
            yield Statement("text", _id(line, text[1]), _text(line, text[2]))
        elif re.fullmatch(r"(?i)}|end ?state|--+|\|\|+", line):
            yield Statement("divide" if line[0] in "-|" else "close", line)
        elif end := next((end for start, end in _BLOCKS.items() if re.fullmatch(f"(?i){start}", line)), None):
            next((inner for inner in lines if re.fullmatch(f"(?i){end}", inner)), None)
        elif title := re.fullmatch(r"(?i)(?:title\s|@startuml)\s*(.*)", line):
            if title[1]:
                yield Statement("title", _text(line, title[1]))
        elif not _STYLE.fullmatch(line) and not re.match(r"\w+\s*\.\.+\s*\w+$", line):
            yield Statement("unread", line)


def _state(line: Span, match: re.Match[str]) -> Iterator[Statement]:
    id, title = match["second"] or match["first"], match["first"] if match["second"] else ""
    if id.startswith('"') and title:
        id, title = title, id
    kind = re.search(r"<<\s*([^<>]*?)\s*>>", match["look"])
    stereotype = kind[1].lower() if kind else ""
    yield Statement("open" if match["opens"] else "state", _id(line, id), _text(line, title.strip('"')), stereotype)
    if match["closes"]:
        yield Statement("close", line)
    if match["text"]:
        yield Statement("text", _id(line, id), _text(line, match["text"]))


def _without_comments(lines: list[Span]) -> Iterator[Span]:
    """Without `/' … '/`, and with a line that ends in a backslash joined to the next."""

    def blank(match: re.Match[str]) -> str:
        declares = match[0].startswith("/'!") and re.search(r"Vars|VariableDeclarations", match[0])
        return match[1] or "$CONFIG" * bool(declares) + "\n" * match[0].count("\n")

    text = re.sub(r"(?ms)(^[ \t]*'(?!/)[^\n]*)|/'.*?(?:'/|\Z)", blank, "\n".join(lines))
    pending = ""
    for line, code in zip(lines, text.split("\n"), strict=False):
        if code.endswith("\\") and not code.lstrip().startswith("'"):
            pending += code[:-1]
        else:
            yield like(line, (pending + code).strip())
            pending = ""


def _id(line: Span, text: str) -> Span:
    return like(line, text.strip('"').strip() or text)


def _text(line: Span, written: str | None) -> Span:
    """What a label shows."""
    text = re.sub(r"(?<!\\)\\[nlr]", "\n", written or "").replace("\\t", " ")
    text = re.sub(r"(?i)</?(b|i|u|s|color|size|font|back)([: ][^<>]*)?>|\*\*(?=\w)|(?<=\w)\*\*", "", text)
    return like(line, re.sub(r"<U\+((?![dD][89a-fA-F])[0-9A-Fa-f]{4})>", lambda m: chr(int(m[1], 16)), text).strip())


class _Writer(SketchWriter):
    notation, comment, quote_mark = "PlantUML", "'", "<U+0022>"
    stereotypes = ("choice", "fork", "join", "history", "history*")

    def escaped(self, text: str) -> str:
        risky = r"""[\\\n~]|<(?![ =])|[%$&](?=[\w#])|/(?=')|([-*_/"\[])(?=\1)"""
        return re.sub(risky, lambda match: f"<U+{ord(match[0]):04X}>", text)

    def can_draw(self, source: str, target: str | None) -> bool:
        """PlantUML refuses an arrow across the border of a region."""
        tree = self.machine.tree
        regions = [
            {name for name in tree.lineage(end) if name and self._is_region(name)} for end in (source, target or source)
        ]
        return regions[0] == regions[1]

    def _is_region(self, name: str) -> bool:
        state = self.machine.state.get(name)
        return bool(
            state and not state.is_history and self.machine.tree[state.parent].parallel and state.parent in self.held
        )


def write(machine: Machine) -> str:
    writer = _Writer(machine)
    title = [f"title {writer.escaped(machine.name)}"] * bool(machine.name)
    return "\n".join(["@startuml", *title, "hide empty description", *writer.lines(), "@enduml"]) + "\n"
