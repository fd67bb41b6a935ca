"""find what is wrong with models"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from mbtlab.cli.options import FileNames, add_budget, add_format, budget, show_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", action=FileNames, metavar="FILE")
    parser.add_argument("--strict", action="store_true", help="fail on warnings and an incomplete search too")
    add_format(parser, "markdown", "csv", "github")
    add_budget(parser)


def run(options: Namespace) -> int:
    from mbtlab.core.errors import MbtError
    from mbtlab.core.findings import Report
    from mbtlab.core.lint import lint
    from mbtlab.core.loading import load_all

    reports: list[Report] = []
    problems: list[str] = []

    @contextmanager
    def noting() -> Iterator[None]:
        try:
            yield
        except MbtError as error:
            problems.append(str(error))

    for file in options.files:
        with noting():
            for read in load_all(file):
                with noting():
                    reports.append(lint(read(), budget=budget(options)))
    if reports and options.format == "json":
        parts = [report.to_json() for report in reports]
        merged = {key: [item for part in parts for item in part[key]] for key in parts[0] if key != "complete"}
        show_json({"complete": not problems and all(report.complete for report in reports), **merged})
    elif reports:
        from mbtlab.core.views import report_text

        print(getattr(report_text, f"as_{options.format}")(reports))
    if problems:
        raise MbtError("\n".join(problems))
    return any(r.errors or (options.strict and (r.warnings or not r.complete)) for r in reports)
