"""The options and output that commands share."""

from __future__ import annotations

import sys
from argparse import Action, ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from mbtlab.core.messages import language, languages, speak

if TYPE_CHECKING:
    from pathlib import Path

    from mbtlab.core.budget import Budget
    from mbtlab.course.library import Library


class FileNames(Action):
    """Takes several files. PowerShell and cmd.exe pass `*.fsm` on as it is typed, so it is expanded here."""

    def __call__(self, parser: ArgumentParser, options: Namespace, words: Any, option: str | None = None) -> None:
        setattr(options, self.dest, [name for word in words or () for name in _files_matching(word)])


def _files_matching(word: str) -> list[str]:
    """A word that matches nothing stays, so that the command can say which file is missing."""
    import glob

    pattern = word.replace("[", "[[]")  # only `*` and `?` are wildcards: `[draft]` is a name
    return sorted(glob.glob(pattern, recursive=True)) or [word]  # noqa: PTH207 - `Path.glob` takes no absolute pattern


def add_format(parser: ArgumentParser, *others: str) -> None:
    parser.add_argument("--format", choices=("text", "json", *others), default="text", help="default: text")


def add_budget(parser: ArgumentParser) -> None:
    parser.add_argument("--max-states", type=int, metavar="N", help="the most configurations to search")
    parser.add_argument("--max-memory", type=int, default=2000, metavar="MB", help="for model checking (default: 2000)")


def budget(options: Namespace) -> Budget:
    from mbtlab.core.budget import Budget

    return Budget(states=options.max_states, memory=options.max_memory, progress=progress)


def progress(line: str) -> None:
    """Say something beside the result, on standard error."""
    print(line, file=sys.stderr, flush=True)


def show(result: Any, options: Namespace) -> None:
    """Print a result's repr, or its `to_json()`."""
    if options.format == "json":
        show_json(result.to_json())
    else:
        print(repr(result))


def show_json(data: object) -> None:
    """In ASCII, which every console and pipe carries whole."""
    import json

    print(json.dumps(data))


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument("--lang", choices=languages(), help="default: the course folder's, or MBTLAB_LANG, or en")


def choose_language(options: Namespace, course: Path | None = None) -> None:
    """Speak the language that was asked for, or else the one that the course's folder remembers.

    With no course named, it is the one that the user is in.
    """
    from pathlib import Path

    from mbtlab.course.copying import copy_around, language_of

    course = course or copy_around(Path.cwd())
    speak(options.lang or (course and language_of(course)) or language())


def add_course(parser: ArgumentParser) -> None:
    parser.add_argument("--course", metavar="DIR", help="your folder with exercises/ and solutions/ (default: nearby)")


def library(options: Namespace, *near: Path) -> Library:
    """The exercises of `--course`, or else of the course around these paths or the current folder."""
    from pathlib import Path

    from mbtlab.course.library import Library

    return Library.at(options.course) if options.course else Library.around(*near, Path.cwd())
