"""Modules as they are written, and the one flat model that their instances make."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.smv.model.checks import check_model
from mbtlab.smv.model.names import Names, join
from mbtlab.smv.model.structure import Smv
from mbtlab.temporal.syntax.declarations import BOOLEAN, SELECTOR, Assignment, Property, Variable
from mbtlab.temporal.syntax.tree import TRUE, Node, constant, make, name, spell

MAX_VARIABLES = 100_000


class Declaration(NamedTuple):
    section: str
    """A keyword, or for an assignment `init`, `next` or `always`."""
    target: Node
    body: Any = None
    """An expression, a property, or a type: `boolean`, `..`, `set`, `of` (an array), `module` or `process`."""


class Module(NamedTuple):
    parameters: tuple[str, ...]
    declarations: tuple[Declaration, ...]
    line: int | None = None


def flatten(modules: Mapping[str, Module], file: str | None = None) -> Smv:
    if "main" not in modules:
        raise MbtError("There is no `MODULE main`, where an SMV model starts.", 1)
    model = _Flattening(modules).model(file)
    check_model(model)
    return model


class _Flattening:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self._names = Names()
        self._rest: list[tuple[Declaration, str, str]] = []
        """What can be read only when every name is known, with its instance and its process."""
        self._processes = [""]
        self._instantiate(Node("module", (), "main", modules["main"].line), "", "", "", ())

    def model(self, file: str | None) -> Smv:
        names = self._names
        if len(self._processes) > 1:
            selector = Variable(SELECTOR, tuple(process or "main" for process in self._processes), "IVAR")
            names.variables = {SELECTOR: selector, **names.variables}
            for process in self._processes:
                running, chosen = join(process, "running"), make("=", name(SELECTOR), constant(process or "main"))
                self._define(running, chosen, "")
                names.defines[running] = chosen
        for (section, target, body), instance, _ in self._rest:
            if section == "DEFINE":
                self._define(names.declared(target, instance), body, instance)
        for full in [full for full in names.written if full not in names.parameters]:
            names.define_or_alias(full)
        assigned: dict[tuple[str, str], dict[str, Assignment]] = {}
        constraints: list[tuple[str, Node]] = []
        properties: list[Property] = []
        for (section, target, body), instance, process in self._rest:
            if section in ("init", "next", "always"):
                for a in self._assignments(section, target, body, instance):  # type: ignore[arg-type]
                    earlier = assigned.setdefault((a.when, a.name), {})
                    if (first := earlier.setdefault(process if a.when == "next" else "", a)) is not a:
                        raise MbtError(
                            f"`{a.target}` is already assigned on line {first.line}. Use one `case`.", a.line
                        )
            elif section == "SPEC":
                about = join(instance, target.value).rstrip(".")
                properties.append(body._replace(formula=names.resolve(body.formula, about), instance=about))
            elif section != "DEFINE":
                constraints.append((section, names.resolve(target, instance)))
        return Smv(
            file=file,
            variables=names.variables,
            defines=names.defines,
            assignments=tuple(map(self._interleaved, assigned.values())),
            constraints=tuple(constraints),
            properties=tuple(sorted(properties, key=lambda p: p.line or 0)),
            names=names,
        )

    def _interleaved(self, by_process: dict[str, Assignment]) -> Assignment:
        """A variable keeps its value while a process runs that does not assign it."""
        first = next(iter(by_process.values()))
        if first.when != "next" or len(self._processes) == 1:
            return first
        ways = [part for process, a in by_process.items() for part in (name(join(process, "running")), a.value)]
        return first._replace(value=Node("case", (*ways, TRUE, name(first.name, first.line)), None, first.line))

    def _assignments(
        self, when: Literal["init", "next", "always"], target: Node, value: Node, instance: str
    ) -> Iterator[Assignment]:
        found = self._names.reference(target, instance)
        if found.op == "name" and found.value in self._names.arrays:
            for n in self._names.arrays[found.value]:
                yield from self._assignments(when, make("[]", target, constant(n)), _element(value, n), instance)
        elif found.op == "name" and found.value in self._names.variables:
            yield Assignment(when, found.value, self._names.resolve(value, instance), target.line)
        else:
            why = "has an index that changes" if found.op == "select" else "is not a variable"
            raise MbtError(f"`{spell(target)}` {why}, so it cannot be assigned.", target.line)

    def _instantiate(self, kind: Node, instance: str, outer: str, process: str, within: tuple[str, ...]) -> None:
        module, names = self._module(kind, within), self._names
        if len(kind.args) != len(module.parameters):
            expected = f"`{kind.value}({', '.join(module.parameters)})`"
            raise MbtError(f"{expected} takes {len(module.parameters)} arguments, not {len(kind.args)}.", kind.line)
        names.instances.add(instance)
        for parameter, actual in zip(module.parameters, kind.args, strict=True):
            self._define(join(instance, parameter), actual, outer)
            names.parameters.add(join(instance, parameter))
        within = (*within, kind.value)
        declarations = list(self._included(module, within))
        for declaration in declarations:
            section, target, body = declaration
            if section == "DEFINE" and target.op == "name":
                self._define(join(instance, target.value), body, instance)
            elif section == "CONSTANTS":
                names.symbols.add(target.value)
            elif not section.endswith("VAR") or section == "INVAR":
                self._rest.append((declaration, instance, process))
        for section, target, body in declarations:
            if section in ("VAR", "IVAR", "FROZENVAR"):
                self._declare(section, names.declared(target, instance), body, instance, process, within)

    def _module(self, kind: Node, within: tuple[str, ...]) -> Module:
        if kind.value not in self._modules:
            advice = did_you_mean(kind.value, [*self._modules.keys() - {"main"}, "boolean"])
            if kind.value.lower() in ("int", "integer", "real"):
                advice = " A number needs bounds, such as `0..100`."
            raise MbtError(f"There is no module or type `{kind.value}`.{advice}", kind.line)
        if kind.value in within:
            raise MbtError(f"The module `{kind.value}` contains itself.", kind.line)
        return self._modules[kind.value]

    def _included(self, module: Module, within: tuple[str, ...]) -> Iterator[Declaration]:
        for declaration in module.declarations:
            if declaration.section == "ISA":
                kind = declaration.target
                yield from self._included(self._module(kind, within), (*within, kind.value))
            else:
                yield declaration

    def _claim(self, full: str, line: int | None) -> None:
        if full in self._names:
            raise MbtError(f"`{full}` is declared twice. Rename one.", line)
        if len(self._names.variables) + len(self._names.instances) > MAX_VARIABLES:
            raise MbtError(f"The model has more than {MAX_VARIABLES:,} variables.", line)

    def _define(self, full: str, body: Node, instance: str) -> None:
        self._claim(full, body.line)
        if body.op == "array":
            self._names.arrays[full] = range(len(body.args))
            for n, element in enumerate(body.args):
                self._define(f"{full}[{n}]", element, instance)
        else:
            self._names.written[full] = body, instance

    def _declare(self, section: str, full: str, kind: Node, outer: str, process: str, within: tuple[str, ...]) -> None:
        names = self._names
        self._claim(full, kind.line)
        if kind.op == "of":
            names.arrays[full] = self._range(kind.args[0], outer)
            for n in names.arrays[full]:
                self._declare(section, f"{full}[{n}]", kind.args[1], outer, process, within)
        elif kind.op in ("module", "process"):
            self._module(kind, within)
            if section != "VAR":
                raise MbtError(f"A module instance is declared under VAR, not {section}.", kind.line)
            if kind.op == "process":
                self._processes.append(full)
            self._instantiate(kind, full, outer, full if kind.op == "process" else process, within)
        elif kind.op == "set":
            values = tuple(dict.fromkeys(arg.value for arg in kind.args))
            truths = [arg.op == "bool" for arg in kind.args]
            if any(truths) and not all(truths):
                raise MbtError("TRUE and FALSE cannot stand with other values in an enumeration.", kind.line)
            names.symbols.update(value for value in values if isinstance(value, str))
            names.variables[full] = Variable(full, tuple(sorted(values)) if all(truths) else values, section, kind.line)
        else:
            domain = BOOLEAN if kind.op == "boolean" else self._range(kind, outer)
            names.variables[full] = Variable(full, domain, section, kind.line)

    def _range(self, kind: Node, instance: str) -> range:
        low, high = (self._names.number(end, instance) for end in kind.args)
        if low > high:
            raise MbtError(f"The range {low}..{high} is empty. Write the smaller bound first.", kind.line)
        if high - low >= 2**32:
            raise MbtError(f"The range {low}..{high} needs more than 32 bits. Narrow it.", kind.line)
        return range(low, high + 1)


def _element(array: Node, index: int) -> Node:
    if array.op == "case":
        return array._replace(args=tuple(_element(a, index) if n % 2 else a for n, a in enumerate(array.args)))
    return make("next", _element(array.args[0], index)) if array.op == "next" else make("[]", array, constant(index))
