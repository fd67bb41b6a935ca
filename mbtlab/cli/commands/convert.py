"""write a model in the format that OUT's suffix names"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_budget, budget


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("output", metavar="OUT")
    parser.add_argument("--flatten", action="store_true", help="remove nesting")
    add_budget(parser)


def run(options: Namespace) -> int:
    import mbtlab
    from mbtlab.core.errors import in_file

    model = mbtlab.load(options.file)
    with in_file(options.file):
        mbtlab.save(mbtlab.flatten(model, budget=budget(options)) if options.flatten else model, options.output)
    return 0
