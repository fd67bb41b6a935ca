"""make the shortest tests that meet a coverage criterion"""

from argparse import ArgumentParser, Namespace

from mbtlab.cli.options import add_format, show
from mbtlab.cli.suite_options import add_generation, add_harness, generated
from mbtlab.core.messages import gettext


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_generation(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="export as .py, .java, .feature, .csv, .xlsx, .json, .txt"
    )
    parser.add_argument("--template", metavar="FILE", help="a Jinja template to export through")
    add_harness(parser)
    add_format(parser)


def run(options: Namespace) -> int:
    import mbtlab
    from mbtlab.suites import export

    if not options.output and (options.template or options.adapter or options.mapping):
        raise mbtlab.MbtError(gettext("--template, --adapter and --mapping are for an export. Name its file with -o."))
    suite = generated(mbtlab.load(options.file), options)
    if options.output:
        harness = {"mapping": options.mapping, "template": options.template, "timeout": options.timeout}
        export(suite, options.output, options.adapter, **harness)
    if options.output and options.format == "text":
        notes = suite.coverage.notes() if suite.coverage else ()
        print(suite.summary, *notes, sep="\n")
    else:
        show(suite, options)
    return 0
