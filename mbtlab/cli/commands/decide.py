"""evaluate a decision table on inputs, such as: age=30 "VIP member=Y" """

import re
from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_format, show


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="TABLE")
    parser.add_argument("inputs", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--decision", metavar="NAME", help="one of the file's several decisions")
    add_format(parser)


def run(options: Namespace) -> int:
    from mbtlab.core.errors import MbtError, in_file
    from mbtlab.core.loading import load
    from mbtlab.core.logic.scan import unquote
    from mbtlab.tables.model import Table

    table = load(options.file)
    with in_file(options.file):
        if not isinstance(table, Table):
            raise MbtError(f"This is {table.called}, and `decide` takes a decision table.")
        inputs = {}
        for pair in options.inputs:
            name, sign, value = pair.rpartition("=") if re.match(r"[^=]*([<>!=]=|= .*=)", pair) else pair.partition("=")
            if not sign:
                raise MbtError(f"Write each input as name=value, not `{pair}`. Quote one that has spaces.")
            inputs[unquote(name)] = unquote(value)
        decision = (table if options.decision is None else table.decision(options.decision)).decide(inputs)
    show(decision, options)
    return bool(decision.problem or not (decision.outputs or decision.table.collects))
