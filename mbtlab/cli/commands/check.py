"""check the answers to an exercise"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_course, add_format, library, show
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("answers", metavar="ANSWERS", help="an answer file, or a saved exercise notebook")
    add_course(parser)
    add_format(parser)


def run(options: Namespace) -> int:
    from pathlib import Path

    from mbtlab.core.errors import MbtError, in_file
    from mbtlab.core.files.source import Source
    from mbtlab.course.checking import check
    from mbtlab.course.handing_in import read_submission

    exercises = library(options, Path(options.answers).parent)
    with in_file(options.answers):
        answers, *more = read_submission(Source.open(options.answers))
        if more:
            raise MbtError(gettext("This file holds several exercises. Check each answer file, or use `mbtlab grade`."))
        result = check(exercises.load(answers.exercise, answers.learner.id), answers.parts)
    show(result, options)
    return not result.passed
