"""The subcommands, in the order in which `--help` lists them."""

from argparse import ArgumentParser, Namespace
from typing import Protocol

from mbtlab.cli.commands import (
    check,
    combine,
    convert,
    coverage,
    decide,
    describe,
    diff,
    draw,
    explore,
    generate,
    grade,
    lab,
    lint,
    minimise,
    mutate,
    new,
    release,
    room,
    run,
    simulate,
    site,
    slides,
    validate,
    verify,
)


class Command(Protocol):
    """A module of `commands`. It imports the engines inside `run`, so that `--help` and the others start fast."""

    def configure(self, parser: ArgumentParser) -> None:
        """Add its arguments."""

    def run(self, options: Namespace) -> int:
        """Do its work, and give the exit status."""


COMMANDS: dict[str, Command] = {
    "check": check,
    "combine": combine,
    "convert": convert,
    "coverage": coverage,
    "decide": decide,
    "describe": describe,
    "diff": diff,
    "draw": draw,
    "explore": explore,
    "generate": generate,
    "grade": grade,
    "lab": lab,
    "lint": lint,
    "minimise": minimise,
    "mutate": mutate,
    "new": new,
    "release": release,
    "room": room,
    "run": run,
    "simulate": simulate,
    "site": site,
    "slides": slides,
    "validate": validate,
    "verify": verify,
}
