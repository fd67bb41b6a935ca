"""The `mbtlab` command. Each module in `commands` is one subcommand, with `configure` and `run`.

A command imports the engines inside `run`, so that `--help` and the other commands start fast.
"""

import argparse
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from mbtlab import __version__
from mbtlab.cli import commands
from mbtlab.core.errors import MbtError
from mbtlab.core.files.writing import protecting_inputs


def main(argv: Sequence[str] | None = None) -> int:
    """0: all is well. 1: the answer is no. 2: bad input or usage."""
    _prepare_output()
    parser = argparse.ArgumentParser(prog="mbtlab", description="Model-based testing: learn it, and do it.")
    parser.add_argument("--version", action="version", version=f"mbtlab {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{found.name}")
        own = subparsers.add_parser(found.name, help=command.__doc__, description=command.__doc__, allow_abbrev=False)
        command.configure(own)
        own.set_defaults(run=command.run)
    words = list(sys.argv[1:] if argv is None else argv)
    chosen = subparsers.choices.get(words[0]) if words else None
    options, rest = chosen.parse_known_intermixed_args(words[1:]) if chosen else parser.parse_known_args(words)
    if rest and not hasattr(options, "words"):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.words = words[1:]  # for a command that passes its options on
    try:
        with protecting_inputs():
            return int(options.run(options))
    except MbtError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141  # as shells report it; 0 would pass for a yes
    except Exception as error:
        if os.environ.get("MBTLAB_DEBUG"):
            raise
        print(_unforeseen(error), file=sys.stderr)
        return 2


def _prepare_output() -> None:
    """A file or pipe gets UTF-8, in any locale. A console keeps its encoding, and shows what that lacks as escapes."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _unforeseen(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "The memory ran out. Try a smaller model, or a lower --max-states."
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'} cannot be used: {error.strerror or error}."
    return (
        f"This is a fault in mbtlab ({type(error).__name__}: {error}). Set MBTLAB_DEBUG=1 to see where, and report it."
    )
