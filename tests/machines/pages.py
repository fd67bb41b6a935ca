"""Writing small design pages, and looking at what they were read as."""

import mbtlab as mbt

DOOR = "```mermaid\nstateDiagram-v2\n[*] --> Shut\nShut --> Open : push\nOpen --> Shut : pull\n```\n"
LIST = "from|event|to"


def table(header, *rows):
    ruler = "|".join("-" for _ in header.split("|"))
    return "".join(f"|{row}|\n" for row in (header, ruler, *rows))


def diagram(*lines):
    return "\n".join(["```mermaid", "stateDiagram-v2", *lines, "```"])


def arrows(machine):
    return {f"{t.source} {t.event} {'refused' if t.rejects else t.target}" for t in machine.transitions}


def findings(path):
    return [one for one in mbt.lint(mbt.load(path)).findings if one.rule != "unspecified-events"]
