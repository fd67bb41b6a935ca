"""start a new exercise, with its solution and notebook"""

from argparse import ArgumentParser, Namespace

from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--course", default=".", metavar="DIR", help="your own folder (default: this one)")
    parser.add_argument("--homework", action="store_true", help="give each learner a variant of their own")


def run(options: Namespace) -> int:
    from pathlib import Path

    from mbtlab.course.authoring import new_exercise

    for path in new_exercise(options.name, Path(options.course), homework=options.homework):
        print(gettext("Wrote {file}", file=path))
    print(gettext("Edit the two YAML files, then run: mbtlab validate {name}", name=options.name))
    return 0
