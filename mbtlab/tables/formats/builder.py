"""Gives the text of a table its meaning and its types."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain, Duration
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, all_of, substitute, variables, walk
from mbtlab.core.logic.feel import feel_text
from mbtlab.core.logic.names import OTHER, Names
from mbtlab.core.logic.null import mentions_null
from mbtlab.core.logic.parse import parse_domain
from mbtlab.core.logic.scan import masked, split, unquote, without_comments
from mbtlab.core.model import Unread
from mbtlab.tables.formats.actions import Actions
from mbtlab.tables.formats.conditions import Row
from mbtlab.tables.formats.draft import Column, Draft, typed_name
from mbtlab.tables.formats.feel import Feel
from mbtlab.tables.formats.nulls import without_nulls
from mbtlab.tables.formats.wording import looks_like_a_limit
from mbtlab.tables.model import Cell, Condition, Input, Rule, Table
from mbtlab.tables.model.parts import IT, POLICIES, TICKS, TRUTHS, domain_of

_UNRANKED = "the rules rank in their order, since no action lists its values, as in `status: {refuse, accept}`"


class TableBuilder:
    def __init__(self, draft: Draft, file: str | None, foreign: Collection[str], fed: Mapping[str, Domain]) -> None:
        """`foreign` are the names that other decisions offer, and `fed` the types of those."""
        draft = without_nulls(draft) if draft.feel else draft
        self._draft, self._file, self._foreign, self._fed = draft, file, foreign, fed
        self._unread: list[Unread] = []
        self._declared: dict[str, Domain] = {}
        self._calendars: dict[str, str] = {}
        self._units: dict[str, str] = {}
        self._plain: dict[str, Mapping[str, str]] = {}
        self._words: set[str] = set()
        self._uses: list[tuple[Expr, str]] = []
        columns = [*draft.inputs, *draft.conditions]
        self._headings = [self._heading(column) for column in columns]
        plain = [name for name, c in zip(self._headings, columns, strict=True) if not _is_formula(c.subject or name)]
        self._known = {*foreign, *(c.subject for c in columns if c.subject and not _is_formula(c.subject))}
        self._known |= {name for name in plain if not draft.feel} | {str(c.heading) for c in draft.inputs if draft.feel}
        self._feel = Feel(self._known, strict=draft.feel)

    def build(self) -> Table:
        draft = self._draft
        headings = self._headings[len(draft.inputs) :]
        subjects = [self._subject(name, column) for name, column in zip(headings, draft.conditions, strict=True)]
        self._known |= {var.name for var in variables(*subjects)}
        tests = [self._tests(subject, column) for subject, column in zip(subjects, draft.conditions, strict=True)]
        limits = [self._allowed(subject, column) for subject, column in zip(subjects, draft.conditions, strict=True)]
        limits += [self._use(self._feel.expression(text), text) for text in draft.assumptions]
        reader = Actions(draft, self._known, lambda text: self._read(self._feel.expression, text, "the expression"))
        actions = [reader.read(column) for column in draft.actions]
        for _, outputs in actions:
            self._use_outputs(outputs)
        inputs = self._inputs(subjects, tests)
        names: dict[str, Expr] = {one.name: one.var for one in inputs}

        def typed(expr: Expr) -> Expr:
            return substitute(_valued(expr, self._words), names)

        conditions, cells = [], []
        for heading, subject, column, parsed in zip(headings, subjects, draft.conditions, tests, strict=True):
            conditions.append(condition := Condition(heading, typed(subject), domain_of(typed(subject))))
            meant = {text: substitute(typed(test), {IT: condition.it}) for text, test in parsed.items()}
            plain = {text: str(feel) for text, feel in self._plain.get(column.heading, {}).items() if feel != text}
            shown = {text: self._as_in_a_sheet(text, test) if draft.feel else text for text, test in parsed.items()}
            cells.append([Cell(str(shown[text]) or "-", meant[text], plain.get(text, "")) for text in column.cells])
        results = [
            [None if (output := outputs[text]) is None else typed(output) for text in (*column.cells, column.default)]
            for column, (_, outputs) in zip(draft.actions, actions, strict=True)
        ]
        defaults = [own[-1] if any(column.default for column in draft.actions) else None for own in results]
        lines = draft.lines or [None] * len(draft.rules)
        policy, aggregation = self._policy()
        is_unranked = policy in ("PRIORITY", "OUTPUT ORDER") and not any(action.ranking for action, _ in actions)
        return Table(
            name=str(draft.name),
            file=self._file,
            conditions=tuple(conditions),
            actions=tuple(replace(a, default=default) for (a, _), default in zip(actions, defaults, strict=True)),
            rules=tuple(
                Rule(name, tuple(column[n] for column in cells), tuple(column[n] for column in results), lines[n])
                for n, name in enumerate(draft.rules)
            ),
            inputs=tuple(inputs),
            policy=policy,
            aggregation=aggregation,
            given=all_of(map(typed, limits)),
            waivers=tuple(draft.waivers),
            assumed=(*filter(None, map(self._assumption, inputs)), *_unrelated(inputs), *[_UNRANKED] * is_unranked),
            unread=tuple(self._unread),
            alias=draft.alias,
            data=draft.data,
            line=draft.line,
        )

    def _heading(self, column: Column) -> str:
        """The name, once any type after it is noted."""
        name, stated = (str(column.heading), "") if self._draft.feel else typed_name(column.heading)
        key = column.subject or name
        if calendar := column.calendar or (stated.lower() if stated.lower() in TICKS else ""):
            self._calendars[key], self._declared[key] = calendar, INT
        elif stated or (column.domain and (column.domain.kind != "enum" or column.domain.values)):
            self._declared[key] = column.domain or _parse_type(stated)
        return name

    def _subject(self, name: str, column: Column) -> Expr:
        """An input, or an expression: a heading that compares, computes, or combines other headings."""
        text = Span.of(column.subject or column.heading[: len(name)])
        if self._draft.feel:
            read = None if text in self._known else self._read(self._feel.expression, text, "the input")
            return Var(str(text)) if read is None or (isinstance(read, Var) and read.unknown) else read
        is_yes_no = any(cell.lower() in TRUTHS for cell in column.cells)
        if re.search(r"[<>=≤≥≠]", masked(name)) or (_is_formula(name) and not is_yes_no):
            return self._feel.expression(text[: len(text.rstrip("?？"))])
        words = [word.strip() for word in re.split(r"(?i)\b(?:and|or|not)\b", name)]
        if len(words) > 1 and any(words) and all(word in self._known for word in words if word):
            return Feel(self._known - {name}, strict=False).expression(text)
        return Var(unquote(name))

    def _tests(self, subject: Expr, column: Column) -> dict[str, Expr]:
        """What each text among a condition's cells means."""
        name = subject.name if isinstance(subject, Var) else ""
        self._feel.calendar = ""
        if self._draft.feel:
            found = {text: self._read(self._feel.tests, text, "the test") for text in dict.fromkeys(column.cells)}
        else:
            stated = self._declared.get(name) or self._fed.get(name)
            row = Row(self._draft, column, stated, self._known, may_be_fed=name in self._foreign)
            texts = dict.fromkeys(column.cells)
            found = {text: self._feel.tests(row.meant.get(text, text), is_text=row.is_text) for text in texts}
            self._plain[column.heading] = row.meant
            row.check(found, name or column.heading)
            if row.unit and name and self._units.setdefault(name, row.unit) != row.unit:
                raise MbtError(f"`{name}` is in `{self._units[name]}` above, and in `{row.unit}` here.", column.heading)
        for text, test in found.items():
            self._use(substitute(test, {IT: subject}), text)
        if self._feel.calendar and self._calendars.setdefault(name, self._feel.calendar) != self._feel.calendar:
            raise MbtError(f"`{column.heading}` mixes dates with and without a time. Use one sort.", column.heading)
        return found

    def _as_in_a_sheet(self, text: str, test: Expr) -> str:
        """A DMN cell in words that mean the same once the table is written as a sheet."""
        if any(var.unknown for var in variables(test)):
            return text
        code = without_comments(text).strip()
        # A sheet has no escapes and no exponents, and takes a word that names none of its inputs for text.
        equated = (node.args[1] for node in walk(test) if isinstance(node, Op) and node.op in ("==", "!="))
        has_new_name = any(var.name not in self._declared for var in variables(*equated))
        if has_new_name or re.search(r"\\u|\b[\d.]+[eE]\d", code):
            return feel_text(test)
        return code

    def _allowed(self, subject: Expr, column: Column) -> Expr:
        """DMN's input values: the domain if they list text, and else a limit."""
        test = self._read(self._feel.tests, column.allowed, "the input values")
        listed = test.args if isinstance(test, Op) and test.op == "or" else (test,)
        values = [t.args[1] for t in listed if isinstance(t, Op) and t.op == "==" and isinstance(t.args[1], str)]
        if isinstance(subject, Var) and len(values) == len(listed):
            self._declared[subject.name] = Domain("enum", values=tuple(dict.fromkeys(values)))
            return True
        return self._use(substitute(test, {IT: subject}), column.allowed)

    def _use_outputs(self, outputs: Mapping[str, Expr | None]) -> None:
        """A comparison with itself types the names in a formula, and asks nothing of its result."""
        for text, output in outputs.items():
            for node in walk(output or 0):
                if isinstance(node, Var) or (isinstance(node, Op) and not any(map(_is_if, walk(node)))):
                    self._use(Op("==", (node, node)), text)

    def _inputs(self, subjects: list[Expr], tests: list[dict[str, Expr]]) -> list[Input]:
        uses = [expr for expr, _ in self._uses]
        listed = {value for domain in self._declared.values() for value in domain.values}
        compared = [n.args[1] for s in subjects for n in walk(s) if isinstance(n, Op) and n.op in ("==", "!=")]
        bare = {var.name for var in compared if isinstance(var, Var) and not self._draft.feel}
        plain = {*self._declared, *self._fed, *(s.name for s in subjects if isinstance(s, Var))}
        sides = [s.args for s in subjects if isinstance(s, Op) and s.op == "==" and isinstance(s.args[1], Var)]
        listed |= {getattr(right, "name", "") for left, right in sides if [side[0] for side in sides].count(left) > 1}
        self._words = {name for name in bare - plain if name in listed or name[0].isupper() or not name.isascii()}
        mentioned = tuple({node for use in uses for node in walk(use) if isinstance(node, str)})
        stated = dict(self._fed) | self._declared
        for name, known in stated.items():
            if known.kind == "enum":  # in our own text, a value that is not listed is a slip; else, a dead rule
                is_ours = name in self._declared and not self._draft.feel
                stated[name] = Domain("enum", values=tuple(_MARK + v for v in known.values + mentioned * (not is_ours)))
        names = Names(stated, [])
        for expr, text in self._uses:
            try:
                names.use(_quoted(_valued(expr, self._words)), text)
            except MbtError as error:
                raise MbtError(error.message.replace(_MARK, ""), text) from None
        inputs: list[Input] = []
        timed = _compared_with_durations(uses)
        columns = [*self._draft.inputs, *self._draft.conditions]
        texts = {c.subject or c.heading for c in columns if c.domain and c.domain.kind == "enum"}
        for var in variables(*subjects, *uses):
            if var.unknown or var.name in self._words or var.name in [one.name for one in inputs]:
                continue
            is_used = var.name in stated or var.name in names.inferred
            domain = self._declared.get(var.name) or self._fed.get(var.name)
            if not domain:
                domain = names.domain(var.name) if is_used else self._untested(var.name)
                domain = REAL if domain == INT and self._draft.feel else domain
                if domain.kind == "enum":
                    values = [value.removeprefix(_MARK) for value in domain.values[:-1]]
                    domain = Domain("enum", values=(*values, *[OTHER] * self._excludes(var.name, subjects, tests)))
                elif var.name in texts:  # it is compared only with other inputs, so it needs two values
                    domain = Domain("enum", values=("(some text)", OTHER))
            calendar, unit = self._calendars.get(var.name, ""), self._units.get(var.name, "")
            inputs.append(Input(var.name, domain, var.name in self._declared, calendar, unit, var.name in timed))
        return inputs

    def _untested(self, name: str) -> Domain:
        stated = [c.domain for c in self._draft.conditions if c.subject == name and c.domain]
        return Domain("enum", values=(OTHER,)) if stated else BOOL

    def _excludes(self, name: str, subjects: list[Expr], tests: list[dict[str, Expr]]) -> bool:
        """Whether the table speaks of values that it does not list, as `not("a")` does, or lists none."""
        pairs = [(s, t) for s, column in zip(subjects, tests, strict=True) for t in column.values() if t is not True]
        own = [substitute(test, {IT: subject}) for subject, test in pairs if Var(name) in variables(subject)]
        return not own or any(substitute(_valued(test, self._words), {name: OTHER}) is not False for test in own)

    def _use(self, expr: Expr, text: str) -> Expr:
        if isinstance(expr, tuple):
            self._uses.append((expr, text))
        return expr

    def _read(self, parse: Callable[[str], Expr], text: str, what: str) -> Expr:
        try:
            expr = parse(text)
            if not mentions_null(expr):
                return expr
        except MbtError:
            if not self._draft.feel:
                raise
        self._unread.append(Unread(f"{what} `{' '.join(text.split())}`", Span.of(text).line))
        return Var(f"unread({' '.join(text.split())})", unknown=True)

    def _policy(self) -> tuple[str, str]:
        text = self._draft.policy
        words = " ".join(text.upper().replace("_", " ").split())
        if (words := POLICIES.get(words, words)) not in POLICIES.values():
            raise MbtError(f"There is no hit policy `{text}`.{did_you_mean(text, POLICIES.values())}", text)
        if not words.startswith("COLLECT "):
            return words, ""
        if len(self._draft.actions) > 1:
            raise MbtError(f"{words} takes one action, and this table has {len(self._draft.actions)}.", text)
        return "COLLECT", words.split()[1]

    def _assumption(self, one: Input) -> str:
        if one.declared or one.calendar or one.name in self._fed or one.domain.kind == "bool":
            return ""
        if one.domain.numeric:
            unit = "seconds" if one.is_duration else one.unit
            return f"`{one.name}` is {'a whole' if one.domain.kind == 'int' else 'any'} number" + (
                f", in {unit}" if unit else ""
            )
        return f"`{one.name}` has only the values that the table mentions, {one.domain}".replace(f'"{OTHER}"', "…")


