"""make offline slides of lessons, with timings and notes"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import FileNames, add_language, choose_language, progress
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "lessons", nargs="*", action=FileNames, metavar="NOTEBOOK", help="default: every built-in lesson"
    )
    parser.add_argument("-o", "--output", default="slides", metavar="DIR", help="default: slides")
    add_language(parser)


def run(options: Namespace) -> int:
    import tempfile
    from pathlib import Path

    from mbtlab.course.copying import copy_around, copy_course, in_spoken_language
    from mbtlab.course.lessons import lesson_files
    from mbtlab.course.records import write_generated
    from mbtlab.course.slides import slides

    choose_language(options, copy_around(Path(options.lessons[0]).resolve().parent) if options.lessons else None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # a lesson may write files as it runs
        if not options.lessons:
            copy_course(Path(scratch))
        # Refuse a clash of names before any lesson is run.
        decks: dict[str, Path] = {}
        for lesson in list(map(Path, options.lessons)) or lesson_files(Path(scratch)):
            other = decks.setdefault(f"{lesson.stem}.html", lesson)
            if other != lesson:
                message = gettext("This has the same name as {other}, so it needs another -o.", other=other)
                raise MbtError(message, file=str(lesson))
        for name, lesson in decks.items():
            deck = slides(in_spoken_language(lesson, Path(scratch)))
            for note in write_generated(Path(options.output), {name: deck.encode()}):
                progress(note)
            progress(gettext("Wrote {file}", file=Path(options.output, name)))
    return 0
