"""Parameters from what a Python caller has: lists of values, functions as constraints, PICT's text, or a model."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from typing import Any, TypeAlias

from mbtlab.core import loading as formats
from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.logic.domain import exact
from mbtlab.core.logic.expr import Expr, Op, all_of, any_of, substitute, variables
from mbtlab.core.logic.show import show
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model
from mbtlab.inputs.deriving import ByInput, conditions_of, partitions_of
from mbtlab.inputs.model import Constraint, Level, Parameter, Parameters, SubModel
from mbtlab.inputs.pict.constraints import read_constraints
from mbtlab.inputs.values import Partitions, Values

Given: TypeAlias = Model | Mapping[str, Iterable[Any]] | str | PathLike[str]
Rule: TypeAlias = str | Callable[..., object]
_MOST_CALLS = 200_000


@dataclass(frozen=True)
class Invalid:
    """Marks a value as negative, as `~` does in PICT's text."""

    value: Any


def parameters(
    given: Given, constraints: Rule | Iterable[Rule] = (), submodels: Mapping[Sequence[str], int] | None = None
) -> Parameters:
    """A model of parameters, with more constraints and sub-models if there are any."""
    model = _model(given)
    rules = [constraints] if isinstance(constraints, str) or callable(constraints) else list(constraints)
    if not rules and not submodels:
        return model
    if not isinstance(submodels or {}, Mapping) or any(isinstance(names, str) for names in submodels or ()):
        raise MbtError(gettext('Give sub-models with their strengths, as in `{("os", "browser", "font"): 3}`.'))
    more_constraints = [constraint for rule in rules for constraint in _constraints(model, rule)]
    more_submodels = [SubModel(tuple(names), strength) for names, strength in (submodels or {}).items()]
    return replace(
        model, constraints=(*model.constraints, *more_constraints), submodels=(*model.submodels, *more_submodels)
    )


def _model(given: Given) -> Parameters:
    """The parameters in PICT's text, in a file, in a mapping, or at the boundaries of another model's inputs."""
    if isinstance(given, str) and _is_pict_text(given):
        given = formats.read(given, ".pict")
    elif isinstance(given, str | PathLike):
        given = formats.load(given)
    if isinstance(given, Parameters):
        return given
    if isinstance(given, Model):
        return _boundary_model(given)
    if not isinstance(given, Mapping):
        raise MbtError(
            gettext(
                'Give the values by name, as in `{{"os": ["mac", "linux"]}}`, not a {type}.', type=type(given).__name__
            )
        )
    return Parameters(parameters=tuple(Parameter(str(name), _levels(name, values)) for name, values in given.items()))


def _is_pict_text(text: str) -> bool:
    """Whether it is a model, such as `os: mac, linux`, rather than a path."""
    return "\n" in text or (":" in text and "," in text and not text.endswith(".pict"))


def _boundary_model(model: Model) -> Parameters:
    """The boundary values of a model's inputs, with what it assumes about them as constraints."""
    boundaries = _model(partitions_of(model).boundaries())
    _, _, assumptions, dates = conditions_of(model)

    def allows(assumption: Expr, row: Mapping[str, Any]) -> bool:
        values: dict[str, Any] = {}
        inputs = [var for var in variables(assumption) if var.name in boundaries.names]
        for var in inputs:
            read = dates[var.name].read if var.name in dates else exact
            values[var.name] = read(row[var.name])
        if not all(var.domain.holds(values[var.name]) for var in inputs):
            return True  # an invalid value is there to be tried, whatever is assumed
        return substitute(assumption, values) is not False

    constraints = []
    for assumption in assumptions:
        conjuncts = assumption.args if isinstance(assumption, Op) and assumption.op == "and" else [assumption]
        constraints += [
            tabulated(boundaries, show(part), partial(allows, part)) for part in conjuncts if part is not True
        ]
    return replace(boundaries, name=model.name, constraints=tuple(constraints))


