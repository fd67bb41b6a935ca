"""Reading the machines of an exercise and of an answer."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.logic.expr import Expr, variables
from mbtlab.core.logic.parse import parse_domain
from mbtlab.core.messages import gettext
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.naming import Glossary
from mbtlab.machines.formats import fsm
from mbtlab.machines.model import Machine, Variable


def machine_of(part: Part, key: str) -> Machine:
    """The machine that stands under a key of the part."""
    return authored(part, part.needs(key))


def authored(part: Part, text: str) -> Machine:
    """A machine that the exercise's author wrote."""
    try:
        return part.once(text, lambda: with_fixed_inputs(part, _machine(str(text))))
    except MbtError as error:
        raise ExerciseError(
            gettext("A model in the part `{part}` cannot be read: {cause}", part=part.name, cause=error)
        ) from None


def read_answer(part: Part, answer: Any) -> Machine:
    """A learner's machine, on the inputs that the exercise fixes and without waivers."""
    if not isinstance(answer, str):
        raise MbtError(gettext("Give the model as text, one transition a line."))
    machine = _machine(answer)
    return replace(with_fixed_inputs(part, machine), waivers=()).with_source(machine.source)


def with_fixed_inputs(part: Part, machine: Machine) -> Machine:
    """The exercise says what its `inputs` range over, whatever the machine declares or assumes."""
    domains = {name: parse_domain(str(text)) for name, text in (part.spec.get("inputs") or {}).items()}
    meaning = Glossary(domains, part.spec.get("aka"))
    for variable in machine.variables:
        if meaning(variable.name):
            raise MbtError(
                gettext(
                    "`{name}` is an input here: the tester picks it, and the model cannot set it.", name=variable.name
                )
            )

    fixed: dict[str, Variable] = {}  # by the exercise's name, so that two names for one input become one
    replaced: dict[str, Expr] = {}  # by the machine's name
    for own in machine.inputs:
        name = meaning(own.name)
        if not name:
            continue
        domain = domains[name]
        if own.domain.kind != domain.kind and not (own.domain.numeric and domain.numeric):
            raise MbtError(
                gettext(
                    "`{name}` takes {values} here, and the model uses it in another way.", name=own.name, values=domain
                )
            )
        fixed.setdefault(name, replace(own, domain=domain, declared=True))
        replaced[own.name] = fixed[name].var
    if not replaced:
        return machine

    def is_about_others(assumption: Expr) -> bool:
        return not any(var.name in replaced for var in variables(assumption))

    # The notes on what was guessed of these inputs no longer hold. In any language they quote the input's name.
    notes = tuple(note for note in machine.assumed if not any(f"`{name}`" in note for name in replaced))
    return replace(
        machine.substituted(replaced),
        inputs=(*fixed.values(), *(own for own in machine.inputs if own.name not in replaced)),
        assumptions=tuple(filter(is_about_others, machine.assumptions)),
        assumed=notes,
    )


@lru_cache(maxsize=64)
def _machine(text: str) -> Machine:
    return fsm.read(Source(text))
