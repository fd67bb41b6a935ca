"""copy the course to a folder and open it in JupyterLab; other options go to Jupyter"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mbtlab.cli.options import add_language, choose_language, progress
from mbtlab.core.messages import ENGLISH, gettext, language, speak

FOLDER = "mbtlab-course"
_SETTINGS = ".mbtlab-settings"
_SWITCHES = ("--copy-only", "--no-browser", "--allow-root", "--debug", "--autoreload", "-y")
"""The options that take no value."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help=f"default: the course that you are in, or {FOLDER}")
    parser.add_argument(
        "--from", dest="release", metavar="RELEASE", help="a release, or its zip, to copy or update from"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--join", metavar="ADDRESS", help="join your instructor's room, which then gets your answers")
    parser.add_argument("--code", help="the room's join code (default: it is asked for)")
    parser.add_argument("--name", help="your name in the room (default: it is asked for)")
    parser.set_defaults(passes_options_on=True)
    add_language(parser)


def run(options: Namespace) -> int:
    from mbtlab.course.copying import copy_around, copy_course, language_of_release

    # argparse cannot tell DIR from the value of an option that it does not know. So it only takes out ours.
    own = ArgumentParser(add_help=False, allow_abbrev=False)
    for option in ("--from", "--lang", "--join", "--code", "--name"):
        own.add_argument(option)
    _, other_words = own.parse_known_args(options.words)
    folder, for_jupyter = _split(other_words)
    course = copy_around(Path(folder or ".").resolve()) or Path(folder or FOLDER).resolve()
    if options.release and language() == ENGLISH:  # a new copy of a release starts in the release's language
        speak(language_of_release(Path(options.release)))
    choose_language(options, course)
    if options.join:
        _run_in_room(course, options, for_jupyter)
        return 0
    for line in copy_course(course, options.release and Path(options.release)):
        progress(line)
    if not options.copy_only:
        _launch(course, for_jupyter)
    return 0


def _run_in_room(course: Path, options: Namespace, for_jupyter: list[str]) -> None:
    import webbrowser

    from mbtlab.course.copying import copy_course
    from mbtlab.room import joining

    link = joining.join(course, options.join, options.code, options.name, progress)
    notes = copy_course(course, Path(options.release)) if options.release else joining.copy_from_room(course, link)
    board = f"{link.address}board#{link.token}"
    for line in [*notes, gettext("The room's questions and solutions show at {address}", address=board)]:
        progress(line)
    with joining.sending(course, link, progress):
        if not options.copy_only:
            if "--no-browser" not in for_jupyter:
                webbrowser.open(board)
            _launch(course, for_jupyter)


def _launch(course: Path, for_jupyter: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    from mbtlab.course.copying import START_PAGE
    from mbtlab.course.records import write_json
    from mbtlab.course.translating.jupyter import lab_settings

    settings = [f"--ServerApp.root_dir={course}", f"--LabApp.default_url=/lab/tree/{START_PAGE}"]
    if overrides := lab_settings():
        write_json(course / _SETTINGS / "overrides.json", overrides)
        settings.append(f"--LabApp.app_settings_dir={course / _SETTINGS}")
    LabApp.launch_instance([*settings, *for_jupyter])


def _split(words: list[str]) -> tuple[str | None, list[str]]:
    """DIR and the words for Jupyter. DIR is the first word that is neither an option nor the value of one."""
    for index, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        is_value = before.startswith("-") and "=" not in before and before not in _SWITCHES
        if not word.startswith("-") and not is_value:
            return word, [*words[:index], *words[index + 1 :]]
    return None, words