def _levels(name: str, values: Any) -> tuple[Level, ...]:
    """One parameter's levels. Those marked `Invalid`, or taken from an invalid partition, are negative."""
    if isinstance(values, Values):
        values = [value if values.is_valid(value) else Invalid(value) for value in values]
    elif isinstance(values, Set):
        values = sorted(values, key=repr)  # a set's own order changes from run to run
    elif isinstance(values, Partitions | ByInput):
        raise MbtError(
            gettext(
                "Choose values from the partitions of `{name}`, with `.boundaries()` or `.representatives()`.",
                name=name,
            )
        )
    elif isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise MbtError(
            gettext("The values of `{name}` must be a list, such as `[{value}]`.", name=name, value=repr(values))
        )
    return tuple(map(_level, values))


def _level(value: Any) -> Level:
    if isinstance(value, Invalid):
        return Level(value.value, (str(value.value),), negative=True)
    return Level(value, (str(value),))


def _constraints(model: Parameters, rule: Rule) -> tuple[Constraint, ...]:
    """The constraints in PICT's text, or the one that a function is.

    A function takes parameters by their names, or else the whole row as its one argument.
    """
    if isinstance(rule, str):
        lines = Source(rule.rstrip().removesuffix(";") + ";").lines()
        found = read_constraints([line for line in lines if not line.lstrip().startswith("#")], model)
        return tuple(constraint._replace(line=None) for constraint in found)
    if not callable(rule):
        raise MbtError(gettext("A constraint is a function or PICT's text, not {type}.", type=type(rule).__name__))
    names = [name for name, one in inspect.signature(rule).parameters.items() if one.default is one.empty]
    text = f"{getattr(rule, '__name__', 'function').strip('<>')}({', '.join(names)})"
    if len(names) == 1 and model.find(names[0]) is None:
        return (tabulated(model, text, rule),)
    return (tabulated(model, text, lambda row: rule(**{name: row[name] for name in names})),)


class _Unset(BaseException):
    """A constraint read a column that has no level yet. It passes through the constraint's own `except Exception`."""


class _Row(Mapping[str, Any]):
    """A row in which only some columns have a level so far."""

    def __init__(self, model: Parameters, chosen: Mapping[int, int]) -> None:
        self._model, self._chosen = model, chosen

    def __getitem__(self, name: str) -> Any:
        column = self._model.column(name)
        if column not in self._chosen:
            raise _Unset(column)
        return self._model.parameters[column].levels[self._chosen[column]].value

    def __iter__(self) -> Any:
        return iter(self._model.names)

    def __len__(self) -> int:
        return len(self._model.names)


def tabulated(model: Parameters, text: str, allows: Callable[[Mapping[str, Any]], object]) -> Constraint:
    """Turn a function into a constraint, by building its decision tree.

    It is called with an empty row. Whenever it reads a parameter that has no value yet, it is called again with each.
    """
    calls = 0

    def expand(chosen: dict[int, int]) -> Expr:
        """The condition on the other columns, given these levels."""
        nonlocal calls
        calls += 1
        if calls > _MOST_CALLS:
            raise MbtError(
                gettext("The constraint `{text}` reads too many parameters at once. Split it into several.", text=text)
            )
        try:
            return bool(allows(_Row(model, chosen)))
        except _Unset as unset:
            column = unset.args[0]
        except MbtError:
            raise
        except Exception as error:
            raise _raised(model, text, chosen, error) from error
        # Branch on that column. Levels that lead to the same condition share a branch.
        parameter = model.parameters[column]
        branches: dict[Expr, list[int]] = {}
        for level in range(len(parameter.levels)):
            branches.setdefault(expand(chosen | {column: level}), []).append(level)
        if len(branches) == 1:
            return next(iter(branches))
        return any_of(all_of([any_of(map(parameter.at, levels)), rest]) for rest, levels in branches.items())

    return Constraint(text, expand({}))


def _raised(model: Parameters, text: str, chosen: Mapping[int, int], error: Exception) -> MbtError:
    """The error for a constraint that raised one of its own."""
    if not chosen:
        return MbtError(gettext("The constraint `{text}` raised {error} for any row.", text=text, error=repr(error)))
    row = ", ".join(
        f"{model.names[column]} = {model.parameters[column].levels[level]}" for column, level in chosen.items()
    )
    return MbtError(gettext("The constraint `{text}` raised {error} for {row}.", text=text, error=repr(error), row=row))
