"""serve the course to a class, see live how they are doing, and collect their answers"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from mbtlab.cli.options import add_course, add_language, choose_language, library, progress

FOLDER = "mbtlab-room"
PORT = 8800


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=FOLDER, metavar="DIR", help=f"for the answers (default: {FOLDER})")
    parser.add_argument(
        "--from", dest="release", metavar="RELEASE", help="a release, or its zip; default: the built-in course"
    )
    add_course(parser)
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers in (default: this one only)")
    parser.add_argument("--port", type=int, default=PORT, metavar="N", help=f"default: {PORT}")
    parser.add_argument(
        "--feedback",
        action=BooleanOptionalAction,
        help="give learners the hidden checks' feedback (default: only for the built-in course)",
    )
    parser.add_argument("--no-site", action="store_true", help="build no site: all learners run `mbtlab lab --join`")
    add_language(parser)


def run(options: Namespace) -> int:
    from contextlib import suppress
    from pathlib import Path

    from mbtlab.core.errors import MbtError
    from mbtlab.core.messages import gettext
    from mbtlab.course.library import Library
    from mbtlab.room.opening import Plan, open_room

    release = Path(options.release) if options.release else None
    choose_language(options, release)
    if options.course and not options.release:
        raise MbtError(gettext("Make a release of your course with `mbtlab release`, and name it with --from."))
    plan = Plan(
        folder=Path(options.folder),
        release=release,
        library=library(options) if options.release else Library(),
        host=options.host or "127.0.0.1",
        port=options.port,
        has_site=not options.no_site,
        gives_feedback=options.feedback,
    )
    with suppress(KeyboardInterrupt):
        open_room(plan, progress)
    progress(gettext("The room is closed. To grade it, run: mbtlab grade {folder} -o marks", folder=options.folder))
    return 0
