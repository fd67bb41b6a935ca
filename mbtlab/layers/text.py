"""`.layers`: which models make up the layers, and which task sends which event."""

from dataclasses import replace
from pathlib import PurePath

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.source import Source
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.scan import split, unquote
from mbtlab.layers.model import Layered, Send
from mbtlab.machines.model import Machine
from mbtlab.processes.model import Process
from mbtlab.tables.model import Table


def claims(source: Source) -> bool:
    return source.opens_with("layers")


def read(source: Source) -> Layered:
    name, sends, waivers = "", [], []
    parts: list[Machine | Process | Table] = []
    for line in filter(None, map(code_of, source.lines())):
        keyword = line.split()[0].lower()
        rest = line[len(keyword) :].strip()
        if len(sending := split(line, r"\ssends\s", 1)) == 2 and keyword != "allow":
            sends += [Send(unquote(task), unquote(sending[1]), line.line) for task in split(sending[0], ",")]
        elif keyword == "use" and rest:
            for written in split(rest, ","):
                part = _part(source, written)
                if not isinstance(part, Table) and any(other.kind == part.kind for other in parts):
                    raise MbtError(f"`{written}` is a second {part.kind}. Layers have one.", written)
                if any(isinstance(other, Table) and other.name == part.name for other in parts if part.kind == "table"):
                    raise MbtError(f"Two tables are named `{part.name}`. Rename one.", written)
                parts.append(part)
        elif keyword == "allow":
            waivers.append(parse_waiver(rest))
        elif keyword == "layers":
            name = unquote(rest)
        else:
            raise MbtError("Write `use FILE` to add a part, or `Task sends event` to tie two.", line)
    machine = next((part for part in parts if isinstance(part, Machine)), None)
    if not machine:
        raise MbtError("The layers need a state machine. Add one, as in `use order.fsm`.")
    return Layered(
        name=name,
        file=source.file,
        machine=machine,
        process=next((part for part in parts if isinstance(part, Process)), None),
        tables=tuple(part for part in parts if isinstance(part, Table)),
        sends=tuple(sends),
        waivers=tuple(waivers),
        unread=tuple(item for part in parts for item in part.unread),
    ).with_source(source.text)


def write(model: Layered) -> str:
    if not model.source:
        raise MbtError("These layers were not read from text, so their parts have no names to write.")
    return model.source


def _part(source: Source, written: Span) -> Machine | Process | Table:
    part = source.resolve(Span.at(unquote(written), written.line, written.column))
    if not isinstance(part, Machine | Process | Table):
        raise MbtError(f"`{written}` is not a process, a state machine or a decision table.", written)
    return replace(part, name=PurePath(unquote(written)).stem) if isinstance(part, Table) and not part.name else part
