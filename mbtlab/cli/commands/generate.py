"""make the shortest tests that meet a coverage criterion"""

import json
from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_format, budget, show
from mbtlab.cli.suite_options import add_generation, add_harness, generation_options
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_generation(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="export as .py, .java, .feature, .csv, .xlsx, .json, .txt"
    )
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if OUT is out of date")
    parser.add_argument("--template", metavar="FILE", help="a Jinja template to export through")
    add_harness(parser)
    add_format(parser)


def run(options: Namespace) -> int:
    import mbtlab
    from mbtlab.core.errors import in_file
    from mbtlab.suites.exporting import export, exported, is_current
    from mbtlab.suites.preparing import generate_for

    if not options.output and (options.template or options.adapter or options.mapping):
        raise mbtlab.MbtError(gettext("--template, --adapter and --mapping are for an export. Name its file with -o."))
    if options.check and not options.output:
        raise mbtlab.MbtError(gettext("--check compares an export with the model. Name its file with -o."))
    model = mbtlab.load(options.file)
    with in_file(model.file):
        generation = {"seed": options.seed, "budget": budget(options), **generation_options(options)}
        suite = generate_for(model, options.cover, wait=options.wait, **generation)
    harness = {name: vars(options)[name] for name in ("mapping", "template", "timeout", "wait")}
    if options.check:
        current = is_current(options.output, exported(suite, options.output, options.adapter, **harness))
        if options.format != "text":
            print(json.dumps({"file": options.output, "current": current}))
        elif current:
            print(gettext("{file} is up to date.", file=options.output))
        else:
            print(gettext("{file} is out of date. Run this command without --check.", file=options.output))
        return not current
    if options.output:
        export(suite, options.output, options.adapter, **harness)
    if options.output and options.format == "text":
        notes = suite.coverage.notes() if suite.coverage else ()
        print(suite.summary, *notes, sep="\n")
    else:
        show(suite, options)
    return 0
