"""SMV text to modules, which are then flattened into one model."""

import re
from collections.abc import Iterator

from mbtlab.core.errors import MbtError
from mbtlab.core.files.requirements import parse_requirement, with_requirements
from mbtlab.core.files.source import Source
from mbtlab.core.messages import N_, gettext
from mbtlab.smv.model import Smv
from mbtlab.smv.model.modules import VARIABLE_SECTIONS, Declaration, Module, flatten
from mbtlab.smv.roles import Roles
from mbtlab.temporal.syntax.parser import Parser
from mbtlab.temporal.syntax.properties import LOGICS, parse_property, shallow
from mbtlab.temporal.syntax.slips import Wanted
from mbtlab.temporal.syntax.tokens import END
from mbtlab.temporal.syntax.tree import BINDING, SECTIONS, Node, constant, name, spell_constant

_REFUSED = {
    "PSLSPEC": N_("PSL is not supported. Write the property as an LTLSPEC or a CTLSPEC."),
    "COMPASSION": N_("COMPASSION is not supported. Put it in the property: `LTLSPEC (G F p -> G F q) -> …`."),
    "FUN": N_("FUN (an uninterpreted function) is not supported. Use an array."),
}
_REQUIREMENT = re.compile(r"\s*--\s*mbtlab:\s*requirement\s")
"""It stands in a comment, so that the file stays NuSMV's."""


def read(source: Source) -> Smv:
    parser = Parser(source.text)
    modules: dict[str, Module] = {}
    with shallow():
        while parser.token != END:
            line = parser.line
            parser.expect("MODULE")
            title = parser.name()
            if title in modules:
                message = gettext(
                    "There is already a module `{name}`, on line {line}.", name=title, line=modules[title].line
                )
                raise MbtError(message, line)
            modules[title] = Module(_parameters(parser), tuple(_declarations(parser)), line)
        model = flatten(modules, source.file).with_source(source.text)
    stated = [parse_requirement(line[found.end() :]) for line in source.lines() if (found := _REQUIREMENT.match(line))]
    if not stated:
        return model
    # The main state variable's values go by their own names elsewhere, so they may here.
    state = Roles(model).state
    values = map(spell_constant, model.variables[state].values) if state else ()
    return with_requirements(model, stated, {value: f"{state} = {value}" for value in values})


def _parameters(parser: Parser) -> tuple[str, ...]:
    """The names in the brackets after a module's name, if it has any."""
    names: list[str] = []
    if parser.accept("(") and not parser.accept(")"):
        while not names or parser.accept(","):
            names.append(parser.name())
        parser.expect(")")
    return tuple(names)


def _declarations(parser: Parser) -> Iterator[Declaration]:
    """Those of one module, section by section."""
    while (section := parser.token) not in (END, "MODULE"):
        line = parser.line
        if section not in SECTIONS:
            parser.fail(Wanted.SECTION)
        if section in _REFUSED:
            raise MbtError(gettext(_REFUSED[section]), line)
        parser.take()
        if section in LOGICS:
            prop = parse_property(parser, LOGICS[section], line)
            yield Declaration("SPEC", name(_context(parser)), prop)
            parser.accept(";")
        elif section in ("INIT", "INVAR", "TRANS", "FAIRNESS", "JUSTICE"):
            yield Declaration(section.replace("JUSTICE", "FAIRNESS"), parser.expression())
            parser.accept(";")
        elif section == "ISA":
            yield Declaration(section, name(parser.name(), line))
        elif section == "CONSTANTS":
            yield from (Declaration(section, value) for value in _values(parser, ";"))
        else:
            while parser.token not in SECTIONS and parser.token != END:
                yield _entry(parser, section)
                parser.expect(";")


def _context(parser: Parser) -> str:
    """The instance that `IN instance` names after a property, or nothing."""
    if not parser.accept("IN"):
        return ""
    start = parser.at
    parser.reference()
    return parser.since(start)


def _entry(parser: Parser, section: str) -> Declaration:
    """One entry of a section of variables, assignments or defines, without its `;`."""
    if section == "ASSIGN" and parser.token in ("init", "next"):
        kind = parser.take()
        parser.expect("(")
        target = parser.reference()
        parser.expect(")")
    else:
        kind = {"ASSIGN": "always", "MDEFINE": "DEFINE"}.get(section, section)
        target = parser.reference()
    if section in VARIABLE_SECTIONS:
        parser.expect(":")
        return Declaration(kind, target, _type(parser))
    parser.expect(":=")
    return Declaration(kind, target, parser.expression())


def _type(parser: Parser) -> Node:
    """A variable's type: `boolean`, `{a, b}`, `array 0..3 of …`, a module with its arguments, or a range."""
    line = parser.line
    if parser.accept("boolean"):
        return Node("boolean", line=line)
    if parser.token == "bool":
        raise MbtError(gettext("SMV has no type `bool`. Write `boolean`."), line)
    if parser.accept("{"):
        return Node("set", _values(parser, "}"), None, line)
    if parser.accept("array"):
        bounds = _range(parser)
        parser.expect("of")
        return Node("of", (bounds, _type(parser)), None, line)
    is_process = parser.accept("process")
    if is_process or (parser.at_name() and parser.peek() in ("(", ";")):
        title = parser.name()
        args = parser.listed(")") if parser.accept("(") and not parser.accept(")") else ()
        return Node("process" if is_process else "module", args, title, line)
    return _range(parser)


def _range(parser: Parser) -> Node:
    low = parser.expression(BINDING["+"])
    parser.expect("..")
    return Node("..", (low, parser.expression(BINDING["+"])), None, low.line)


def _values(parser: Parser, closing: str) -> tuple[Node, ...]:
    """Constants with commas between them, up to a closing token."""
    values: list[Node] = []
    while not values or parser.accept(","):
        if parser.token in ("TRUE", "FALSE"):
            values.append(constant(parser.take() == "TRUE"))
        elif parser.token in ("-", "+") or parser.token.isdecimal():
            values.append(constant(parser.integer()))
        else:
            symbol = parser.name()
            while parser.accept("."):
                symbol += f".{parser.name()}"
            values.append(constant(symbol))
    parser.expect(closing)
    return tuple(values)
