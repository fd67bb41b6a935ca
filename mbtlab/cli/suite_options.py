"""The options that the commands on suites share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from mbtlab.cli.options import add_budget


def add_criterion(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cover",
        action="append",
        metavar="CRITERION",
        help="states, transitions, all-transitions (a machine's default), 1-switch, 2-switch, ..., round-trips, "
        "conditions, mcdc, boundaries; rules for a table; tasks, flows, paths for a process; reachability-tree "
        "(a net's default), transitions, states, depth, goals, assertions, deadlocks, sequences for a net. "
        "Any of these models also has faults (the default of run), and requirements if it states some. "
        "Repeat it for several",
    )
    parser.add_argument(
        "--unseen",
        action="append",
        default=[],
        metavar="WHAT",
        help="for --cover faults: what the tests cannot see, which is state, outputs, refusals or a variable",
    )
    parser.add_argument("--negative", action="store_true", help="for a net: add the firings that must be refused")
    parser.add_argument("--depth", type=int, metavar="N", help="for a net: go no further than N steps")
    add_budget(parser)


def net_options(options: Namespace) -> dict[str, Any]:
    """The options for nets that were given, since other kinds of model take none."""
    given = {name: value for name, value in vars(options).items() if name in ("negative", "depth", "sequences")}
    return {name: value for name, value in given.items() if value is not None and value is not False}


def add_generation(parser: ArgumentParser) -> None:
    add_criterion(parser)
    parser.add_argument("--sequences", type=Path, metavar="FILE", help="for a net: the sequences to make tests of")
    parser.add_argument("--max-length", type=int, metavar="N", help="the most steps in one test")
    parser.add_argument("--steps", type=int, default=100, metavar="N", help="for --cover random (default: 100)")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="picks the inputs that are left free (default: 0)"
    )


def generation_options(options: Namespace) -> dict[str, Any]:
    """What the options of `add_generation` ask of `generate`, besides the criterion, the seed and the budget."""
    return {"max_length": options.max_length, "steps": options.steps, "unseen": options.unseen, **net_options(options)}


def add_harness(parser: ArgumentParser) -> None:
    parser.add_argument("--adapter", metavar="FILE.py:CLASS", help="the class that drives the code under test")
    parser.add_argument("--mapping", metavar="FILE", help="ties the model's names to the code's")
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=5,
        metavar="SECONDS",
        help="for each step (default: 5); with 0 there is no limit, and the code stays on the main thread",
    )
    parser.add_argument(
        "--wait",
        type=float,
        default=0,
        metavar="SECONDS",
        help="how long the expected state, or an event that the system causes, may take to arrive (default: 0)",
    )


def seconds(text: str) -> float | None:
    """A time limit. 0 stands for none."""
    return float(text) or None


def add_threshold(parser: ArgumentParser) -> None:
    parser.add_argument("--fail-under", type=float, default=0, metavar="PERCENT", help="exit with 1 below this")
