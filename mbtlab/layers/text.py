"""`.layers`: which models make up the layers, and which task sends which event."""

from dataclasses import replace
from pathlib import PurePath

from mbtlab.core.errors import MbtError, Span
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.keywords import SHARED_LINES, Keywords, respelt_source
from mbtlab.core.files.requirements import parse_requirement, with_elements, with_requirements
from mbtlab.core.files.source import Source
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.scan import split, unquote
from mbtlab.core.messages import gettext
from mbtlab.core.model import Requirement
from mbtlab.layers.model import Layered, Send
from mbtlab.machines.model import Machine
from mbtlab.processes.model import Process
from mbtlab.tables.model import Table
from mbtlab.tables.model.data import DEFAULT_RULE

Part = Machine | Process | Table
_KOREAN = (
    Keywords({"보냄": "sends"}, before=r"\s", after=r"\s", in_line=r"^(?!.*\ssends\s|allow|requirement|허용|요구사항)"),
    Keywords({"계층": "layers", "사용": "use"}, before="^", after=r"$|\s", in_line=r"^(?!.*\ssends\s)"),
    SHARED_LINES,
)


def claims(source: Source) -> bool:
    return source.opens_with("layers|계층")


def read(source: Source) -> Layered:
    name = ""
    sends = []
    waivers = []
    requirements = []
    parts: list[Part] = []
    for line in filter(None, map(code_of, respelt_source(source, _KOREAN).lines())):
        keyword = line.split()[0].lower()
        rest = line[len(keyword) :].strip()
        tasks, *event = split(line, r"\ssends\s", 1)
        if event and keyword not in ("allow", "requirement"):  # their words may have that one
            sends += [Send(unquote(task), unquote(event[0]), line.line) for task in split(tasks, ",")]
        elif keyword == "use" and rest:
            for written in split(rest, ","):
                part = _part(source, written)
                _refuse_second(part, parts, written)
                parts.append(part)
        elif keyword == "allow":
            waivers.append(parse_waiver(rest))
        elif keyword == "requirement":
            requirements.append(parse_requirement(rest))
        elif keyword == "layers":
            name = unquote(rest)
        else:
            raise MbtError(gettext("Write `use FILE` to add a part, or `Task sends event` to tie two."), line)
    machine = next((part for part in parts if isinstance(part, Machine)), None)
    if not machine:
        raise MbtError(gettext("The layers need a state machine. Add one, as in `use order.fsm`."))
    model = Layered(
        name=name,
        file=source.file,
        machine=machine,
        process=next((part for part in parts if isinstance(part, Process)), None),
        tables=tuple(part for part in parts if isinstance(part, Table)),
        sends=tuple(sends),
        waivers=tuple(waivers),
        unread=tuple(item for part in parts for item in part.unread),
    ).with_source(source.text)
    aliases = dict(model.process.arrows) if model.process else {}
    for table in model.tables:
        aliases |= {f"{table.name}.{rule.name}": model.rule_name(table, rule.name) for rule in table.rules}
    return with_requirements(model, [*_of_parts(model), *requirements], aliases)


def _of_parts(model: Layered) -> list[Requirement]:
    """The requirements that the parts state. No move names a table's default, so that is left out."""
    found = [one for part in (model.process, model.machine) if part for one in part.requirements]
    for table in model.tables:
        names = {rule.name: [model.rule_name(table, rule.name)] for rule in table.rules}
        names.setdefault(DEFAULT_RULE, [])
        found += [with_elements(one, names) for one in table.requirements]
    return [one._replace(line=None) for one in found]


def write(model: Layered) -> str:
    if not model.source:
        raise MbtError(gettext("These layers were not read from text, so their parts have no names to write."))
    return model.source


def _part(source: Source, written: Span) -> Part:
    """The model that a `use` line names. A table with no name of its own takes its file's."""
    name = unquote(written)
    part = source.resolve(Span.at(name, written.line, written.column))
    if not isinstance(part, Part):
        raise MbtError(
            gettext("`{name}` is not a process, a state machine or a decision table.", name=written), written
        )
    if isinstance(part, Table) and not part.name:
        return replace(part, name=PurePath(name).stem)
    return part


def _refuse_second(part: Part, earlier: list[Part], written: Span) -> None:
    """Layers have one machine, one process, and one table of each name."""
    for other in earlier:
        if isinstance(part, Machine) and isinstance(other, Machine):
            raise MbtError(gettext("`{name}` is a second machine. Layers have one.", name=written), written)
        if isinstance(part, Process) and isinstance(other, Process):
            raise MbtError(gettext("`{name}` is a second process. Layers have one.", name=written), written)
        if isinstance(part, Table) and isinstance(other, Table) and other.name == part.name:
            raise MbtError(gettext("Two tables are named `{name}`. Rename one.", name=part.name), written)
