"""What the JUnit template needs: a net's tests as Java statements, from a mapping whose values are Java."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain
from mbtlab.core.messages import gettext
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Moment
from mbtlab.nets.model import Net, Token
from mbtlab.nets.model.parts import called
from mbtlab.nets.model.structure import tokens_of
from mbtlab.suites.java import text

# A string or a character, which is skipped whole, or a name that does not follow a dot.
_WORD = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w.])\w+""")
_NEW = re.compile(r"\s*new\s+([^(]+?)(<>)?\s*\(")  # the class in `new Stack<>(3)`
_LINES_PER_METHOD = 200
"""Java limits the size of a method."""


def context(suite: Suite, mapping: Mapping[str, Any], name: str) -> dict[str, Any]:
    if not name.isidentifier():
        raise MbtError(
            gettext(
                "A Java file is named after its class, and `{name}` cannot name one. Try `BlocksTest.java`.", name=name
            )
        )
    created = _NEW.match(mapping.get("create", ""))
    if "create" not in mapping or not (mapping.get("class") or created):
        raise MbtError(
            gettext("A mapping for Java needs `create: new Thing()`, or `class: Thing` beside another `create:`.")
        )
    places = {
        place: entry for place, entry in mapping.get("places", {}).items() if place not in mapping.get("ignore", ())
    }
    if not places:
        raise MbtError(gettext("A mapping for Java needs `places:`, or no test could fail."))
    net = suite.model
    assert isinstance(net, Net)
    java = _Java(mapping)
    held = {token for test in suite for moment in test.moments for token in tokens_of(moment.view)}
    lines = [line for place in places for line in java.observations(place, held)]
    return {
        "class_name": name,
        "mapping": mapping,
        "type": mapping.get("class") or (created and created[1]),
        "checks": [lines[start : start + _LINES_PER_METHOD] for start in range(0, len(lines), _LINES_PER_METHOD)],
        "bodies": [[line for moment in test.moments for line in java.step(net, moment, places)] for test in suite],
    }


def _plain(token: Token) -> tuple[Any, ...]:
    return tuple(map(plain, token.values))


class _Java:
    def __init__(self, mapping: Mapping[str, Any]) -> None:
        self._mapping = mapping

    def observations(self, place: str, held: set[Token]) -> list[str]:
        """The statements that add to `found` what the code has in a place. `held` has the tokens that tests expect."""
        entry = self._mapping["places"][place]
        asked = self._mapping["tokens"][place]
        if asked is None:  # plain tokens
            return [f"count(found, {text(place)}, {self.call(entry, ())});"]
        names, code = entry
        if not names and not code.isidentifier():
            raise MbtError(
                gettext(
                    "For Java, `{place}` needs a method, or a test of one token as in `{place}(x): …`.", place=place
                )
            )
        expected = sorted((_plain(token) for token in held if token.place == place), key=str)
        tokens = {called(place, values): values for values in (*asked, *expected)}
        return [f"if ({self.call(entry, values)}) found.add({text(label)});" for label, values in tokens.items()]

    def step(self, net: Net, moment: Moment, places: Mapping[str, Any]) -> list[str]:
        """The statements that take a step, or set up the first marking, and then check the places."""
        step, move, view = moment
        tokens = tokens_of(view)
        if step.event:
            names, code = self._mapping["events"][step.event]
            call = self._statement((names or net.parameters[step.event], code), [*map(plain, move.args)])
            lines = [f"attempt(() -> {{ {call} }});" if move.fault else call]
            when = f"after {called(step.event, move.args)}"
            if move.fault:
                when += " is refused"
        else:
            mutators = self._mapping.get("mutators", {})
            lines = []
            for token in tokens:
                if token.place in mutators:
                    lines += [self._statement(mutators[token.place], _plain(token))] * token.times
            when = "at the start"  # not a message
        shown = [
            called(token.place, _plain(token)) if token.values else token for token in tokens if token.place in places
        ]
        return [*lines, f"expect({', '.join(map(text, [when, *shown]))});"]

    def _statement(self, entry: Any, values: Sequence[Any]) -> str:
        return self.call(entry, values).rstrip("; \n") + ";"

    def call(self, entry: Any, values: Sequence[Any]) -> str:
        """An entry of the mapping with these values: a call if it names a method, or else its code filled in."""
        names, code = entry
        written = [self._value(value) for value in values]
        if code.isidentifier():
            return f"sut.{code}({', '.join(written)})"
        given = dict(zip(names, written, strict=False))
        return _WORD.sub(lambda word: given.get(word[0], word[0]), code)

    def _value(self, value: Any) -> str:
        if isinstance(value, str):
            return str(self._mapping.get("objects", {}).get(value) or text(value))
        written = json.dumps(value)
        if isinstance(value, int) and abs(value) >= 2**31:
            written += "L"
        return f"({written})" if value < 0 else written
