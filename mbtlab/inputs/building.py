"""Parameters from what a Python caller has: lists of values, functions as constraints, PICT's text, or a model."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, TypeAlias

from mbtlab.core import loading as formats
from mbtlab.core.errors import MbtError
from mbtlab.core.files.source import Source
from mbtlab.core.logic.expr import Expr, all_of, any_of
from mbtlab.core.model import Model
from mbtlab.inputs.model import Constraint, Level, Parameter, Parameters, SubModel
from mbtlab.inputs.pict.constraints import read_constraints
from mbtlab.inputs.values import Values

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
        raise MbtError('Give sub-models with their strengths, as in `{("os", "browser", "font"): 3}`.')
    return replace(
        model,
        constraints=(*model.constraints, *(one for rule in rules for one in _constraints(model, rule))),
        submodels=(*model.submodels, *(SubModel(tuple(names), t) for names, t in (submodels or {}).items())),
    )


def _model(given: Given) -> Parameters:
    if isinstance(given, str) and ("\n" in given or (":" in given and "," in given and not given.endswith(".pict"))):
        given = formats.read(given, ".pict")
    elif isinstance(given, str | PathLike):
        given = formats.load(given)
    if isinstance(given, Parameters):
        return given
    if isinstance(given, Model):
        from mbtlab.inputs.deriving import boundary_model

        return boundary_model(given)
    if not isinstance(given, Mapping):
        raise MbtError(f'Give the values by name, as in `{{"os": ["mac", "linux"]}}`, not a {type(given).__name__}.')
    return Parameters(parameters=tuple(Parameter(str(name), _levels(name, own)) for name, own in given.items()))


def _levels(name: str, values: Any) -> tuple[Level, ...]:
    if isinstance(values, Values):
        values = [value if values.is_valid(value) else Invalid(value) for value in values]
    elif isinstance(values, Set):
        values = sorted(values, key=repr)  # a set's own order changes from run to run
    elif hasattr(values, "boundaries"):
        raise MbtError(f"Choose values from the partitions of `{name}`, with `.boundaries()` or `.representatives()`.")
    elif isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise MbtError(f"The values of `{name}` must be a list, such as `[{values!r}]`.")
    plain = [(one.value, True) if isinstance(one, Invalid) else (one, False) for one in values]
    return tuple(Level(value, (str(value),), negative) for value, negative in plain)


def _constraints(model: Parameters, rule: Rule) -> tuple[Constraint, ...]:
    if isinstance(rule, str):
        lines = Source(rule.rstrip().removesuffix(";") + ";").lines()
        found = read_constraints([line for line in lines if not line.lstrip().startswith("#")], model)
        return tuple(constraint._replace(line=None) for constraint in found)
    if not callable(rule):
        raise MbtError(f"A constraint is a function or PICT's text, not {type(rule).__name__}.")
    names = [name for name, one in inspect.signature(rule).parameters.items() if one.default is one.empty]
    text = f"{getattr(rule, '__name__', 'function').strip('<>')}({', '.join(names)})"
    if len(names) == 1 and model.find(names[0]) is None:
        return (tabulated(model, text, rule),)
    return (tabulated(model, text, lambda row: rule(**{name: row[name] for name in names})),)


class _Unset(BaseException):
    """Passes through a constraint's own `except Exception`."""


class _Row(Mapping[str, Any]):
    def __init__(self, model: Parameters, chosen: Mapping[int, int]) -> None:
        self._model, self._chosen = model, chosen

    def __getitem__(self, name: str) -> Any:
        if (column := self._model.column(name)) not in self._chosen:
            raise _Unset(column)
        return self._model.parameters[column].levels[self._chosen[column]].value

    def __iter__(self) -> Any:
        return iter(self._model.names)

    def __len__(self) -> int:
        return len(self._model.names)


def tabulated(model: Parameters, text: str, allows: Callable[[Mapping[str, Any]], object]) -> Constraint:
    """Call a function with every value of each parameter that it turns out to read."""
    calls = 0

    def expand(chosen: dict[int, int]) -> Expr:
        nonlocal calls
        if (calls := calls + 1) > _MOST_CALLS:
            raise MbtError(f"The constraint `{text}` reads too many parameters at once. Split it into several.")
        try:
            return bool(allows(_Row(model, chosen)))
        except _Unset as unset:
            column = unset.args[0]
        except MbtError:
            raise
        except Exception as error:
            row = ", ".join(f"{model.names[c]} = {model.parameters[c].levels[n]}" for c, n in chosen.items())
            raise MbtError(f"The constraint `{text}` raised {error!r} for {row or 'any row'}.") from error
        parameter, alike = model.parameters[column], dict[Expr, list[int]]()
        for level in range(len(parameter.levels)):
            alike.setdefault(expand(chosen | {column: level}), []).append(level)
        if len(alike) == 1:
            return next(iter(alike))
        return any_of(all_of([any_of(map(parameter.at, levels)), rest]) for rest, levels in alike.items())

    return Constraint(text, expand({}))
