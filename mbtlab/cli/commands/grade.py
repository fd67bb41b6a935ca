"""grade a class from a folder or a zip of what was handed in"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_course, add_format, add_language, choose_language, library, progress, show
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("handed", metavar="FOLDER_OR_ZIP")
    parser.add_argument("-o", "--output", required=True, metavar="DIR")
    parser.add_argument("--roster", metavar="FILE", help="the class list: your own, Moodle's or Canvas's")
    parser.add_argument(
        "--only", action="append", default=[], metavar="NAME", help="count this exercise; may be repeated"
    )
    parser.add_argument("--nbval", action="store_true", help="run your own exercise notebooks on the answers")
    parser.add_argument("--seconds", type=float, default=30, metavar="N", help="the time for one file (default: 30)")
    parser.add_argument("--strict", action="store_true", help="exit with 1 unless everything passes")
    add_course(parser)
    add_format(parser)
    add_language(parser)


def run(options: Namespace) -> int:
    from pathlib import Path

    from mbtlab.course.grading import grade

    choose_language(options)
    book = grade(
        Path(options.handed),
        Path(options.output),
        library(options),
        roster=options.roster and Path(options.roster),
        only=options.only,
        nbval=options.nbval,
        seconds=options.seconds,
        progress=progress,
    )
    show(book, options)
    progress(gettext("Open {file}", file=Path(options.output, "report.html")))
    results = [submission.result for submission in book.submissions if not submission.superseded]
    passed = all(result and result.passed for result in results)
    return options.strict and bool(book.missing or not passed)
