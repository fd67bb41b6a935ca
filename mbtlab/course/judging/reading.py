"""Reading the machines of an exercise and of an answer."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.logic.expr import Expr, variables
from mbtlab.core.logic.parse import parse_domain
from mbtlab.course.exercise import ExerciseError, Part
from mbtlab.course.naming import Glossary
from mbtlab.machines.formats import fsm
from mbtlab.machines.model import Machine, Variable


def machine_of(part: Part, key: str) -> Machine:
    return authored(part, part.needs(key))


def authored(part: Part, text: str) -> Machine:
    """A machine that the exercise's author wrote."""
    try:
        if text not in part.cache:
            part.cache[text] = with_fixed_inputs(part, _machine(str(text)))
        machine: Machine = part.cache[text]
        return machine
    except MbtError as error:
        raise ExerciseError(f"A model in the part `{part.name}` cannot be read: {error}") from None


def read_answer(part: Part, answer: Any) -> Machine:
    """A learner's machine, on the inputs that the exercise fixes and without waivers."""
    if not isinstance(answer, str):
        raise MbtError("Give the model as text, one transition a line.")
    machine = _machine(answer)
    return replace(with_fixed_inputs(part, machine), waivers=()).with_source(machine.source)


def with_fixed_inputs(part: Part, machine: Machine) -> Machine:
    """The exercise says what its `inputs` range over, whatever the machine declares or assumes."""
    domains = {name: parse_domain(str(text)) for name, text in (part.spec.get("inputs") or {}).items()}
    meaning = Glossary(domains, part.spec.get("aka"))
    for variable in machine.variables:
        if meaning(variable.name):
            raise MbtError(f"`{variable.name}` is an input here: the tester picks it, and the model cannot set it.")
    fixed: dict[str, Variable] = {}
    env: dict[str, Expr] = {}
    for own in machine.inputs:
        if name := meaning(own.name):
            if own.domain.kind != domains[name].kind and not (own.domain.numeric and domains[name].numeric):
                raise MbtError(f"`{own.name}` takes {domains[name]} here, and the model uses it in another way.")
            env[own.name] = fixed.setdefault(name, replace(own, domain=domains[name], declared=True)).var
    if not env:
        return machine
    return replace(
        machine.substituted(env),
        inputs=(*fixed.values(), *(own for own in machine.inputs if own.name not in env)),
        assumptions=tuple(a for a in machine.assumptions if not any(var.name in env for var in variables(a))),
        assumed=tuple(note for note in machine.assumed if not any(note.startswith(f"`{name}`") for name in env)),
    )


@lru_cache(maxsize=64)
def _machine(text: str) -> Machine:
    return fsm.read(Source(text))
