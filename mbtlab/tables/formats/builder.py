"""Makes a table of a draft: parses its text, works out the types of its inputs, and puts the two together."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from mbtlab.core.errors import MbtError, Span, did_you_mean
from mbtlab.core.files.requirements import with_requirements
from mbtlab.core.logic.domain import INT, Domain
from mbtlab.core.logic.expr import Expr, Op, Var, all_of, is_constant, substitute, variables, walk
from mbtlab.core.logic.feel import feel_text
from mbtlab.core.logic.null import mentions_null
from mbtlab.core.logic.parse import parse_domain
from mbtlab.core.logic.scan import masked, split, unquote, without_comments
from mbtlab.core.messages import N_, gettext
from mbtlab.core.model import Unread
from mbtlab.tables.formats import korean
from mbtlab.tables.formats.actions import ActionReader, ParsedAction
from mbtlab.tables.formats.conditions import ConditionRow, has_words_among_answers, mixes_numbers_and_names
from mbtlab.tables.formats.draft import Column, Draft, typed_name
from mbtlab.tables.formats.feel import ANY, Feel
from mbtlab.tables.formats.input_types import InputTypes, ParsedCondition
from mbtlab.tables.formats.nulls import without_nulls
from mbtlab.tables.formats.wording import looks_like_a_limit
from mbtlab.tables.model import Action, Cell, Condition, DecisionRule, Table
from mbtlab.tables.model.parts import IT, POLICIES, TICKS, TRUTHS, domain_of

_UNRANKED = N_("the rules rank in their order, since no action lists its values, as in `status: {refuse, accept}`")


class TableBuilder:
    def __init__(self, draft: Draft, file: str | None, foreign: Collection[str], fed: Mapping[str, Domain]) -> None:
        """`foreign` are the names that other decisions offer, and `fed` the types of those."""
        self._draft = without_nulls(draft) if draft.feel else draft
        self._file = file
        self._foreign = foreign
        self._types = InputTypes(self._draft, fed)
        self._unread: list[Unread] = []
        self._in_signs: dict[str, Mapping[str, str]] = {}
        """By heading, the FEEL for each cell that a person wrote."""
        self._vars: dict[str, Expr] = {}
        """The typed variable of each input, once the types are known."""

        input_names = [self._read_heading(column) for column in self._draft.inputs]
        self._headings = [self._read_heading(column) for column in self._draft.conditions]
        self._known = self._names_in_headings(input_names + self._headings)
        self._feel = Feel(self._known, strict=draft.feel)

    def build(self) -> Table:
        draft = self._draft

        # Parse the text. The subjects come first, since any cell may mention their names.
        subjects = list(map(self._subject, self._headings, draft.conditions))
        self._known.update(var.name for var in variables(*subjects))
        parsed_conditions = list(map(self._parse_condition, subjects, draft.conditions))
        limits = [*map(self._allowed, subjects, draft.conditions), *map(self._assumption, draft.assumptions)]
        parsed_actions = self._parse_actions()

        # Give the names their types.
        inputs = self._types.inputs(parsed_conditions)
        self._vars = {one.name: one.var for one in inputs}
        typed_subjects = [self._typed(subject) for subject in subjects]
        conditions = list(map(Condition, self._headings, typed_subjects, map(domain_of, typed_subjects)))
        cells = list(map(self._cells, conditions, parsed_conditions, draft.conditions))
        outputs = list(map(self._outputs, parsed_actions, draft.actions))
        actions = list(map(self._action, parsed_actions, draft.actions))

        yes_no = {one.name for one in conditions if one.domain.kind == "bool"}
        in_words = {one.name for one in conditions if isinstance(one.subject, Var)}  # comparisons speak for themselves
        policy, aggregation = self._policy()
        assumed = [*draft.assumed, *self._types.assumptions(inputs)]
        if policy in ("PRIORITY", "OUTPUT ORDER") and not any(action.ranking for action in actions):
            assumed.append(gettext(_UNRANKED))
        table = Table(
            name=str(draft.name),
            file=self._file,
            conditions=tuple(conditions),
            actions=tuple(actions),
            rules=self._rules(cells, outputs),
            inputs=tuple(inputs),
            policy=policy,
            aggregation=aggregation,
            given=all_of(map(self._typed, limits)),
            waivers=tuple(draft.waivers),
            assumed=tuple(assumed),
            unread=tuple(self._unread),
            one_of=tuple(run for run in draft.one_of if yes_no.issuperset(run) and in_words.intersection(run)),
            loose=draft.loose,
            alias=draft.alias,
            data=draft.data,
            line=draft.line,
        )
        return with_requirements(table, draft.requirements, _rule_numbers(table))

    # Parsing

    def _read_heading(self, column: Column) -> str:
        """The name in a heading. Any type that is stated for it is noted."""
        name, stated = (str(column.heading), "") if self._draft.feel else typed_name(column.heading)
        key = column.subject or name
        is_any_text = column.domain and column.domain.kind == "enum" and not column.domain.values
        if column.calendar or stated.lower() in TICKS:
            self._types.calendars[key] = column.calendar or stated.lower()
            self._types.declared[key] = INT
        elif stated or (column.domain and not is_any_text):
            self._types.declared[key] = column.domain or _parse_type(stated)
        return name

    def _names_in_headings(self, headings: Sequence[str]) -> set[str]:
        """The names that text may use for inputs, even if they have spaces."""
        draft = self._draft
        names = set(self._foreign)
        for heading, column in zip(headings, (*draft.inputs, *draft.conditions), strict=True):
            if not _is_formula(column.subject or heading):
                if column.subject:
                    names.add(column.subject)
                if not draft.feel:
                    names.add(heading)
        if draft.feel:
            names.update(str(column.heading) for column in draft.inputs)
        return names

    def _subject(self, name: str, column: Column) -> Expr:
        """An input, or an expression: a heading that compares, computes, or combines other headings."""
        text = Span.of(column.subject or column.heading[: len(name)])
        if self._draft.feel:
            if text in self._known:
                return Var(str(text))
            subject = self._parse(self._feel.expression, text, N_("the input `{text}`"))
            return Var(str(text)) if isinstance(subject, Var) and subject.unknown else subject

        # With yes and no in its cells, a heading such as `Gold / Silver` is a question and no division.
        is_yes_no = any(cell.lower() in TRUTHS for cell in column.cells)
        if self._draft.loose and is_yes_no and re.search(r"かつ|または| (및|그리고|또는) ", name):
            return Var(name)  # a question in words
        has_only_names = self._draft.loose and not any(re.search(r"\d", cell) for cell in column.cells)
        if re.search(r"[<>=≤≥≠]", masked(name)) or (_is_formula(name) and not is_yes_no and not has_only_names):
            try:
                subject = self._feel.expression(text[: len(text.rstrip("?？").removesuffix("%"))])
            except MbtError:
                if not (self._draft.loose and is_yes_no):
                    raise
                return Var(name)  # a question in words
            return Var(name) if self._draft.loose and is_yes_no and _is_in_words(subject) else subject
        operands = [part.strip() for part in re.split(r"(?i)\b(?:and|or|not)\b", name)]
        if len(operands) > 1 and any(operands) and all(part in self._known for part in operands if part):
            return Feel(self._known - {name}, strict=False).expression(text)
        return Var(unquote(name))

    def _parse_condition(self, subject: Expr, column: Column) -> ParsedCondition:
        name = subject.name if isinstance(subject, Var) else ""
        self._feel.calendar = ""
        if self._draft.feel:
            texts = dict.fromkeys(column.cells)
            tests = {text: self._parse(self._feel.tests, text, N_("the test `{text}`")) for text in texts}
        elif self._draft.loose and name and has_words_among_answers(column.cells):
            tests = self._cells_as_names(column)
        else:
            try:
                tests = self._tests_in_sheet(name, column)
            except MbtError:
                has_numbers = any(re.search(r"\d", cell) for cell in column.cells)
                if not (self._draft.loose and has_numbers and name) or self._types.stated(name):
                    raise
                tests = self._cells_as_names(column)
            if self._draft.loose and name and mixes_numbers_and_names(tests):
                tests = self._cells_as_names(column)
        for text, test in tests.items():
            self._types.note_use(substitute(test, {IT: subject}), text)
        calendar = self._feel.calendar
        if calendar and self._types.calendars.setdefault(name, calendar) != calendar:
            message = gettext("`{name}` mixes dates with and without a time. Use one sort.", name=column.heading)
            raise MbtError(message, column.heading)
        return ParsedCondition(subject, tests)

    def _tests_in_sheet(self, name: str, column: Column) -> dict[str, Expr]:
        """What each cell means that a person wrote, perhaps in words and with a unit."""
        stated = self._types.stated(name)
        row = ConditionRow(self._draft, column, stated, self._known, may_be_fed=name in self._foreign)
        texts = dict.fromkeys(column.cells)
        tests = {text: self._feel.tests(row.in_signs.get(text, text), is_text=row.is_text) for text in texts}
        self._in_signs[column.heading] = row.in_signs
        row.check(tests, name or column.heading)
        if row.unit and name:
            above = self._types.units.setdefault(name, row.unit)
            if above != row.unit:
                message = gettext(
                    "`{name}` is in `{above}` above, and in `{here}` here.", name=name, above=above, here=row.unit
                )
                raise MbtError(message, column.heading)
        return tests

    def _cells_as_names(self, column: Column) -> dict[str, Expr]:
        """Cells in words that are not understood. As names they hide overlaps and gaps, so the report says so."""
        what = gettext("the cells of `{name}`, which are taken for names,", name=column.heading)
        self._unread.append(Unread(what, Span.of(column.heading).line))
        self._in_signs.pop(column.heading, None)
        return {text: text.lower() in ANY or Op("==", (Var(IT), str(text))) for text in column.cells}

    def _allowed(self, subject: Expr, column: Column) -> Expr:
        """The limit that DMN's input values set. If they only list text, they become the domain instead."""
        test = self._parse(self._feel.tests, column.allowed, N_("the input values `{text}`"))
        alternatives = test.args if isinstance(test, Op) and test.op == "or" else (test,)
        equalled = [one.args[1] for one in alternatives if isinstance(one, Op) and one.op == "=="]
        values = [value for value in equalled if isinstance(value, str)]
        if isinstance(subject, Var) and len(values) == len(alternatives):
            self._types.declared[subject.name] = Domain("enum", values=tuple(dict.fromkeys(values)))
            return True
        limit = substitute(test, {IT: subject})
        self._types.note_use(limit, column.allowed)
        return limit

    def _assumption(self, text: str) -> Expr:
        assumption = self._feel.expression(text)
        self._types.note_use(assumption, text)
        return assumption

    def _parse_actions(self) -> list[ParsedAction]:
        def parse_formula(text: str) -> Expr:
            return self._parse(self._feel.expression, text, N_("the expression `{text}`"))

        reader = ActionReader(self._draft, self._known, parse_formula)
        actions = [reader.read(column) for column in self._draft.actions]
        for action in actions:
            for text, output in action.outputs.items():
                if output is not None:
                    self._types.note_output(output, text)
        return actions

    def _parse(self, parser: Callable[[str], Expr], text: str, label: str) -> Expr:
        """Parse text. What cannot be interpreted in DMN becomes an unknown, which the report names by `label`."""
        try:
            expr = parser(text)
            if not mentions_null(expr):
                return expr
        except MbtError:
            if not self._draft.feel:
                raise
        on_one_line = " ".join(text.split())
        self._unread.append(Unread(gettext(label, text=on_one_line), Span.of(text).line))
        return Var(f"unread({on_one_line})", unknown=True)

    def _policy(self) -> tuple[str, str]:
        """The hit policy, and its aggregation if it has one."""
        text = self._draft.policy
        words = " ".join(text.upper().replace("_", " ").split())
        policy = korean.POLICIES.get(words.replace(" ", "")) or POLICIES.get(words, words)
        if policy not in POLICIES.values():
            message = gettext("There is no hit policy `{text}`.", text=text)
            raise MbtError(message + did_you_mean(text, POLICIES.values()), text)
        if not policy.startswith("COLLECT "):
            return policy, ""
        count = len(self._draft.actions)
        if count > 1:
            message = gettext("{policy} takes one action, and this table has {count}.", policy=policy, count=count)
            raise MbtError(message, text)
        return "COLLECT", policy.removeprefix("COLLECT ")

    # Making the parts

    def _typed(self, expr: Expr) -> Expr:
        return substitute(self._types.with_values(expr), self._vars)

    def _cells(self, condition: Condition, parsed: ParsedCondition, column: Column) -> list[Cell]:
        """The condition's cell in each rule."""
        in_signs = self._in_signs.get(column.heading, {})
        by_text = {}
        for text, test in parsed.tests.items():
            shown = self._as_in_a_sheet(text, test) if self._draft.feel else text
            signs = in_signs.get(text, text)
            typed = substitute(self._typed(test), {IT: condition.it})
            by_text[text] = Cell(str(shown) or "-", typed, "" if signs == text else str(signs))
        return [by_text[text] for text in column.cells]

    def _as_in_a_sheet(self, text: str, test: Expr) -> str:
        """A DMN cell in words that mean the same once the table is written as a sheet."""
        if any(var.unknown for var in variables(test)):
            return text
        code = without_comments(text).strip()
        # A sheet has no escapes and no exponents, and takes a word that names none of its inputs for text.
        equated = (node.args[1] for node in walk(test) if isinstance(node, Op) and node.op in ("==", "!="))
        has_new_name = any(var.name not in self._types.declared for var in variables(*equated))
        if has_new_name or re.search(r"\\u|\b[\d.]+[eE]\d", code):
            return feel_text(test)
        return code

    def _output(self, parsed: ParsedAction, text: str) -> Expr | None:
        output = parsed.outputs[text]
        return None if output is None else self._typed(output)

    def _outputs(self, parsed: ParsedAction, column: Column) -> list[Expr | None]:
        """The action's output in each rule."""
        return [self._output(parsed, text) for text in column.cells]

    def _action(self, parsed: ParsedAction, column: Column) -> Action:
        """A blank default can mean no, but only in a table that has a default rule."""
        if any(other.default for other in self._draft.actions):
            return replace(parsed.action, default=self._output(parsed, column.default))
        return parsed.action

    def _rules(self, cells: list[list[Cell]], outputs: list[list[Expr | None]]) -> tuple[DecisionRule, ...]:
        """Cut across the conditions and actions, rule by rule."""
        rules = []
        for number, name in enumerate(self._draft.rules):
            own_cells = tuple(column[number] for column in cells)
            own_outputs = tuple(column[number] for column in outputs)
            line = self._draft.lines[number] if self._draft.lines else None
            rules.append(DecisionRule(name, own_cells, own_outputs, line))
        return tuple(rules)


