"""Reads the text form: a line is a rule, or starts with a keyword."""

import re
from collections import Counter
from dataclasses import replace

from mbtlab.core.errors import MbtError, Span, counted, did_you_mean
from mbtlab.core.files.comments import code_of
from mbtlab.core.files.source import Source
from mbtlab.core.files.waivers import parse_waiver
from mbtlab.core.logic.domain import Value
from mbtlab.core.logic.expr import Expr, Op, Var, variables
from mbtlab.core.logic.scan import masked, split, unquote
from mbtlab.nets.model import Arc, Claim, Line, Net, Rule, Token
from mbtlab.nets.model.conditions import ConditionReader, IsVariable, read_arc, read_call, value_of
from mbtlab.nets.model.parts import ANY

SORTS = ("net", "contracts", "petri")
KEYWORDS = ("INIT", "GOAL", "ASSERT", "SEQUENCE", "PLACE", "allow")
_ARROW = r"-+>|→"
_NAME = r'"_*"|[\w.]+'
_WIDE = dict(zip("（）：，、＿", "():,,_", strict=True))
_EXAMPLE = "Write a rule as `pickup(x): ontable(x) -> holding(x)`."
_PLACES = "Write places such as `on(x, y)`, with commas between."
_SLIPS = {
    r"^[!~¬]": "For a token that must be absent, write `not`, as in `not holding(_)`.",
    r"\[|[<>=≤≥≠]|\s(if|where)\s": "A guard goes at the end of the rule, after `when`, as in `when x != y`.",
}


class Reader:
    def __init__(self, source: Source) -> None:
        self._source, self._sort, self._name = source, "net", ""
        self._places: dict[str, int | None] = {}
        self._lines: dict[str, list[Span]] = {keyword.upper(): [] for keyword in KEYWORDS}
        self._rules: list[Span] = []
        for index, line in enumerate(_statements(source)):
            bare = masked(line)
            word = re.split(r"\W", bare)[0]
            is_rule = re.match(r"\w*+\s*+(\(_*\))?\s*:", bare) and (word not in KEYWORDS or re.search(_ARROW, bare))
            if not index and word.lower() in SORTS and not is_rule:
                self._sort, self._name = word.lower(), unquote(line[len(word) :])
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
            raise MbtError(f"This net is empty. {_EXAMPLE}")
        places = {place: size or 0 for place, size in self._places.items()}
        seen, firsts, rules = Counter[str](), dict[str, Rule](), list[Rule]()
        for rule, guard in drafts:
            seen[rule.event] += 1
            first = firsts.setdefault(rule.event, rule)
            if len(first.parameters) != len(rule.parameters):
                had = counted(len(first.parameters), "parameters")
                raise MbtError(f"`{rule.event}` has {had} on line {first.line}. Give it as many here.", rule.line)
            name = rule.event + f"#{seen[rule.event]}" * (seen[rule.event] > 1)
            rules.append(_completed(replace(rule, id=name), guard, places))
        net = Net(
            name=self._name,
            file=self._source.file,
            places=places,
            rules=tuple(rules),
            initial=initial or ((),),
            counting=self._sort == "petri",
            sequences=tuple(Line(f"SEQUENCE{n}", str(x), x.line) for n, x in enumerate(self._lines["SEQUENCE"], 1)),
            waivers=tuple(map(parse_waiver, self._lines["ALLOW"])),
            assumed=() if initial else ("there is no INIT line, so the net starts with no tokens",),
        )
        return with_claims(net, self._lines["GOAL"], self._lines["ASSERT"]).with_source(self._source.text)

    def _rule(self, line: Span) -> tuple[Rule, Span | None]:
        head, *body = split(line, ":", 1)
        if not body or not head:
            hint = did_you_mean(line.split()[0], [*KEYWORDS, *SORTS]).partition(" Choose")[0]
            raise MbtError(f"This line is no rule.{hint} {_EXAMPLE}", line)
        left, *right = split(body[0], _ARROW, 1)
        if not right:
            raise MbtError(f"This rule has no `->`. {_EXAMPLE}", body[0])
        (left, *early), (after, *late) = (split(side, r"(?<![\w.])when\b(?!_)", 1) for side in (left, right[0]))
        if early and late:
            raise MbtError("A rule has one guard. Join the two with `and`.", late[0])
        event, parameters = read_call(head)
        for name in parameters:
            if not name.isidentifier() or name == "_" or parameters.count(name) > 1 or self._sort == "petri":
                why = "plain tokens carry no values" if self._sort == "petri" else "each is a name of its own, like `x`"
                raise MbtError(f"`{name}` cannot be a parameter: {why}.", name)
        rule = Rule(id=event, event=event, parameters=tuple(map(str, parameters)), line=line.line)
        takes, removes = ("reads", {"not": "resets"}) if self._sort == "contracts" else ("takes", {})
        sides = (
            (left, {"": takes, "read": "reads", "not": "inhibitors"}),
            (after, {"": "gives", "reset": "resets", **removes}),
        )
        arcs: dict[str, tuple[Arc, ...]] = {}
        for side, sorts in sides:
            for text in _items(side):
                prefix = re.match(r"(?i)(not|read|reset)\s+", text)
                word = prefix[1].lower() if prefix else ""
                if word not in sorts:
                    advice = " To remove a token, take it on the left, or write `reset`." * (word == "not")
                    raise MbtError(f"`{word}` belongs on the other side of `->`.{advice}", text)
                sort = sorts[word]
                arc = self._arc(text[prefix.end() if prefix else 0 :], _variables_of(rule), sort)
                arcs[sort] = (*arcs.get(sort, ()), arc)
        return replace(rule, **arcs), next(iter([*early, *late]), None)  # type: ignore[arg-type]

    def _arc(self, text: Span, is_variable: IsVariable, sort: str = "gives") -> Arc:
        weight = re.match(r"([0-9]{1,18})\s*\*\s*", text)
        rest = text[weight.end() if weight else 0 :]
        if not re.fullmatch(rf"({_NAME})\s*(\(_*\))?", masked(rest)):
            advice = next((said for slip, said in _SLIPS.items() if re.search(slip, masked(rest))), _PLACES)
            raise MbtError(f"`{text}` cannot be read. {advice}", text)
        arc = read_arc(rest, is_variable)._replace(weight=int(weight[1]) if weight else 1)
        if self._sort == "petri" and (arc.terms or not arc.weight):
            raise MbtError("In a `petri` net, an arc carries one or more plain tokens. Write `p` or `2*p`.", text)
        if self._sort != "petri" and arc.weight != 1:
            raise MbtError("A place of a function net is a set. To count tokens, start with `petri`, not `net`.", text)
        if sort in ("takes", "reads") and any(isinstance(term, Op) for term in arc.terms):
            raise MbtError("An input arc does no arithmetic. Take a variable, and compare it after `when`.", text)
        known = self._places.setdefault(arc.place, None)
        if arc.terms or sort not in ("inhibitors", "resets"):
            if known not in (None, len(arc.terms)):
                had = counted(known or 0, "values")
                raise MbtError(f"The tokens of `{arc.place}` hold {had} elsewhere, and {len(arc.terms)} here.", text)
            self._places[arc.place] = len(arc.terms)
        return arc

    def _marking(self, line: Span) -> tuple[Token, ...]:
        found = Counter[tuple[str, tuple[Value, ...]]]()
        for text in _items(line):
            arc = self._arc(text, lambda _: False)
            if ANY in arc.terms:
                raise MbtError("A token in INIT needs a value in place of `_`.", text)
            try:
                found[arc.place, tuple(value_of(term, {}) for term in arc.terms)] += arc.weight
            except MbtError as error:
                raise MbtError(error.message, text) from None
        return tuple(Token.of(*key, times if self._sort == "petri" else 1) for key, times in found.items())


