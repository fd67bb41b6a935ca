"""Modules as they are written, and the one flat model that their instances make.

Flattening takes two passes. The first walks the instances from `main` and declares every name in full. The second
resolves the expressions, which may use names that are declared later or in other instances.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.messages import gettext
from mbtlab.smv.model.checks import check_model
from mbtlab.smv.model.names import Definition, Names, join
from mbtlab.smv.model.structure import Constraint, Smv
from mbtlab.temporal.syntax.declarations import BOOLEAN, SELECTOR, Assignment, Property, Variable
from mbtlab.temporal.syntax.tree import TRUE, Node, branches, constant, make, name, spell

MAX_VARIABLES = 100_000
VARIABLE_SECTIONS = ("VAR", "IVAR", "FROZENVAR")
_When: TypeAlias = Literal["init", "next", "always"]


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


class _Scope(NamedTuple):
    """Where a declaration stands. `main` is the instance, and the process, with the empty name."""

    instance: str
    process: str
    modules: tuple[str, ...]
    """The modules that enclose it, none of which it may instantiate again."""


def flatten(modules: Mapping[str, Module], file: str | None = None) -> Smv:
    """The flat model of `main`, checked."""
    if "main" not in modules:
        raise MbtError(gettext("There is no `MODULE main`, where an SMV model starts."), 1)
    model = _Flattening(modules).model(file)
    check_model(model)
    return model


class _Flattening:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self._names = Names()
        self._postponed: list[tuple[Declaration, _Scope]] = []
        """What can be read only when every name is known."""
        self._processes = [""]
        self._assigned: dict[tuple[str, str], dict[str, Assignment]] = {}
        """For each `when` and variable, the assignment of each process."""

    def model(self, file: str | None) -> Smv:
        """Run both passes."""
        names = self._names
        self._instantiate(Node("module", (), "main", self._modules["main"].line), "", _Scope("", "", ()))
        if len(self._processes) > 1:
            self._declare_selector()
        self._resolve_defines()

        constraints = []
        properties: list[Property] = []
        for (section, target, body), scope in self._postponed:
            if section in ("init", "next", "always"):
                for assignment in self._assignments(section, target, body, scope.instance):  # type: ignore[arg-type]
                    self._add_assignment(assignment, scope.process)
            elif section == "SPEC":
                about = join(scope.instance, target.value).rstrip(".")
                properties.append(body._replace(formula=names.resolve(body.formula, about), instance=about))
            elif section != "DEFINE":
                constraints.append(Constraint(section, names.resolve(target, scope.instance)))
        return Smv(
            file=file,
            variables=names.variables,
            defines=names.defines,
            assignments=tuple(map(self._interleaved, self._assigned.values())),
            constraints=tuple(constraints),
            properties=tuple(sorted(properties, key=lambda prop: prop.line or 0)),
            names=names,
        )

    # The first pass: declaring names.

    def _instantiate(self, kind: Node, instance: str, outer: _Scope) -> None:
        """Declare all that is in one instance of a module. `kind` has the module's name and the arguments."""
        names = self._names
        module = self._module(kind, outer.modules)
        if len(kind.args) != len(module.parameters):
            message = gettext(
                "`{module}({parameters})` takes {wanted} arguments, not {given}.",
                module=kind.value,
                parameters=", ".join(module.parameters),
                wanted=len(module.parameters),
                given=len(kind.args),
            )
            raise MbtError(message, kind.line)
        names.instances.add(instance)
        for parameter, argument in zip(module.parameters, kind.args, strict=True):
            self._define(join(instance, parameter), argument, outer.instance)
            names.parameters.add(join(instance, parameter))

        process = instance if kind.op == "process" else outer.process
        scope = _Scope(instance, process, (*outer.modules, kind.value))
        declarations = list(self._with_includes(module, scope.modules))
        # Defines come before variables, since the bounds of a type may use them.
        for declaration in declarations:
            section, target, body = declaration
            if section == "DEFINE" and target.op == "name":
                self._define(join(instance, target.value), body, instance)
            elif section == "CONSTANTS":
                names.symbols.add(target.value)
            elif section not in VARIABLE_SECTIONS:
                self._postponed.append((declaration, scope))
        for section, target, body in declarations:
            if section in VARIABLE_SECTIONS:
                self._declare(section, names.declared(target, instance), body, scope)

    def _module(self, kind: Node, enclosing: tuple[str, ...]) -> Module:
        """The module that a type names, which must exist and must not enclose itself."""
        if kind.value not in self._modules:
            if kind.value.lower() in ("int", "integer", "real"):
                advice = " " + gettext("A number needs bounds, such as `0..100`.")
            else:
                advice = did_you_mean(kind.value, [*self._modules.keys() - {"main"}, "boolean"])
            raise MbtError(gettext("There is no module or type `{name}`.", name=kind.value) + advice, kind.line)
        if kind.value in enclosing:
            raise MbtError(gettext("The module `{name}` contains itself.", name=kind.value), kind.line)
        return self._modules[kind.value]

    def _with_includes(self, module: Module, enclosing: tuple[str, ...]) -> Iterator[Declaration]:
        """A module's declarations, with those of another module in place of each `ISA`."""
        for declaration in module.declarations:
            if declaration.section == "ISA":
                kind = declaration.target
                yield from self._with_includes(self._module(kind, enclosing), (*enclosing, kind.value))
            else:
                yield declaration

    def _check_new_name(self, full: str, line: int | None) -> None:
        if full in self._names:
            raise MbtError(gettext("`{name}` is declared twice. Rename one.", name=full), line)
        if len(self._names.variables) + len(self._names.instances) > MAX_VARIABLES:
            raise MbtError(gettext("The model has more than {limit:,} variables.", limit=MAX_VARIABLES), line)

    def _define(self, full: str, body: Node, instance: str) -> None:
        """Declare a define. One that is a list becomes an array, with a define for each element."""
        self._check_new_name(full, body.line)
        if body.op == "array":
            self._names.arrays[full] = range(len(body.args))
            for index, element in enumerate(body.args):
                self._define(f"{full}[{index}]", element, instance)
        else:
            self._names.written[full] = Definition(body, instance)

    def _declare(self, section: str, full: str, kind: Node, scope: _Scope) -> None:
        """Declare a name of the type `kind`: an array, a module instance or a variable."""
        names = self._names
        self._check_new_name(full, kind.line)
        if kind.op == "of":
            indexes, element_kind = kind.args
            names.arrays[full] = self._range(indexes, scope.instance)
            for index in names.arrays[full]:
                self._declare(section, f"{full}[{index}]", element_kind, scope)
        elif kind.op in ("module", "process"):
            self._module(kind, scope.modules)  # an unknown type is the likelier fault, so it is reported first
            if section != "VAR":
                message = gettext("A module instance is declared under VAR, not {section}.", section=section)
                raise MbtError(message, kind.line)
            if kind.op == "process":
                self._processes.append(full)
            self._instantiate(kind, full, scope)
        elif kind.op == "set":
            values = _enumeration(kind)
            names.symbols.update(value for value in values if isinstance(value, str))
            names.variables[full] = Variable(full, values, section, kind.line)
        else:
            domain = BOOLEAN if kind.op == "boolean" else self._range(kind, scope.instance)
            names.variables[full] = Variable(full, domain, section, kind.line)

    def _range(self, kind: Node, instance: str) -> range:
        low, high = (self._names.number(end, instance) for end in kind.args)
        if low > high:
            message = gettext("The range {low}..{high} is empty. Write the smaller bound first.", low=low, high=high)
            raise MbtError(message, kind.line)
        if high - low >= 2**32:
            message = gettext("The range {low}..{high} needs more than 32 bits. Narrow it.", low=low, high=high)
            raise MbtError(message, kind.line)
        return range(low, high + 1)

    def _declare_selector(self) -> None:
        """Add the hidden input that chooses which process takes a step, and each process's `running`."""
        names = self._names
        selector = Variable(SELECTOR, tuple(process or "main" for process in self._processes), "IVAR")
        names.variables = {SELECTOR: selector, **names.variables}
        for process in self._processes:
            running = join(process, "running")
            is_chosen = make("=", name(SELECTOR), constant(process or "main"))
            self._define(running, is_chosen, "")
            names.defines[running] = is_chosen

    # The second pass: resolving expressions.

    def _resolve_defines(self) -> None:
        """Declare the defines that reach into other instances, such as `left.ack := …`, and then resolve them all."""
        names = self._names
        for (section, target, body), scope in self._postponed:
            if section == "DEFINE":
                self._define(names.declared(target, scope.instance), body, scope.instance)
        for full in list(names.written):
            if full not in names.parameters:
                names.define_or_alias(full)

    def _assignments(self, when: _When, target: Node, value: Node, instance: str) -> Iterator[Assignment]:
        """One assignment, or if the target is a whole array, one for each element."""
        names = self._names
        found = names.reference(target, instance)
        if found.op == "name" and found.value in names.arrays:
            for index in names.arrays[found.value]:
                yield from self._assignments(
                    when, make("[]", target, constant(index)), _element(value, index), instance
                )
        elif found.op == "name" and found.value in names.variables:
            yield Assignment(when, found.value, names.resolve(value, instance), target.line)
        elif found.op == "select":
            message = gettext("`{target}` has an index that changes, so it cannot be assigned.", target=spell(target))
            raise MbtError(message, target.line)
        else:
            message = gettext("`{target}` is not a variable, so it cannot be assigned.", target=spell(target))
            raise MbtError(message, target.line)

    def _add_assignment(self, assignment: Assignment, process: str) -> None:
        """Each process may assign a variable's `next` once. Any other assignment is made once in all."""
        by_process = self._assigned.setdefault((assignment.when, assignment.name), {})
        owner = process if assignment.when == "next" else ""
        if owner in by_process:
            message = gettext(
                "`{target}` is already assigned on line {line}. Use one `case`.",
                target=assignment.target,
                line=by_process[owner].line,
            )
            raise MbtError(message, assignment.line)
        by_process[owner] = assignment

    def _interleaved(self, by_process: dict[str, Assignment]) -> Assignment:
        """The processes' assignments to one variable as one `case`. It keeps its value while any other process runs."""
        first = next(iter(by_process.values()))
        if first.when != "next" or len(self._processes) == 1:
            return first
        args = []
        for process, assignment in by_process.items():
            args += [name(join(process, "running")), assignment.value]
        args += [TRUE, name(first.name, first.line)]
        return first._replace(value=Node("case", tuple(args), None, first.line))


def _enumeration(kind: Node) -> tuple[Any, ...]:
    """The values of a type such as `{idle, busy}`, each once."""
    values = tuple(dict.fromkeys(arg.value for arg in kind.args))
    is_boolean = [arg.op == "bool" for arg in kind.args]
    if all(is_boolean):
        return tuple(sorted(values))
    if any(is_boolean):
        raise MbtError(gettext("TRUE and FALSE cannot stand with other values in an enumeration."), kind.line)
    return values


def _element(array: Node, index: int) -> Node:
    """One element of an expression that gives a whole array. The index goes inside any `case` or `next`."""
    if array.op == "case":
        args = []
        for condition, result in branches(array):
            args += [condition, _element(result, index)]
        return array._replace(args=tuple(args))
    if array.op == "next":
        return make("next", _element(array.args[0], index))
    return make("[]", array, constant(index))
