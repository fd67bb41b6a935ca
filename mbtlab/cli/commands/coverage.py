"""measure a suite against a coverage criterion"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mbtlab.cli.options import add_format, budget, show
from mbtlab.cli.suite_options import add_criterion, add_threshold, net_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "suite", metavar="SUITE", type=Path, help="JSON, a sheet of steps, or text with one test a line"
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="write requirements against tests, as .xlsx or .csv")
    add_criterion(parser)
    add_threshold(parser)
    add_format(parser)


def run(options: Namespace) -> int:
    import mbtlab

    model = mbtlab.load(options.file)
    measured = mbtlab.coverage(
        model, options.suite, options.cover, unseen=options.unseen, budget=budget(options), **net_options(options)
    )
    if options.output:
        mbtlab.matrix(model, options.suite, budget=budget(options)).save(options.output)
    show(measured, options)
    leaves_the_model = any(departure.ends for departure in measured.departures)
    return measured.percent < options.fail_under or leaves_the_model
