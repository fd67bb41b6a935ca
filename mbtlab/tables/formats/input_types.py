"""Works out the inputs of a table and their types, from what its headings state and how its cells use them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import BOOL, INT, REAL, Domain, Duration
from mbtlab.core.logic.expr import COMPARISONS, Expr, Op, Var, is_constant, substitute, variables, walk
from mbtlab.core.logic.names import OTHER, Names
from mbtlab.core.messages import and_list, gettext
from mbtlab.tables.formats.draft import Draft
from mbtlab.tables.formats.wording import looks_like_a_limit
from mbtlab.tables.model.parts import IT, Input

_TEXT_MARK = "\0"
"""Put before text while types are worked out, so that no text is taken for a name."""


class ParsedCondition(NamedTuple):
    """A condition whose names have no types yet."""

    subject: Expr
    tests: dict[str, Expr]
    """What each text among its cells means."""


class InputTypes:
    """Gathers what a table says of its names, then gives its inputs."""

    def __init__(self, draft: Draft, fed: Mapping[str, Domain]) -> None:
        """`fed` has the types of the inputs that other decisions supply."""
        self._draft = draft
        self._fed = fed
        self.declared: dict[str, Domain] = {}
        self.calendars: dict[str, str] = {}
        self.units: dict[str, str] = {}
        self._uses: list[tuple[Expr, str]] = []
        self._value_words: set[str] = set()

    def stated(self, name: str) -> Domain | None:
        return self.declared.get(name) or self._fed.get(name)

    def note_use(self, expr: Expr, text: str) -> None:
        """Note a condition, whose shape tells the types of its names. `text` is where it is written."""
        if not is_constant(expr):
            self._uses.append((expr, text))

    def note_output(self, output: Expr, text: str) -> None:
        """A comparison with itself types the names in a formula, and asks nothing of its result."""
        for node in walk(output):
            if isinstance(node, Var) or (isinstance(node, Op) and not _has_if(node)):
                self.note_use(Op("==", (node, node)), text)

    def with_values(self, expr: Expr) -> Expr:
        """The expression with those bare words as text that `inputs` found to be values, not names."""
        return substitute(expr, {word: word for word in self._value_words}) if self._value_words else expr

    def inputs(self, conditions: Sequence[ParsedCondition]) -> list[Input]:
        """The table's inputs, in the order in which it mentions them."""
        subjects = [condition.subject for condition in conditions]
        uses = [expr for expr, _ in self._uses]
        self._value_words = self._find_value_words(subjects)
        names = self._infer(uses)
        durations = _compared_with_durations(uses)
        inputs: dict[str, Input] = {}
        for var in variables(*subjects, *uses):
            name = var.name
            if not (var.unknown or name in self._value_words or name in inputs):
                inputs[name] = Input(
                    name,
                    self.stated(name) or self._guessed(name, names, conditions),
                    declared=name in self.declared,
                    calendar=self.calendars.get(name, ""),
                    unit=self.units.get(name, ""),
                    is_duration=name in durations,
                )
        return list(inputs.values())

    def assumptions(self, inputs: Sequence[Input]) -> list[str]:
        """What had to be assumed of the inputs, for the report."""
        guessed = [one for one in inputs if not (one.declared or one.calendar or one.name in self._fed)]
        notes = [_guessed_type(one) for one in guessed if one.domain.kind != "bool"]
        # Questions in words may be about one number, and the lint cannot know.
        questions = [f"`{one.name}`" for one in inputs if one.domain == BOOL and looks_like_a_limit(one.name)]
        if len(questions) > 1:
            note = gettext(
                "{questions} have nothing to do with each other (if they do, write them like `amount >= 50000`)",
                questions=and_list(questions),
            )
            notes.append(note)
        return notes

    def _find_value_words(self, subjects: Sequence[Expr]) -> set[str]:
        """The bare words in headings such as `grade == Gold` that are values, and not the names of inputs."""
        if self._draft.feel:
            return set()
        right_sides = [node.args[1] for node in _operations(subjects, ("==", "!="))]
        inputs = {*self.declared, *self._fed, *(subject.name for subject in subjects if isinstance(subject, Var))}
        ordered = {var.name for var in variables(*_operations(subjects, ("<", "<=", ">", ">=")))}
        candidates = {side.name for side in right_sides if isinstance(side, Var)} - inputs - ordered

        # A word is a value if a heading lists it, or if it is one of several that the same thing is equated with.
        values = {value for domain in self.declared.values() for value in domain.values}
        equations = []
        for subject in subjects:
            if isinstance(subject, Op) and subject.op == "==" and isinstance(subject.args[1], Var):
                equations.append((subject.args[0], subject.args[1].name))
        times_equated = Counter(left for left, _ in equations)
        values |= {word for left, word in equations if times_equated[left] > 1}
        # So is one that is not spelt like a variable.
        return {word for word in candidates if word in values or word[0].isupper() or not word.isascii()}

    def _infer(self, uses: Sequence[Expr]) -> Names:
        """Infer the types that are not stated, and refuse a use that goes against one that is."""
        mentioned = tuple({node for use in uses for node in walk(use) if isinstance(node, str)})
        stated = {**self._fed, **self.declared}
        for name, domain in stated.items():
            if domain.kind == "enum":
                # Where a sheet lists the values, another is a slip. Elsewhere it only makes a dead rule.
                is_listed_in_sheet = name in self.declared and not self._draft.feel
                values = domain.values if is_listed_in_sheet else domain.values + mentioned
                stated[name] = Domain("enum", values=tuple(_TEXT_MARK + value for value in values))
        names = Names(stated, [])
        for expr, text in self._uses:
            try:
                names.use(_with_marked_text(self.with_values(expr)), text)
            except MbtError as error:
                raise MbtError(error.message.replace(_TEXT_MARK, ""), text) from None
        return names

    def _guessed(self, name: str, names: Names, conditions: Sequence[ParsedCondition]) -> Domain:
        """The domain of an input that states none."""
        draft = self._draft
        if name in names.inferred:
            domain = names.domain(name)
        elif any(column.subject == name and column.domain for column in draft.conditions):
            domain = Domain("enum", values=(OTHER,))  # DMN's text, which no cell tests
        else:
            domain = BOOL

        if domain.kind == "enum":
            values = [value.removeprefix(_TEXT_MARK) for value in domain.values[:-1]]  # the last is OTHER
            if self._speaks_of_other_values(name, conditions):
                values.append(OTHER)
            return Domain("enum", values=tuple(values))
        for column in (*draft.inputs, *draft.conditions):
            if (column.subject or column.heading) == name and column.domain and column.domain.kind == "enum":
                # It is text that is compared only with other inputs, so it needs two values.
                return Domain("enum", values=("(some text)", OTHER))
        return REAL if domain == INT and draft.feel else domain

    def _speaks_of_other_values(self, name: str, conditions: Sequence[ParsedCondition]) -> bool:
        """Whether the table accepts values that it does not list, as `not("a")` does, or lists none."""
        asked: list[Expr] = []
        for subject, tests in conditions:
            if Var(name) in variables(subject):
                asked += [substitute(test, {IT: subject}) for test in tests.values() if test is not True]
        return not asked or any(substitute(self.with_values(test), {name: OTHER}) is not False for test in asked)


