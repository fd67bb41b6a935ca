"""What all models and results share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.logic.domain import Number
from mbtlab.core.messages import N_, gettext
from mbtlab.core.stepping import Fault
from mbtlab.core.terms import counted, term

if TYPE_CHECKING:
    import pandas

    from mbtlab.core.logic.domain import Value
    from mbtlab.core.stepping import Move, View


class Shown:
    """A model or result. It knows nothing of how it looks: a notation or a `ResultView` says that."""

    def own_html(self) -> str | None:
        """For a result from above the engines, such as the marks of an exercise, whose view they cannot know."""
        return None


class Tabular(Shown):
    """A result that is mainly a list of rows."""

    columns: ClassVar[tuple[str, ...]] = ()
    """The keys of a row, where a frame should have them even if it is empty."""

    def rows(self) -> Sequence[Mapping[str, object]]:
        raise NotImplementedError

    def to_frame(self) -> pandas.DataFrame:
        from mbtlab.core.frames import frame

        return frame(self.rows(), self.columns)


class Waiver(NamedTuple):
    """Accept findings of a rule on these elements (on any, if none is named), for a reason."""

    rule: str
    elements: tuple[str, ...]
    reason: str
    line: int | None = None


class Requirement(NamedTuple):
    """Something that is asked of the system, and the elements of the model that carry it out."""

    id: str
    elements: tuple[str, ...]
    words: str = ""
    line: int | None = None


class Unread(NamedTuple):
    """A construct in another tool's file that we cannot interpret."""

    what: str
    line: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Model(Shown):
    """What the models of all notations share. A model is immutable, and well-formed once it exists."""

    kind: ClassVar[str]
    """The name under which its notation is registered."""
    called: ClassVar[str] = N_("a model")
    """What a sentence calls it."""
    name: str = ""
    file: str | None = field(default=None, compare=False)
    source: str | None = field(default=None, compare=False, init=False)
    """The text that it was read from, if in the notation's own form. A changed copy does not inherit it."""
    waivers: tuple[Waiver, ...] = ()
    requirements: tuple[Requirement, ...] = field(default=(), compare=False)
    assumed: tuple[str, ...] = field(default=(), compare=False)
    """What the reader had to assume, in sentences for the report."""
    unread: tuple[Unread, ...] = ()

    @property
    def noun(self) -> str:
        """`called`, in the user's language."""
        return gettext(self.called)

    def with_source(self, text: str | None) -> Self:
        """For a reader, on the model that it has just made."""
        object.__setattr__(self, "source", text)
        return self

    def counts(self) -> dict[str, int]:
        """How many it has of each sort of part, by a plural noun."""
        raise NotImplementedError

    def shown_counts(self) -> dict[str, int]:
        """Those of the `counts` that are worth telling."""
        return self.counts()

    @property
    def size_in_words(self) -> str:
        return ", ".join(counted(key, count) for key, count in self.shown_counts().items())

    def state_names(self) -> set[str]:
        """The names that a view can list as active."""
        return set()

    def hidden_states(self) -> set[str]:
        """Those of the `state_names` that the code does not show."""
        return set()

    def files(self) -> list[str]:
        """The files that it was read from."""
        return [self.file] if self.file else []

    def siblings(self) -> Sequence[Model]:
        """The other models that travel with it in one file, as the decisions of a DMN file do."""
        return ()

    def are_exclusive(self, first: str, second: str) -> bool:
        """Whether the notation itself says that two states are never active together."""
        return False

    def stated_inputs(self) -> set[str]:
        """The inputs whose values the model states. The types of the others are guessed from their use."""
        return set()

    def searches(self, budget: Budget) -> list[Budget]:
        """The ways to search it, to be tried in turn until one decides the question. The last is a last resort."""
        return [budget]

    def named_numbers(self) -> Mapping[str, Number]:
        """Its constants, which formulas may use too."""
        return {}

    def with_every_event_caused(self) -> Model:
        """The model as if a test could cause the events that only the system can. Tests that wait are planned on it."""
        return self

    def computing_inputs(self) -> set[str]:
        """The inputs from which it computes a variable or a result."""
        return set()

    @property
    def is_partial(self) -> bool:
        """Whether something in `unread` may change what it does, so that no verdict on its runs is certain."""
        return bool(self.unread)

    def element_ids(self) -> set[str]:
        """The ids that a move can list as fired, even if none ever does."""
        return set()

    def elements(self) -> Mapping[str, object]:
        """What a requirement may name, each with its definition, by which `diff` tells that it has changed."""
        return dict.fromkeys(sorted(self.state_names() | self.element_ids()))

    def exercised(self, move: Move, after: View) -> Sequence[str]:
        """The `elements` that a step exercises: what it fires, and the states that it passes or ends in."""
        if move.fault:
            return move.fired if move.fault is Fault.REJECTED else ()
        return (*move.fired, *move.entered, *after.active, *after.enclosing)

    def required_elements(self) -> list[str]:
        """The `elements` that its requirements name."""
        return list(dict.fromkeys(name for requirement in self.requirements for name in requirement.elements))

    def named_values(self) -> set[str]:
        """The values that its enumerated variables are declared with."""
        return set()

    def untold(self) -> set[str]:
        """The ids that a log leaves out of what a move fired, because they tell a reader nothing new."""
        return set()

    def roles(self) -> dict[str, str]:
        """Who does each task, where the notation says."""
        return {}

    def atom(self, name: str, args: tuple[Any, ...]) -> Callable[[View], Value] | None:
        """How to read the notation's own `name` or `name(args)` in a temporal formula, if it has one so called."""
        return None

    def stated_properties(self) -> Sequence[tuple[str, int | None]]:
        """The formulas that `verify` checks when it is given none, each with its line."""
        return ()

    def __repr__(self) -> str:
        """`<machine Door: 2 states, 1 event>`."""
        title = f"{term(self.kind)} {self.name}".strip()
        return f"<{title}: {self.size_in_words}>"


def require_model(value: object, verb: str) -> Model:
    """Refuse what is not a model, before it can surface as an internal error."""
    if isinstance(value, Model):
        return value
    problem = gettext("`{verb}` takes a model, not {type}.", verb=verb, type=type(value).__name__)
    if "model" in dir(value):  # an editor, or a result
        advice = gettext("Give its `.model`.")
    else:
        advice = gettext("Read one with `mbt.load(path)` or `mbt.machine(text)`.")
    raise MbtError(f"{problem} {advice}")
