"""find the fewest rules that decide as a table does"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import progress
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="TABLE")
    parser.add_argument("-o", "--output", metavar="OUT", help="default: CSV on standard output")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--overlap", action="store_true", help="let rules that agree share inputs")
    how.add_argument("--expand", action="store_true", help="do the opposite: write a rule for each combination")


def run(options: Namespace) -> int:
    from mbtlab.core.errors import MbtError, in_file
    from mbtlab.core.loading import load, save, to_text
    from mbtlab.tables.model import Table

    table = load(options.file)
    with in_file(options.file):
        if not isinstance(table, Table):
            raise MbtError(gettext("This is {model}, and `minimise` takes a decision table.", model=table.noun))
        if options.expand:
            progress(repr(table.checksum()))
            table = table.expand()
        else:
            minimised = table.minimise(overlap=options.overlap)
            progress(repr(minimised))
            table = minimised.table
        if options.output:
            save(table, options.output)
        else:
            print(to_text(table), end="")
    return 0
