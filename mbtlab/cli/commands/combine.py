"""combine parameters' values into few tests (pairwise and more), or measure a table of tests"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from mbtlab.cli.options import add_format, progress, show, show_json
from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.messages import gettext

if TYPE_CHECKING:
    from mbtlab.inputs.model import Parameters

_MAX_RULED_OUT_LISTED = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a PICT model; or a machine or table, whose boundary values are used"
    )
    parser.add_argument("--strength", "-t", metavar="T", help="how many parameters at a time, or max (default: 2)")
    parser.add_argument(
        "--strategy", default="t-way", help="t-way (default), pairwise, each-choice, base-choice, orthogonal or all"
    )
    parser.add_argument(
        "--require", "--seed-rows", metavar="ROWS", type=Path, help="a seed file: rows, whole or partial, to include"
    )
    parser.add_argument(
        "--base", action="append", metavar="NAME=VALUE", help="for base-choice (default: the first values)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another number gives other rows (default: 0)")
    parser.add_argument(
        "--effort", type=float, default=1, metavar="X", help="scales the search; 0 is quickest (default: 1)"
    )
    parser.add_argument(
        "--measure", metavar="ROWS", type=Path, help="make no rows, but list what these miss; status 1 if any"
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="save as .tsv, .csv, .xlsx or .json")
    parser.add_argument("--separator", default=",", metavar="C", help="between values, as PICT's /d (default: ,)")
    parser.add_argument("--alias", default="|", metavar="C", help="between the names of a value, as /a (default: |)")
    parser.add_argument("--negative", default="~", metavar="C", help="before a negative value, as /n (default: ~)")
    parser.add_argument("--case-sensitive", action="store_true", help="as /c")
    add_format(parser)


def run(options: Namespace) -> int:
    model = _model(options)
    strength = _strength(options.strength, model)
    if options.measure:
        return _measure(model, 2 if strength is None else strength, options)
    return _combine(model, strength, options)


def _measure(model: Parameters, strength: int, options: Namespace) -> int:
    from mbtlab.inputs import measure

    if options.output or options.require:
        raise MbtError(gettext("--measure makes no rows. To complete a suite, give it to --require instead."))
    measured = measure(model, options.measure, strength)
    show(measured, options)
    return measured.covered < measured.items or bool(measured.problems)


def _combine(model: Parameters, strength: int | None, options: Namespace) -> int:
    from mbtlab.core.budget import Budget
    from mbtlab.inputs import combine

    design = combine(
        model,
        strength,
        strategy=options.strategy,
        require=options.require or (),
        base=dict(map(_base_choice, options.base)) if options.base else None,
        seed=options.seed,
        effort=options.effort,
        budget=Budget(progress=progress),
    )
    if options.output:
        design.save(options.output, options.negative)
    if options.format == "json":
        show_json(design.to_json(options.negative))
        return 0
    if not options.output:
        print(design.to_tsv(options.negative), end="", flush=True)
    lines = [design.summary, *design.notes]
    lines += [gettext("Ruled out: {values}", values=values) for values in design.ruled_out[:_MAX_RULED_OUT_LISTED]]
    if design.goals.impossible > _MAX_RULED_OUT_LISTED:
        lines.append(gettext("--format json lists the rest."))
    progress("\n".join(lines))
    return 0


def _strength(word: str | None, model: Parameters) -> int | None:
    if word is None:
        return None
    if word == "max":
        return len(model.names)
    if not word.isdecimal():
        raise MbtError(gettext("The strength is a whole number or `max`, not `{word}`.", word=word))
    return int(word)


def _base_choice(word: str) -> tuple[str, str]:
    name, _, value = word.partition("=")
    if not value:
        raise MbtError(gettext("--base takes NAME=VALUE, and `{word}` has no value.", word=word))
    return name, value


def _model(options: Namespace) -> Parameters:
    """PICT's models go by any suffix, so a file is one unless its suffix belongs to another format."""
    from mbtlab.core.files.source import Source
    from mbtlab.core.loading import suffixes
    from mbtlab.inputs import parameters, pict

    if Path(options.file).suffix.lower() in set(suffixes()) - {".pict", ".txt"}:
        return parameters(Path(options.file))
    marks = (options.separator, options.alias, options.negative)
    if len(set(marks)) < 3 or any(len(mark) != 1 for mark in marks):
        raise MbtError(gettext("--separator, --alias and --negative take one character each, and all different."))
    with in_file(options.file):
        return pict.read(Source.open(options.file), pict.Dialect(*marks, options.case_sensitive))
