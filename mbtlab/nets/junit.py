"""What the JUnit template needs: a net's tests as Java statements, from a mapping whose values are Java."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import plain
from mbtlab.core.testing.suite import Suite
from mbtlab.core.trace import Moment
from mbtlab.nets.model import Net, Token
from mbtlab.nets.model.parts import called
from mbtlab.nets.model.structure import tokens_of
from mbtlab.suites.java import text

_WORD = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w.])\w+""")


def context(suite: Suite, mapping: Mapping[str, Any], name: str) -> dict[str, Any]:
    if not name.isidentifier():
        raise MbtError(f"A Java file is named after its class, and `{name}` cannot name one. Try `BlocksTest.java`.")
    created = re.match(r"\s*new\s+([^(]+?)(<>)?\s*\(", mapping.get("create", ""))
    if "create" not in mapping or not (mapping.get("class") or created):
        raise MbtError("A mapping for Java needs `create: new Thing()`, or `class: Thing` beside another `create:`.")
    places = {
        place: entry for place, entry in mapping.get("places", {}).items() if place not in mapping.get("ignore", ())
    }
    if not places:
        raise MbtError("A mapping for Java needs `places:`, or no test could fail.")
    net, java = suite.model, _Java(mapping)
    assert isinstance(net, Net)
    held = {token for test in suite for moment in test.moments for token in tokens_of(moment.view)}
    checks = {}
    for place, entry in places.items():
        if (asked := mapping["tokens"][place]) is None:
            checks[place] = [f"count(found, {text(place)}, {java.call(entry, ())});"]
            continue
        if not entry[0] and not entry[1].isidentifier():
            raise MbtError(f"For Java, `{place}` needs a method, or a test of one token as in `{place}(x): …`.")
        tokens = {called(place, values): values for values in asked}
        tokens |= {called(place, v): v for v in sorted((_plain(t) for t in held if t.place == place), key=str)}
        checks[place] = [
            f"if ({java.call(entry, values)}) found.add({text(label)});" for label, values in tokens.items()
        ]
    lines = [line for listed in checks.values() for line in listed]
    return {
        "class_name": name,
        "mapping": mapping,
        "type": mapping.get("class") or (created and created[1]),
        "checks": [lines[start : start + 200] for start in range(0, len(lines), 200)],
        "bodies": [[line for moment in test.moments for line in java.step(net, moment, places)] for test in suite],
    }


def _plain(token: Token) -> tuple[Any, ...]:
    return tuple(map(plain, token.values))


class _Java:
    def __init__(self, mapping: Mapping[str, Any]) -> None:
        self._mapping = mapping

    def step(self, net: Net, moment: Moment, places: Mapping[str, Any]) -> list[str]:
        step, move, view = moment
        if step.event:
            names, code = self._mapping["events"][step.event]
            call = self.call((names or net.parameters[step.event], code), [*map(plain, move.args)]).rstrip("; \n") + ";"
            lines = [f"attempt(() -> {{ {call} }});" if move.fault else call]
        else:
            mutators = self._mapping.get("mutators", {})
            given = [token for token in tokens_of(view) if token.place in mutators for _ in range(token.times)]
            lines = [self.call(mutators[token.place], _plain(token)).rstrip("; \n") + ";" for token in given]
        when = (
            f"after {called(step.event, move.args)}" + " is refused" * bool(move.fault)
            if step.event
            else "at the start"
        )
        shown = (called(t.place, _plain(t)) if t.values else t for t in tokens_of(view) if t.place in places)
        return [*lines, f"expect({', '.join(map(text, [when, *shown]))});"]

    def call(self, entry: Any, values: Sequence[Any]) -> str:
        names, code = entry
        written = [self._value(value) for value in values]
        if code.isidentifier():
            return f"sut.{code}({', '.join(written)})"
        given = dict(zip(names, written, strict=False))
        return _WORD.sub(lambda word: given.get(word[0], word[0]), code)

    def _value(self, value: Any) -> str:
        if isinstance(value, str):
            return str(self._mapping.get("objects", {}).get(value) or text(value))
        written = json.dumps(value) + "L" * (isinstance(value, int) and abs(value) >= 2**31)
        return f"({written})" if value < 0 else written
