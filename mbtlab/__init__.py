"""Teach, learn and practise model-based testing. Each name is imported on first use."""

import sys
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Budget": "budget:Budget",
    "MachineBuilder": "formats.builder:MachineBuilder",
    "MbtError": "errors:MbtError",
    "build_tests": "widgets.suite_builder:build_tests",
    "combine": "inputs:combine",
    "coverage": "suites:coverage",
    "diff": "suites:diff",
    "draw": "views:draw",
    "edit": "widgets:edit",
    "exercise": "widgets:exercise",
    "explore": "temporal:explore",
    "export": "suites:export",
    "fixed_point": "widgets.fixed_point:FixedPoints",
    "flatten": "models.machine.flatten:flatten",
    "generate": "suites:generate",
    "hand_in": "widgets.hand_in:HandIn",
    "lint": "linter:lint",
    "load": "formats:load",
    "machine": "formats:machine",
    "mutate": "suites:mutate",
    "practice": "widgets:practice",
    "progress": "course.progress:progress",
    "read": "formats:read",
    "replay": "statespace:replay",
    "run": "suites:run",
    "save": "formats:save",
    "simulate": "widgets:simulate",
    "state_table": "views.state_table:state_table",
    "suite": "suites:suite",
    "to_text": "formats:to_text",
    "verify": "temporal:verify",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, attribute = _HOMES[name].split(":")
    value = getattr(import_module(f"{__name__}.{module}"), attribute)
    if not isinstance(value, type):
        value = import_module(f"{__name__}.arguments").checked(value)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return sorted(__all__)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    import_module(f"{__name__}.notebook").register(_shell)
