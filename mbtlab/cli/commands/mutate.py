"""seed faults in a model, and see which of them a suite catches"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mbtlab.cli.options import add_budget, add_format, budget, show
from mbtlab.cli.suite_options import add_threshold


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("suite", metavar="SUITE", type=Path, nargs="?", help="without one, compare the criteria")
    parser.add_argument("--plot", metavar="OUT", help="draw faults against steps, as .svg, .png or .pdf")
    parser.add_argument("--most", type=int, default=500, metavar="N", help="the most mutants (default: 500)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="picks among more than that")
    add_threshold(parser)
    add_format(parser)
    add_budget(parser)


def run(options: Namespace) -> int:
    import mbtlab
    from mbtlab.suites.scores import Tradeoff

    model = mbtlab.load(options.file)
    result = mbtlab.mutate(model, options.suite, most=options.most, seed=options.seed, budget=budget(options))
    # The score of one suite is plotted and judged as a comparison of one.
    compared = result if isinstance(result, Tradeoff) else Tradeoff({options.suite.name: result})
    if options.plot:
        mbtlab.draw(compared).save(options.plot)
    show(result, options)
    return any(score.percent < options.fail_under for score in compared.scores.values())
