"""The editor and the simulator of each kind of model. Each is imported only when it is opened, with its notation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext

if TYPE_CHECKING:
    from mbtlab.widgets.editor import Editor
    from mbtlab.widgets.simulator import Simulator


def editor_for(kind: str) -> type[Editor]:
    """A kind that has no editor of its own gets the plain one, for text."""
    match kind:
        case "machine":
            from mbtlab.widgets.machine_editor import MachineEditor

            return MachineEditor
        case "table":
            from mbtlab.widgets.table_editor import TableEditor

            return TableEditor
        case "parameters":
            from mbtlab.widgets.parameters_editor import ParametersEditor

            return ParametersEditor
        case "process":
            from mbtlab.widgets.process_editor import ProcessEditor

            return ProcessEditor
        case "net":
            from mbtlab.widgets.text_editors import NetEditor

            return NetEditor
        case "layered":
            from mbtlab.widgets.text_editors import LayersEditor

            return LayersEditor
        case "smv":
            raise MbtError(gettext("There is no editor for SMV. Edit it in a `%%model` cell, which shows its picture."))
        case _:
            from mbtlab.widgets.editor import Editor

            return Editor


def simulator_for(kind: str) -> type[Simulator]:
    """A kind that has no simulator of its own gets the plain one, with a button for each event."""
    match kind:
        case "net":
            from mbtlab.widgets.net_simulator import NetSimulator

            return NetSimulator
        case _:
            from mbtlab.widgets.simulator import Simulator

            return Simulator