def _is_formula(text: str) -> bool:
    """Whether it compares, has an operator between spaces, or starts with a function."""
    return bool(re.search(r"[<>=≤≥≠]|\w [-+*/%] \w|^(min|max|abs|floor|not)\(", masked(text)))


def _is_in_words(subject: Expr) -> bool:
    """Whether a heading only looks like a comparison: `age = 3 to 5`, `zip = 5 digits` or `role = clerk/admin`."""
    names = [var.name for var in variables(subject)]
    if any(name[0].isdigit() or looks_like_a_limit(name) for name in names):
        return True
    signs = {node.op for node in walk(subject) if isinstance(node, Op)}
    has_a_number = any(is_constant(node) and not isinstance(node, str) for node in walk(subject))
    return "/" in signs and signs <= {"==", "!=", "/"} and not has_a_number


def _parse_type(text: str) -> Domain:
    if not text.startswith("{"):
        return parse_domain(text)
    values = [unquote(part) for part in split(text[1:-1], ",") if part]
    return Domain("enum", values=tuple(dict.fromkeys(values)))


def _rule_numbers(table: Table) -> dict[str, str]:
    """A rule that is headed `3` is called `R3`, and a requirement may say either."""
    return {rule.name[1:]: rule.name for rule in table.rules if rule.name[:1] == "R" and rule.name[1:].isdigit()}
