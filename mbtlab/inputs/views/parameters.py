"""Parameters with their values, then the sub-models and constraints."""

from mbtlab.core.pictures.markup import table
from mbtlab.inputs.model import Level, Parameters


def html(model: Parameters) -> str:
    values = table({"parameter": one.name, "values": ", ".join(map(_spell, one.levels))} for one in model.parameters)
    groups = table({"sub-model": ", ".join(one.names), "strength": one.strength or ""} for one in model.submodels)
    return values + groups + table({"constraint": f"`{one.text}`"} for one in model.constraints)


def _spell(level: Level) -> str:
    return " | ".join([str(level), *level.names[1:]]) + f" ({level.weight})" * (level.weight != 1)