def _guessed_type(one: Input) -> str:
    name, unit = one.name, gettext("seconds") if one.is_duration else one.unit
    if not one.domain.numeric:
        values = str(one.domain).replace(f'"{OTHER}"', "…")
        return gettext("`{name}` has only the values that the table mentions, {values}", name=name, values=values)
    if one.domain.kind == "int" and unit:
        return gettext("`{name}` is a whole number, in {unit}", name=name, unit=unit)
    if one.domain.kind == "int":
        return gettext("`{name}` is a whole number", name=name)
    if unit:
        return gettext("`{name}` is any number, in {unit}", name=name, unit=unit)
    return gettext("`{name}` is any number", name=name)


def _operations(exprs: Iterable[Expr], ops: Iterable[str]) -> list[Op]:
    """The parts of these expressions that apply one of these operators."""
    nodes = (node for expr in exprs for node in walk(expr))
    return [node for node in nodes if isinstance(node, Op) and node.op in ops]


def _compared_with_durations(uses: Sequence[Expr]) -> set[str]:
    names: set[str] = set()
    for comparison in _operations(uses, COMPARISONS):
        left, right = comparison.args
        if isinstance(left, Duration) or isinstance(right, Duration):
            names.update(side.name for side in (left, right) if isinstance(side, Var))
    return names


def _with_marked_text(expr: Expr) -> Expr:
    if isinstance(expr, Op):
        return Op(expr.op, tuple(map(_with_marked_text, expr.args)))
    return _TEXT_MARK + expr if isinstance(expr, str) else expr


def _has_if(expr: Expr) -> bool:
    return bool(_operations([expr], ("if",)))
