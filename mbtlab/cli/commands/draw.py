"""draw a model as SVG, PNG or PDF"""

from argparse import ArgumentParser, Namespace

from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("-o", "--output", required=True, metavar="OUT")
    parser.add_argument("--lint", action="store_true", help="mark the lint's findings")
    parser.add_argument("--tree", action="store_true", help="draw a decision table as a tree, with its faults marked")


def run(options: Namespace) -> int:
    import mbtlab

    model = mbtlab.load(options.file)
    if options.tree:
        from mbtlab.tables.model import Table

        if not isinstance(model, Table):
            message = gettext("This is {model}, and only a decision table has a tree.", model=model.noun)
            raise mbtlab.MbtError(message, file=options.file)
        picture = mbtlab.draw(model.tree())
    else:
        picture = mbtlab.draw(mbtlab.lint(model) if options.lint else model)
    picture.save(options.output)
    return 0
