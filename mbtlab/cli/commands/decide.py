"""evaluate a decision table on inputs, such as: age=30 "VIP member=Y" """

import re
from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_format, show
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="TABLE")
    parser.add_argument("inputs", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--decision", metavar="NAME", help="one of the file's several decisions")
    add_format(parser)


def run(options: Namespace) -> int:
    from mbtlab.core.loading import load
    from mbtlab.tables.model import Table

    table = load(options.file)
    with in_file(options.file):
        if not isinstance(table, Table):
            raise MbtError(gettext("This is {model}, and `decide` takes a decision table.", model=table.noun))
        inputs = dict(map(_name_and_value, options.inputs))
        if options.decision is not None:
            table = table.decision(options.decision)
        decision = table.decide(inputs)
    show(decision, options)
    return not decision.is_decided


def _name_and_value(word: str) -> tuple[str, str]:
    """Cut at the first `=`, or at the last where the name is itself a comparison, as in `amount >= 50=Y`."""
    from mbtlab.core.logic.scan import unquote

    name_compares = re.match(r"[^=]*([<>!=]=|= .*=)", word)
    name, sign, value = word.rpartition("=") if name_compares else word.partition("=")
    if not sign:
        raise MbtError(gettext("Write each input as name=value, not `{word}`. Quote one that has spaces.", word=word))
    return unquote(name), unquote(value)
