"""The functions that `mbtlab` offers. Each checks its arguments, imports its engine, and hands over to it.

Their examples are tested, with `mbt` as this package.
"""

from mbtlab.api.models import (
    changed,
    diff,
    draw,
    explore,
    flatten,
    lint,
    load,
    machine,
    read,
    replay,
    save,
    state_table,
    to_text,
    verify,
)
from mbtlab.api.teaching import build_tests, edit, exercise, fixed_point, hand_in, practice, progress, simulate, step
from mbtlab.api.testing import combine, coverage, export, generate, matrix, mutate, run, suite, tests

__all__ = [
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
