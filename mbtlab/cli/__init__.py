"""The `mbtlab` command. It runs one of the subcommands in `listing.py`, and turns errors into an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from mbtlab import __version__
from mbtlab.cli.listing import COMMANDS
from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import protecting_inputs
from mbtlab.core.messages import gettext


def main(argv: Sequence[str] | None = None) -> int:
    """0: all is well. 1: the answer is no. 2: bad input or usage."""
    _prepare_output()
    options = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        with protecting_inputs():
            return int(options.run(options))
    except MbtError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130  # as shells report Ctrl+C
    except BrokenPipeError:
        return 141  # as shells report it; 0 would pass for a yes
    except Exception as error:
        if os.environ.get("MBTLAB_DEBUG"):
            raise
        print(_unforeseen(error), file=sys.stderr)
        return 2


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="mbtlab", description="Model-based testing: learn it, and do it.")
    parser.add_argument("--version", action="version", version=f"mbtlab {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__, allow_abbrev=False)
        subparser.set_defaults(run=command.run, passes_options_on=False)
        command.configure(subparser)

    if words and words[0] in COMMANDS:
        # Only the subcommand's own parser lets options stand between its files.
        options, unknown = subparsers.choices[words[0]].parse_known_intermixed_args(words[1:])
    else:
        options, unknown = parser.parse_known_args(words)
    if unknown and not options.passes_options_on:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    options.words = words[1:]  # for a command that passes its options on
    return options


def _prepare_output() -> None:
    """A file or pipe gets UTF-8, in any locale. A console keeps its encoding, and shows what that lacks as escapes."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _unforeseen(error: Exception) -> str:
    """What to say of an error that has no message of ours."""
    if isinstance(error, MemoryError):
        return gettext("The memory ran out. Try a smaller model, or a lower --max-states.")
    if isinstance(error, OSError):
        reason = error.strerror or error
        if error.filename:
            return gettext("{file} cannot be used: {reason}.", file=error.filename, reason=reason)
        return gettext("A file cannot be used: {reason}.", reason=reason)
    return gettext("This is a fault in mbtlab. Set MBTLAB_DEBUG=1 to see where, and report it.")