def with_claims(net: Net, goals: list[Span], assertions: list[Span]) -> Net:
    """A name in lower case is a variable only if it looks meant as one, so that a misspelt value is not any value."""
    in_rules = {var.name for rule in net.rules for arc in rule.arcs for var in variables(*arc.terms)}

    def condition(text: Span) -> Expr:
        words = Counter(re.findall(r"\w+", text))
        meant = {word for word, times in words.items() if times > 1 or len(word) == 1} | in_rules
        names = {name for name in meant - {*net.objects} if name[0].islower()}
        return ConditionReader(net.places, names.__contains__).read(text)[0]

    read = [
        tuple(Claim(f"{word}{n}", str(text), text.line, condition(text)) for n, text in enumerate(texts, 1))
        for word, texts in (("GOAL", goals), ("ASSERT", assertions))
    ]
    return replace(net, goals=read[0], assertions=read[1])


def _statements(source: Source) -> list[Span]:
    """A line goes on in the next if it ends in a comma, or if that starts with an arrow or `when`."""
    found: list[Span] = []
    for typed in filter(None, map(code_of, source.lines())):
        plain = (_WIDE.get(bare, char) for char, bare in zip(typed, masked(typed, brackets=False), strict=True))
        line = Span.at("".join(plain), typed.line, typed.column)
        goes_on = found and (found[-1].endswith(",") or re.match(rf"{_ARROW}|when\s", line))
        if goes_on and ":" not in masked(line) and line.split()[0] not in KEYWORDS:
            found[-1] = Span.at(f"{found[-1]} {line}", found[-1].line, found[-1].column)
        else:
            found.append(line)
    return found


def _items(text: Span) -> list[Span]:
    return list(filter(None, split(text, r",|\sand\s")))


def _variables_of(rule: Rule) -> IsVariable:
    return lambda name: name[0].islower() or name in rule.parameters


def _completed(rule: Rule, guard: Span | None, places: dict[str, int]) -> Rule:
    """With its guard, and with a value for each variable that needs one."""
    bound = {var.name for arc in rule.needs for var in variables(*arc.terms)} - {ANY.name}
    if guard is not None:
        condition, bound = ConditionReader(places, _variables_of(rule), bound).read(guard)
        rule = replace(rule, guard=condition, guard_text=str(guard))
    given = (term for arc in rule.gives for term in arc.terms)
    sums = (term for arc in (*rule.inhibitors, *rule.resets) for term in arc.terms if isinstance(term, Op))
    for var in variables(*map(Var, rule.parameters), *given, *sums):
        if var.name not in bound:
            advice = f"Take it from a place, as in `read choices({var.name})`, or put it in quotes if it is a value."
            raise MbtError(f"Nothing in `{rule.event}` gives `{var.name}` a value. {advice}", rule.line)
    return rule
