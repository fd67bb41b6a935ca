"""Make the manual's pictures and shown outputs from its own examples.

    python docs/build.py            rewrite what is stale
    python docs/build.py --check    only name what is stale, and end with status 1 if anything is

A page's `python` blocks run in order, in an empty folder. A page asks for two things:

- A `text output` block straight after a `python` block holds what that block prints.
- `![What it shows](pictures/door.svg "mbt.draw(door)")` is drawn by the expression in its title, once all blocks ran.

Do not show a layered model: its DOT text holds Graphviz's coordinates, so it would be stale on other machines.
"""

import argparse
import hashlib
import io
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

DOCS = Path(__file__).resolve().parent
EXAMPLE = re.compile(r"(?ms)^```python\n(?P<code>.*?)^```\n(?P<output>\n```text output\n.*?^```\n)?")
PICTURE = re.compile(r'\]\((?P<path>pictures/\S+\.svg) "(?P<expression>.+)"\)')


class Update(NamedTuple):
    """A stale file, and the text that it should have."""

    path: Path
    text: str


def with_fresh_outputs(text: str, names: dict[str, Any]) -> str:
    """Run a page's examples, which leave their variables in `names`, and put what they print into the page."""

    def run(example: re.Match[str]) -> str:
        with redirect_stdout(io.StringIO()) as printed:
            exec(example["code"], names)
        if not example["output"]:
            return example[0]
        return f"```python\n{example['code']}```\n\n```text output\n{printed.getvalue()}```\n"

    return EXAMPLE.sub(run, text)


def stamp(dot: str) -> str:
    """The last line of an SVG file. It tells drawings apart by their DOT text, since layouts vary between machines."""
    return f"<!-- Made by docs/build.py from DOT text {hashlib.sha256(dot.encode()).hexdigest()[:16]} -->\n"


def updates(page: Path) -> Iterator[Update]:
    """The page, if an output in it is stale, and each of its pictures that is."""
    text = page.read_text("utf-8")
    if "```text output" not in text and not PICTURE.search(text):
        return

    names: dict[str, Any] = {}
    with TemporaryDirectory() as folder, chdir(folder):
        fresh = with_fresh_outputs(text, names)
    if fresh != text:
        yield Update(page, fresh)

    for link in PICTURE.finditer(text):
        path = page.parent / link["path"]
        picture = eval(link["expression"], names)
        last_line = stamp(picture.dot)
        if not path.exists() or not path.read_text("utf-8").endswith(last_line):
            yield Update(path, picture.svg() + last_line)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, default=sorted(DOCS.glob("*.md")), help="by default, all")
    parser.add_argument("--check", action="store_true", help="write nothing")
    options = parser.parse_args()

    stale = [update for page in options.pages for update in updates(page)]
    for update in stale:
        if options.check:
            print(f"{update.path.name} is stale. Run `python docs/build.py`.")
        else:
            update.path.parent.mkdir(exist_ok=True)
            update.path.write_text(update.text, "utf-8", newline="\n")
            print(f"Wrote {update.path.name}.")
    return 1 if stale and options.check else 0


if __name__ == "__main__":
    sys.exit(main())
