"""make offline slides of lessons, with timings and notes"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import FileNames, progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "lessons", nargs="*", action=FileNames, metavar="NOTEBOOK", help="default: every built-in lesson"
    )
    parser.add_argument("-o", "--output", default="slides", metavar="DIR", help="default: slides")


def run(options: Namespace) -> int:
    import tempfile
    from pathlib import Path

    from mbtlab.course.copying import copy_course
    from mbtlab.course.lessons import lesson_files
    from mbtlab.course.slides import slides
    from mbtlab.files import write_file

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # a lesson may write files as it runs
        if not options.lessons:
            copy_course(Path(scratch))
        for lesson in list(map(Path, options.lessons)) or lesson_files(Path(scratch)):
            write_file(target := Path(options.output, f"{lesson.stem}.html"), slides(lesson))
            progress(f"Wrote {target}")
    return 0
