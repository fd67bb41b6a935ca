"""Teach, learn and practise model-based testing. Each name is imported on first use."""

import sys
from typing import TYPE_CHECKING

from mbtlab.core.errors import MbtError
from mbtlab.notations import register_built_in

__version__ = "0.1.0"
__all__ = [
    "Budget",
    "MachineBuilder",
    "MbtError",
    "build_tests",
    "changed",
    "combine",
    "coverage",
    "diff",
    "draw",
    "edit",
    "exercise",
    "explore",
    "export",
    "fixed_point",
    "flatten",
    "generate",
    "hand_in",
    "lint",
    "load",
    "machine",
    "matrix",
    "mutate",
    "practice",
    "progress",
    "read",
    "replay",
    "revise",
    "run",
    "save",
    "simulate",
    "state_table",
    "step",
    "suite",
    "tests",
    "to_text",
    "verify",
]

if TYPE_CHECKING:
    from mbtlab.api import (
        build_tests,
        changed,
        combine,
        coverage,
        diff,
        draw,
        edit,
        exercise,
        explore,
        export,
        fixed_point,
        flatten,
        generate,
        hand_in,
        lint,
        load,
        machine,
        matrix,
        mutate,
        practice,
        progress,
        read,
        replay,
        revise,
        run,
        save,
        simulate,
        state_table,
        step,
        suite,
        tests,
        to_text,
        verify,
    )
    from mbtlab.core.budget import Budget
    from mbtlab.machines.formats.builder import MachineBuilder
else:

    def __getattr__(name: str) -> object:
        if name == "Budget":
            from mbtlab.core.budget import Budget

            return Budget
        if name == "MachineBuilder":
            from mbtlab.machines.formats.builder import MachineBuilder

            return MachineBuilder
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from mbtlab import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted(__all__)


register_built_in()
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    from mbtlab import notebook

    notebook.register(_shell)
