"""prove that an exercise's stored solution passes, and that a blank answer fails"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_course, library
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every exercise of the course")
    add_course(parser)


def run(options: Namespace) -> int:
    from mbtlab.course.authoring import validate

    exercises = library(options)
    for name in options.names:
        exercises.course_of(name)  # a name that is no exercise is bad usage
    failed = False
    course = exercises.courses[0]
    lessons = [lesson for lesson in exercises.lessons() if exercises.course_of(lesson) == course]
    for name in options.names or [*exercises.names(course), *lessons]:
        problems = validate(exercises, name)
        if problems:
            print(gettext("{name} is not ready:", name=name), *problems, sep="\n  ")
            failed = True
        else:
            print(gettext("{name}: the solution passes, and the blank exercise fails.", name=name))
    return failed
