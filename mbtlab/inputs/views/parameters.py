"""Parameters with their values, then the sub-models and constraints."""

from mbtlab.core.messages import gettext
from mbtlab.core.pictures.markup import table
from mbtlab.inputs.model import Level, Parameters


def html(model: Parameters) -> str:
    values = table(
        {gettext("parameter"): one.name, gettext("values"): ", ".join(map(_spell, one.levels))}
        for one in model.parameters
    )
    groups = table(
        {gettext("sub-model"): ", ".join(one.names), gettext("strength"): one.strength or ""} for one in model.submodels
    )
    return values + groups + table({gettext("constraint"): f"`{one.text}`"} for one in model.constraints)


def _spell(level: Level) -> str:
    """A value as PICT writes it, with its aliases and its weight."""
    names = " | ".join([str(level), *level.names[1:]])
    return names if level.weight == 1 else f"{names} ({level.weight})"