_MARK = "\0"
"""Put before text while types are worked out, so that no text is taken for a name."""


def _unrelated(inputs: list[Input]) -> list[str]:
    """Questions in words may be about one number, and the lint cannot know."""
    asked = [f"`{one.name}`" for one in inputs if one.domain == BOOL and looks_like_a_limit(one.name)]
    advice = "have nothing to do with each other (if they do, write them like `amount >= 50000`)"
    return [f"{' and '.join(asked)} {advice}"] if asked[1:] else []


def _compared_with_durations(uses: list[Expr]) -> set[str]:
    pairs = (node.args for use in uses for node in walk(use) if isinstance(node, Op) and node.op in COMPARISONS)
    return {
        side.name
        for pair in pairs
        for side, other in (pair, pair[::-1])
        if isinstance(side, Var) and isinstance(other, Duration)
    }


def _quoted(expr: Expr) -> Expr:
    if isinstance(expr, Op):
        return Op(expr.op, tuple(map(_quoted, expr.args)))
    return _MARK + expr if isinstance(expr, str) else expr


def _valued(expr: Expr, words: Collection[str]) -> Expr:
    return substitute(expr, {word: word for word in words}) if words else expr


def _is_if(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.op == "if"


def _is_formula(text: str) -> bool:
    return bool(re.search(r"[<>=≤≥≠]|\w [-+*/%] \w|^(min|max|abs|floor|not)\(", masked(text)))


def _parse_type(text: str) -> Domain:
    if text.startswith("{"):
        return Domain("enum", values=tuple(dict.fromkeys(unquote(part) for part in split(text[1:-1], ",") if part)))
    return parse_domain(text)
