"""copy the course to a folder and open it in JupyterLab; other options go to Jupyter"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_language, choose_language

FOLDER = "mbtlab-course"
_SWITCHES = ("--copy-only", "--no-browser", "--allow-root", "--debug", "--autoreload", "-y")
"""The options that take no value."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help=f"default: the course that you are in, or {FOLDER}")
    parser.add_argument(
        "--from", dest="release", metavar="RELEASE", help="a release, or its zip, to copy or update from"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.set_defaults(passes_options_on=True)
    add_language(parser)


def run(options: Namespace) -> int:
    from pathlib import Path

    from mbtlab.cli.options import progress
    from mbtlab.course.copying import START_PAGE, copy_around, copy_course

    # argparse cannot tell DIR from the value of an option that it does not know. So it only takes out ours.
    own = ArgumentParser(add_help=False, allow_abbrev=False)
    own.add_argument("--from")
    own.add_argument("--lang")
    _, other_words = own.parse_known_args(options.words)
    folder, for_jupyter = _split(other_words)
    course = copy_around(Path(folder or ".").resolve()) or Path(folder or FOLDER).resolve()
    choose_language(options, course)
    for line in copy_course(course, options.release and Path(options.release)):
        progress(line)
    if options.copy_only:
        return 0

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [f"--ServerApp.root_dir={course}", f"--LabApp.default_url=/lab/tree/{START_PAGE}", *for_jupyter]
    )
    return 0


def _split(words: list[str]) -> tuple[str | None, list[str]]:
    """DIR and the words for Jupyter. DIR is the first word that is neither an option nor the value of one."""
    for index, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        is_value = before.startswith("-") and "=" not in before and before not in _SWITCHES
        if not word.startswith("-") and not is_value:
            return word, [*words[:index], *words[index + 1 :]]
    return None, words
