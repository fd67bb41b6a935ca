"""build the course as a static web site, which runs in the learner's browser"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_language, choose_language, progress
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new folder, or a site to bring up to date")
    parser.add_argument(
        "--from",
        dest="release",
        metavar="RELEASE",
        help="a release, or its zip; default: the release that you are in, or the built-in course with its solutions",
    )
    add_language(parser)


def run(options: Namespace) -> int:
    from pathlib import Path

    from mbtlab.course.copying import copy_around, is_release
    from mbtlab.site.building import build

    release = Path(options.release) if options.release else None
    here = copy_around(Path.cwd())
    if not release and here and is_release(here):
        release = here
    choose_language(options, release)
    megabytes = round(build(Path(options.folder), release, progress) / 10**6)

    if release:
        progress(gettext("The site holds the release {release}, and no solution.", release=release))
    else:
        progress(gettext("The site holds the built-in course, with its solutions. For your own, use --from RELEASE."))
    progress(gettext("Put {folder} ({size} MB) on any web host.", folder=options.folder, size=megabytes))
    return 0
