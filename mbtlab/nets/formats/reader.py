"""Reads the text form: a line is a rule, or starts with a keyword."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.requirements import parse_requirement, with_requirements
from mbtlab.core.files.source import Source
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Op, Var, variables
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.core.messages import N_, gettext, ngettext
from mbtlab.nets.model import Arc, Claim, Line, Net, Token, Transition
from mbtlab.nets.model.condition_reader import ConditionReader, IsVariable, read_arc, read_call
from mbtlab.nets.model.conditions import value_of
from mbtlab.nets.model.parts import ANY, variables_in

SORTS = ("net", "contracts", "petri")
KEYWORDS = ("INIT", "GOAL", "ASSERT", "SEQUENCE", "PLACE", "allow", "requirement")
_ARROW = r"-+>|→"
# These patterns are for masked text, in which all that stands in quotes or brackets is `_`.
_ARC = r'("_*"|[\w.]+)\s*(\(_*\))?'  # `ready`, `on(x, y)` or `"a name"`
_RULE_HEAD = r"\w*+\s*+(\(_*\))?\s*:"  # `pickup(x):`
_WHEN = r"(?<![\w.])when\b(?!_)"
_FULL_WIDTH = dict(zip("（）：，、＿", "():,,_", strict=True))
_EXAMPLE = N_("Write a rule as `pickup(x): ontable(x) -> holding(x)`.")
_PLACES = N_("Write places such as `on(x, y)`, with commas between.")
_SLIPS = {
    r"^[!~¬]": N_("For a token that must be absent, write `not`, as in `not holding(_)`."),
    r"\[|[<>=≤≥≠]|\s(if|where)\s": N_("A guard goes at the end of the rule, after `when`, as in `when x != y`."),
}
"""What people write where an arc should be, and the advice for each."""


class _Draft(NamedTuple):
    """A guard can be read only when all places are known."""

    rule: Transition
    guard: Span | None


class Reader:
    def __init__(self, source: Source) -> None:
        """Sorts the lines by what they are. `net` reads them."""
        self._source = source
        self._sort = "net"
        self._name = ""
        self._places: dict[str, int | None] = {}
        """How many values the tokens of each hold, once an arc has shown that."""
        self._lines: dict[str, list[Span]] = {keyword.upper(): [] for keyword in KEYWORDS}
        self._rules: list[Span] = []
        for index, line in enumerate(_statements(source)):
            bare = masked(line)
            word = re.split(r"\W", bare)[0]
            # `GOAL: done` is no rule, but `GOAL: a -> b` is one.
            is_rule = re.match(_RULE_HEAD, bare) and (word not in KEYWORDS or re.search(_ARROW, bare))
            if not index and word.lower() in SORTS and not is_rule:
                self._sort = word.lower()
                self._name = unquote(line[len(word) :])
            elif word.upper() in self._lines and not is_rule:
                self._lines[word.upper()].append(line[len(word) :].strip(": \t"))
            else:
                self._rules.append(line)

    def net(self) -> Net:
        for text in (text for line in self._lines["PLACE"] for text in _items(line)):
            self._arc(text, lambda _: True)
        drafts = [self._rule(line) for line in self._rules]
        initial = tuple(map(self._marking, self._lines["INIT"]))
        if not drafts and not self._places:
            raise MbtError(gettext("This net is empty.") + " " + gettext(_EXAMPLE))
        places = {place: size or 0 for place, size in self._places.items()}
        net = Net(
            name=self._name,
            file=self._source.file,
            places=places,
            rules=_transitions(drafts, places),
            initial=initial or ((),),
            counting=self._sort == "petri",
            sequences=sequences_from(self._lines["SEQUENCE"]),
            waivers=tuple(map(parse_waiver, self._lines["ALLOW"])),
            assumed=() if initial else (gettext("there is no INIT line, so the net starts with no tokens"),),
        )
        net = with_requirements(net, list(map(parse_requirement, self._lines["REQUIREMENT"])))
        return with_claims(net, self._lines["GOAL"], self._lines["ASSERT"]).with_source(self._source.text)

    def _rule(self, line: Span) -> _Draft:
        """Reads `event(parameters): inputs -> outputs when guard`. The guard may also stand before the arrow."""
        head, *body = split(line, ":", 1)
        if not body or not head:
            word, known = line.split()[0], [*KEYWORDS, *SORTS]
            hint = did_you_mean(word, known)
            if hint == did_you_mean("", known):  # nothing is near, and a list of the keywords would not help
                hint = ""
            raise MbtError(gettext("This line is no rule.") + hint + " " + gettext(_EXAMPLE), line)
        left, *right = split(body[0], _ARROW, 1)
        if not right:
            raise MbtError(gettext("This rule has no `->`.") + " " + gettext(_EXAMPLE), body[0])
        inputs, *early_guard = split(left, _WHEN, 1)
        outputs, *late_guard = split(right[0], _WHEN, 1)
        guards = early_guard + late_guard
        if len(guards) > 1:
            raise MbtError(gettext("A rule has one guard. Join the two with `and`."), guards[1])
        event, parameters = read_call(head)
        self._check_parameters(parameters)
        rule = Transition(id=event, event=event, parameters=tuple(map(str, parameters)), line=line.line)
        return _Draft(self._with_arcs(rule, inputs, outputs), guards[0] if guards else None)

    def _check_parameters(self, parameters: list[Span]) -> None:
        for name in parameters:
            if self._sort == "petri":
                raise MbtError(
                    gettext("`{name}` cannot be a parameter: plain tokens carry no values.", name=name), name
                )
            if not name.isidentifier() or name == "_" or parameters.count(name) > 1:
                raise MbtError(
                    gettext("`{name}` cannot be a parameter: each is a name of its own, like `x`.", name=name), name
                )

    def _with_arcs(self, rule: Transition, inputs: Span, outputs: Span) -> Transition:
        # The sort of an arc, by its side and the word before it.
        input_sorts = {"": "takes", "read": "reads", "not": "inhibitors"}
        output_sorts = {"": "gives", "reset": "resets"}
        if self._sort == "contracts":  # a precondition stays true, unless a postcondition says `not`
            input_sorts[""] = "reads"
            output_sorts["not"] = "resets"
        arcs = defaultdict[str, tuple[Arc, ...]](tuple)
        for side, sorts in ((inputs, input_sorts), (outputs, output_sorts)):
            for text in _items(side):
                prefix = re.match(r"(?i)(not|read|reset)\s+", text)
                word = prefix[1].lower() if prefix else ""
                if word not in sorts:
                    message = gettext("`{word}` belongs on the other side of `->`.", word=word)
                    if word == "not":
                        message += " " + gettext("To remove a token, take it on the left, or write `reset`.")
                    raise MbtError(message, text)
                rest = text[prefix.end() :] if prefix else text
                arcs[sorts[word]] += (self._arc(rest, _variables_of(rule), sorts[word]),)
        return replace(
            rule,
            takes=arcs["takes"],
            reads=arcs["reads"],
            inhibitors=arcs["inhibitors"],
            gives=arcs["gives"],
            resets=arcs["resets"],
        )

    def _arc(self, text: Span, is_variable: IsVariable, sort: str = "gives") -> Arc:
        """Reads `on(x, y)` or `2*free`, and declares its place."""
        weight = re.match(r"([0-9]{1,18})\s*\*\s*", text)
        rest = text[weight.end() :] if weight else text
        if not re.fullmatch(_ARC, masked(rest)):
            advice = next((said for slip, said in _SLIPS.items() if re.search(slip, masked(rest))), _PLACES)
            raise MbtError(gettext("`{text}` cannot be read.", text=text) + " " + gettext(advice), text)
        arc = read_arc(rest, is_variable)._replace(weight=int(weight[1]) if weight else 1)
        if self._sort == "petri" and (arc.terms or not arc.weight):
            raise MbtError(
                gettext("In a `petri` net, an arc carries one or more plain tokens. Write `p` or `2*p`."), text
            )
        if self._sort != "petri" and arc.weight != 1:
            raise MbtError(
                gettext("A place of a function net is a set. To count tokens, start with `petri`, not `net`."), text
            )
        if sort in ("takes", "reads") and any(isinstance(term, Op) for term in arc.terms):
            raise MbtError(
                gettext("An input arc does no arithmetic. Take a variable, and compare it after `when`."), text
            )
        known = self._places.setdefault(arc.place, None)
        if arc.terms or sort not in ("inhibitors", "resets"):  # a bare one means all tokens, of any size
            if known not in (None, len(arc.terms)):
                message = ngettext(
                    "The tokens of `{place}` hold {count} value elsewhere, and {here} here.",
                    "The tokens of `{place}` hold {count} values elsewhere, and {here} here.",
                    known or 0,
                    place=arc.place,
                    here=len(arc.terms),
                )
                raise MbtError(message, text)
            self._places[arc.place] = len(arc.terms)
        return arc

    def _marking(self, line: Span) -> tuple[Token, ...]:
        found = Counter[tuple[str, tuple[Value, ...]]]()
        for text in _items(line):
            arc = self._arc(text, lambda _: False)
            if ANY in arc.terms:
                raise MbtError(gettext("A token in INIT needs a value in place of `_`."), text)
            try:
                found[arc.place, tuple(value_of(term, {}) for term in arc.terms)] += arc.weight
            except MbtError as error:
                raise MbtError(error.message, text) from None
        return tuple(Token.of(*key, times if self._sort == "petri" else 1) for key, times in found.items())


def _transitions(drafts: list[_Draft], places: dict[str, int]) -> tuple[Transition, ...]:
    """Numbers the rules of each event, which must agree on how many parameters it has, and completes them."""
    rules = []
    seen = Counter[str]()
    firsts: dict[str, Transition] = {}
    for rule, guard in drafts:
        first = firsts.setdefault(rule.event, rule)
        if len(first.parameters) != len(rule.parameters):
            message = ngettext(
                "`{event}` has {count} parameter on line {line}. Give it as many here.",
                "`{event}` has {count} parameters on line {line}. Give it as many here.",
                len(first.parameters),
                event=rule.event,
                line=first.line,
            )
            raise MbtError(message, rule.line)
        seen[rule.event] += 1
        name = rule.event if rule is first else f"{rule.event}#{seen[rule.event]}"
        rules.append(_completed(replace(rule, id=name), guard, places))
    return tuple(rules)


def sequences_from(texts: list[Span]) -> tuple[Line, ...]:
    return tuple(Line(f"SEQUENCE{number}", str(text), text.line) for number, text in enumerate(texts, 1))


def with_claims(net: Net, goals: list[Span], assertions: list[Span]) -> Net:
    """The net with these GOAL and ASSERT lines.

    A name in lower case is a variable only if it looks meant as one, so that a misspelt value is not any value:
    it is one letter, or stands twice in the line, or is a variable of some rule.
    """
    in_rules = variables_in(arc for rule in net.rules for arc in rule.arcs)

    def claim(name: str, text: Span) -> Claim:
        words = Counter(re.findall(r"\w+", text))
        meant = {word for word, times in words.items() if times > 1 or len(word) == 1} | in_rules
        names = {word for word in meant - set(net.objects) if word[0].islower()}
        reader = ConditionReader(net.places, is_variable=names.__contains__)
        return Claim(name, str(text), text.line, reader.read(text).condition)

    return replace(
        net,
        goals=tuple(claim(f"GOAL{number}", text) for number, text in enumerate(goals, 1)),
        assertions=tuple(claim(f"ASSERT{number}", text) for number, text in enumerate(assertions, 1)),
    )


def _statements(source: Source) -> list[Span]:
    """A line goes on in the next if it ends in a comma, or if that starts with an arrow or `when`."""
    found: list[Span] = []
    for typed in filter(None, map(code_of, source.lines())):
        # Outside quotes, the signs of a Japanese keyboard mean the plain ones.
        plain = (_FULL_WIDTH.get(bare, char) for char, bare in zip(typed, masked(typed, brackets=False), strict=True))
        line = Span.at("".join(plain), typed.line, typed.column)
        goes_on = found and (found[-1].endswith(",") or re.match(rf"{_ARROW}|when\s", line))
        if goes_on and ":" not in masked(line) and line.split()[0] not in KEYWORDS:
            found[-1] = Span.at(f"{found[-1]} {line}", found[-1].line, found[-1].column)
        else:
            found.append(line)
    return found


def _items(text: Span) -> list[Span]:
    return list(filter(None, split(text, r",|\sand\s")))


def _variables_of(rule: Transition) -> IsVariable:
    return lambda name: name[0].islower() or name in rule.parameters


def _completed(rule: Transition, guard: Span | None, places: dict[str, int]) -> Transition:
    """With its guard, and with a value for each variable that needs one."""
    bound = variables_in(rule.needs)
    if guard is not None:
        condition, bound = ConditionReader(places, _variables_of(rule), bound).read(guard)
        rule = replace(rule, guard=condition, guard_text=str(guard))
    given = (term for arc in rule.gives for term in arc.terms)
    # In an inhibitor or a reset, a lone variable may stand for any value, but one in arithmetic may not.
    sums = (term for arc in (*rule.inhibitors, *rule.resets) for term in arc.terms if isinstance(term, Op))
    for var in variables(*map(Var, rule.parameters), *given, *sums):
        if var.name not in bound:
            message = gettext(
                "Nothing in `{event}` gives `{name}` a value. "
                "Take it from a place, as in `read choices({name})`, or put it in quotes if it is a value.",
                event=rule.event,
                name=var.name,
            )
            raise MbtError(message, rule.line)
    return rule
