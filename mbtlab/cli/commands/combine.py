"""combine parameters' values into few tests (pairwise and more), or measure a table of tests"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from mbtlab.cli.options import add_format, progress, show, show_json
from mbtlab.core.errors import MbtError, in_file

if TYPE_CHECKING:
    from mbtlab.inputs.model import Parameters

_LISTED = 10


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a PICT model; or a machine or table, whose boundary values are used")
    add("--strength", "-t", metavar="T", help="how many parameters at a time, or max (default: 2)")
    add("--strategy", default="t-way", help="t-way (default), pairwise, each-choice, base-choice, orthogonal or all")
    add("--require", "--seed-rows", metavar="ROWS", type=Path, help="a seed file: rows, whole or partial, to include")
    add("--base", action="append", metavar="NAME=VALUE", help="for base-choice (default: the first values)")
    add("--seed", type=int, default=0, metavar="N", help="another number gives other rows (default: 0)")
    add("--effort", type=float, default=1, metavar="X", help="scales the search; 0 is quickest (default: 1)")
    add("--measure", metavar="ROWS", type=Path, help="make no rows, but list what these miss; status 1 if any")
    add("-o", "--output", metavar="OUT", help="save as .tsv, .csv, .xlsx or .json")
    add("--separator", default=",", metavar="C", help="between values, as PICT's /d (default: ,)")
    add("--alias", default="|", metavar="C", help="between the names of a value, as /a (default: |)")
    add("--negative", default="~", metavar="C", help="before a negative value, as /n (default: ~)")
    add("--case-sensitive", action="store_true", help="as /c")
    add_format(parser)


def run(options: Namespace) -> int:
    from mbtlab.core.budget import Budget
    from mbtlab.inputs import combine, measure

    model = _model(options)
    strength = len(model.names) if options.strength == "max" else options.strength
    if isinstance(strength, str):
        if not strength.isdecimal():
            raise MbtError(f"The strength is a whole number or `max`, not `{strength}`.")
        strength = int(strength)
    if options.measure:
        if options.output or options.require:
            raise MbtError("--measure makes no rows. To complete a suite, give it to --require instead.")
        measured = measure(model, options.measure, 2 if strength is None else strength)
        show(measured, options)
        return measured.covered < measured.items or bool(measured.problems)
    if bare := [pair for pair in options.base or () if not pair.partition("=")[2]]:
        raise MbtError(f"--base takes NAME=VALUE, and `{bare[0]}` has no value.")
    design = combine(
        model,
        strength,
        strategy=options.strategy,
        require=options.require or (),
        base=options.base and dict(pair.partition("=")[::2] for pair in options.base),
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
    ruled_out = [f"Ruled out: {one}" for one in design.ruled_out[:_LISTED]]
    more = ["--format json lists the rest."] * (design.goals.impossible > _LISTED)
    progress("\n".join([design.summary, *design.notes, *ruled_out, *more]))
    return 0


def _model(options: Namespace) -> Parameters:
    """PICT's models go by any suffix, so a file is one unless its suffix belongs to another format."""
    from mbtlab.core.files.source import Source
    from mbtlab.core.loading import suffixes
    from mbtlab.inputs import parameters, pict

    if Path(options.file).suffix.lower() in set(suffixes()) - {".pict"}:
        return parameters(Path(options.file))
    marks = (options.separator, options.alias, options.negative)
    if len(set(marks)) < 3 or any(len(mark) != 1 for mark in marks):
        raise MbtError("--separator, --alias and --negative take one character each, and all different.")
    with in_file(options.file):
        return pict.read(Source.open(options.file), pict.Dialect(*marks, options.case_sensitive))
