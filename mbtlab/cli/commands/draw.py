"""draw a model as SVG, PNG or PDF"""

from argparse import ArgumentParser, Namespace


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
            raise mbtlab.MbtError(f"This is {model.called}, and only a decision table has a tree.", file=options.file)
        picture = mbtlab.draw(model.tree())
    else:
        picture = mbtlab.draw(mbtlab.lint(model) if options.lint else model)
    picture.save(options.output)
    return 0
