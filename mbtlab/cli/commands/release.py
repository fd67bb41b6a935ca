"""make a learners' copy of the course, with no solution in it"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_course, add_language, choose_language, library, progress
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("output", metavar="DIR")
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help="this exercise; may be repeated")
    parser.add_argument("--roster", metavar="FILE", help="the class list, which homework needs")
    add_course(parser)
    add_language(parser)


def run(options: Namespace) -> int:
    from pathlib import Path

    from mbtlab.course.releasing import release
    from mbtlab.course.roster import read_roster

    choose_language(options)
    roster = read_roster(Path(options.roster)) if options.roster else []
    result = release(library(options), Path(options.output), only=options.only, roster=roster)
    for line in [*result.notes, *result.problems]:
        progress(line)
    if not result.exercises:
        progress(gettext("Nothing was released."))
        return 2
    released = gettext(
        "Released {names} to {folder}. Learners open it with `mbtlab lab` in that folder.",
        names=", ".join(result.exercises),
        folder=options.output,
    )
    print(released)
    if result.problems:
        print(gettext("Held back until corrected: {files}.", files=", ".join(sorted(result.held_back))))
    return bool(result.problems)
