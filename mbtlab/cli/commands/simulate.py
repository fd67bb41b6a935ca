"""run a model on events, such as: tag_card "unplug(charged=3)" """

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_format, show


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("events", nargs="*", metavar="EVENT")
    add_format(parser)


def run(options: Namespace) -> int:
    import mbtlab
    from mbtlab.core.errors import in_file

    with in_file(options.file):
        show(mbtlab.replay(mbtlab.load(options.file), options.events), options)
    return 0
