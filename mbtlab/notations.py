"""The built-in notations. None is imported until a model of its kind, or a file that may hold one, is met."""

from typing import Any

from mbtlab.core.notation import Notation, register


def _machines() -> Notation[Any]:
    from mbtlab.machines.notation import MachineNotation

    return MachineNotation()


def _inputs() -> Notation[Any]:
    from mbtlab.inputs.notation import ParametersNotation

    return ParametersNotation()


def _smv() -> Notation[Any]:
    from mbtlab.smv.notation import SmvNotation

    return SmvNotation()


def _tables() -> Notation[Any]:
    from mbtlab.tables.notation import TableNotation

    return TableNotation()


def _processes() -> Notation[Any]:
    from mbtlab.processes.notation import ProcessNotation

    return ProcessNotation()


def _nets() -> Notation[Any]:
    from mbtlab.nets.notation import NetNotation

    return NetNotation()


def _layers() -> Notation[Any]:
    from mbtlab.layers.notation import LayersNotation

    return LayersNotation()


def register_built_in() -> None:
    """Text with no suffix is offered to the last of these first, so those with the plainest signs come last."""
    register("parameters", _inputs)
    register("smv", _smv)
    register("table", _tables)
    register("machine", _machines)
    register("process", _processes)
    register("net", _nets)
    register("layered", _layers)
