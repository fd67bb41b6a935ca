"""say what kind of model a file holds, and count its parts"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_format, show_json
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_format(parser)


def run(options: Namespace) -> int:
    from mbtlab.core.loading import load

    model = load(options.file)
    unread = [what for what, _ in model.unread]
    if options.format == "json":
        show_json({"kind": model.kind, "name": model.name, "counts": model.counts(), "unread": unread})
    else:
        notes = [gettext("Assumed: {note}", note=note) for note in model.assumed]
        notes += [gettext("Not interpreted: {what}", what=what) for what in unread]
        print(repr(model)[1:-1], *notes, sep="\n")
    return 0
