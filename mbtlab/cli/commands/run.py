"""run a model's tests on Python code, and shrink each failure"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from mbtlab.cli.options import add_format, budget, show
from mbtlab.cli.suite_options import add_generation, add_harness, generation_options
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_harness(parser)
    parser.add_argument("--suite", metavar="FILE", type=Path, help="run these tests instead of generating some")
    parser.add_argument("--no-shrink", action="store_true", help="report each failing test as it is")
    parser.add_argument(
        "--instances", type=int, default=1, metavar="N", help="run N tests at once, taking turns, to find leaks"
    )
    add_generation(parser)
    add_format(parser)


def run(options: Namespace) -> int:
    import mbtlab
    from mbtlab import suites

    if options.suite and options.cover:
        raise mbtlab.MbtError(gettext("Give either --suite or --cover: stored tests are run as they are."))
    model = mbtlab.load(options.file)
    suite = suites.suite(model, options.suite) if options.suite else model
    generation = {} if options.suite else generation_options(options)
    with redirect_stdout(sys.stderr):  # what the code under test prints must not mix with the result
        result = suites.run(
            suite,
            options.adapter,
            mapping=options.mapping,
            timeout=options.timeout,
            shrink=not options.no_shrink,
            wait=options.wait,
            instances=options.instances,
            cover=options.cover,
            seed=options.seed,
            budget=budget(options),
            **generation,
        )
    show(result, options)
    return result.failed > 0
