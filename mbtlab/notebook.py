"""The wiring into IPython: how models and results show, and the `%%model` cell magic."""

from typing import Any

from mbtlab.core.errors import MbtError


def register(shell: Any) -> None:
    shell.display_formatter.formatters["text/html"].for_type_by_name("mbtlab.core.model", "Shown", _html)

    def model(line: str, cell: str) -> object:
        """`%%model name` reads a model from the cell, binds it to the name and shows it.

        A suffix after the name, as in `%%model door .scxml`, says which format the cell is in.
        """
        from mbtlab.core.loading import load, read

        name, *suffix = line.split() or [""]
        if not name.isidentifier() or len(suffix) > 1:
            raise MbtError("Write `%%model name`, with a name that Python accepts, such as `charger`.")

        def part(wanted: str) -> Any:
            return shell.user_ns[wanted] if wanted.isidentifier() and wanted in shell.user_ns else load(wanted)

        shell.user_ns[name] = read("\n" + cell, *suffix, resolve=part)  # line numbers are then the cell's
        return shell.user_ns[name]

    shell.register_magic_function(model, "cell")


def _html(value: Any) -> str:
    from mbtlab.showing import html

    return str(html(value))
