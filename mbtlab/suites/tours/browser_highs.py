"""HiGHS in a browser: what `program.py` uses of `highspy`, under the same names, on the solver's WebAssembly build."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import js
import mbtlab_worker
from pyodide.ffi import create_proxy, to_js

# The numbers of HiGHS's C interface.
HighsVarType = SimpleNamespace(kInteger=1)
HighsModelStatus = SimpleNamespace(kOptimal=7)
SolutionStatus = SimpleNamespace(kSolutionStatusFeasible=2)
_MIP_INTERRUPT = 6
_INFO = (
    "simplex_iteration_count",
    "ipm_iteration_count",
    "mip_dual_bound",
    "objective_function_value",
    "primal_solution_status",
)
Numbers = Sequence[float]


class Highs:
    def __init__(self) -> None:
        self._model = mbtlab_worker.highs().createModel()
        self._listeners: list[Callable[[Any], None]] = []
        self.cbMipInterrupt = SimpleNamespace(subscribe=self._listeners.append)

    def __del__(self) -> None:
        self._model.dispose()

    def setOptionValue(self, name: str, value: object) -> None:
        self._model.options.set(name, value)

    def addVars(self, count: int, lower: Numbers, upper: Numbers) -> None:
        self._model.addVars(to_js(lower), to_js(upper))

    def changeColsCost(self, count: int, columns: Numbers, costs: Numbers) -> None:
        self._change(self._model.changeColsCost, columns, costs)

    def changeColsBounds(self, count: int, columns: Numbers, lower: Numbers, upper: Numbers) -> None:
        self._change(self._model.changeColsBounds, columns, lower, upper)

    def changeColsIntegrality(self, count: int, columns: Numbers, types: Numbers) -> None:
        self._change(self._model.changeColsIntegrality, columns, types)

    def _change(self, method: Any, columns: Numbers, *values: Numbers) -> None:
        """This build takes the columns only in rising order."""
        if columns:
            rows = sorted(zip(columns, *values, strict=True))
            ordered_columns, *ordered_values = map(list, zip(*rows, strict=True))
            method(_object({"kind": "set", "indices": ordered_columns}), *map(to_js, ordered_values))

    def addRows(
        self, count: int, lower: Numbers, upper: Numbers, terms: int, starts: Numbers, columns: Numbers, values: Numbers
    ) -> None:
        if count:
            shape = {"format": "csr", "numRows": count, "numCols": self._model.getDimensions().numCols}
            matrix = {**shape, "starts": [*starts, terms], "indices": columns, "values": values}
            self._model.addRows(_object({"lower": lower, "upper": upper, "matrix": matrix}))

    def getNumNz(self) -> int:
        return int(self._model.getDimensions().numNonzeros)

    def getNumRow(self) -> int:
        return int(self._model.getDimensions().numRows)

    def run(self) -> None:
        with_listeners = create_proxy(self._tell_listeners)
        try:
            self._model.run(_object({str(_MIP_INTERRUPT): with_listeners}))
        finally:
            with_listeners.destroy()

    def _tell_listeners(self, native_event: Any) -> None:
        event = SimpleNamespace(data_in=SimpleNamespace(user_interrupt=False))
        for listener in self._listeners:
            listener(event)
        if event.data_in.user_interrupt:
            native_event.interrupt()

    def getInfo(self) -> SimpleNamespace:
        return SimpleNamespace(**{name: self._model.info.get(name) for name in _INFO})

    def getModelStatus(self) -> int:
        return int(self._model.getModelStatus())

    def getSolution(self) -> SimpleNamespace:
        return SimpleNamespace(col_value=self._model.getSolution().colValue.to_py())


def _object(fields: dict[str, Any]) -> Any:
    return to_js(fields, dict_converter=js.Object.fromEntries)
