"""What both sorts of net share as they run. A marking is one integer."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Domain, Value, Values, exact
from mbtlab.core.logic.expr import Var
from mbtlab.core.messages import gettext
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.nets.model.conditions import holds, lookups
from mbtlab.nets.model.parts import Arc, Claim, Token
from mbtlab.nets.model.structure import Net

_REMEMBERED = 100_000


@dataclass(slots=True)
class Mask:
    """The bits of some tokens. It is changed in place, so that all who hold it see the tokens that are added later."""

    bits: int = 0


class NetStepper(Stepper[int]):
    parameters: Mapping[str, Sequence[str]]
    state_limit = 1_000_000
    starts_first = True

    def __init__(self, net: Net) -> None:
        self.net = net
        self.parameters = net.parameters
        self.events = list(net.parameters)
        self._shown: dict[int, frozenset[str]] = {}
        self._starts = {f"INIT{number}": self.pack(tokens) for number, tokens in enumerate(net.initial, 1)}
        self.start_names = list(self._starts)

    def pack(self, tokens: Iterable[Token]) -> int:
        """The marking that has these tokens."""
        raise NotImplementedError

    def tokens(self, marking: int) -> list[Token]:
        raise NotImplementedError

    def mask(self, arc: Arc) -> Mask:
        """The bits of all tokens that could fit the arc."""
        raise NotImplementedError

    def moves(self, marking: int) -> list[tuple[Move, int]]:
        raise NotImplementedError

    def inputs(self, event: str) -> Sequence[Var]:
        """Only their names count: a move binds their values."""
        return [Var(name, Domain("enum", values=("",))) for name in self.parameters.get(event, ())]

    def initial(self) -> list[tuple[Move, int]]:
        if len(self._starts) == 1:
            return [(Move(""), self._starts["INIT1"])]
        return [(Move("", (name,), fired=(name,)), marking) for name, marking in self._starts.items()]

    def fire(self, marking: int, event: str, inputs: Values) -> list[tuple[Move, int]]:
        """A parameter that is left out may have any value. `INIT2`, as the first event, picks that start."""
        if event not in self.parameters:
            if event in self._starts and marking == self._starts["INIT1"]:
                return [(Move(event, fired=(event,)), self._starts[event])]
            raise MbtError(gettext("The net has no event `{event}`.", event=event) + did_you_mean(event, self.events))
        names = self.parameters[event]
        self._check_inputs(event, inputs)
        given = {names.index(name): exact(value) for name, value in inputs.items()}

        def fits(move: Move) -> bool:
            """A move that failed before it bound its parameters has no values, and fits any."""
            return not move.args or all(move.args[position] == value for position, value in given.items())

        found = [(move, after) for move, after in self.moves(marking) if move.event == event and fits(move)]
        has_all_values = len(given) == len(names)
        if not has_all_values and len({move.args for move, _ in found}) > 1:
            raise MbtError(
                gettext(
                    "`{event}` can fire in several ways here. Give a value for each of {names}.",
                    event=event,
                    names=", ".join(names),
                )
            )
        args = tuple(inputs[name] for name in names) if has_all_values else ()
        return found or [(refusal(event, args), marking)]

    def _check_inputs(self, event: str, inputs: Values) -> None:
        names = self.parameters[event]
        for name, value in inputs.items():
            if name not in names:
                raise MbtError(
                    gettext("`{event}` has no parameter `{name}`.", event=event, name=name) + did_you_mean(name, names)
                )
            if isinstance(value, str) and value not in self.net.objects:
                raise MbtError(
                    gettext("No token holds `{value}`.", value=value) + did_you_mean(value, self.net.objects)
                )

    def view(self, marking: int) -> View:
        tokens = self.tokens(marking)
        return View(tuple(tokens), {}, enclosing=tuple(dict.fromkeys(token.place for token in tokens)))

    def showing(self, marking: int, names: Collection[str]) -> frozenset[str]:
        """What a tester who knows these places sees. The places must be the same at every call."""
        if marking not in self._shown:
            self._shown[marking] = frozenset(token for token in self.tokens(marking) if token.place in names)
        return self._shown[marking]

    def test(self, claim: Claim) -> Callable[[int], bool]:
        """Whether a marking meets the claim. Markings that agree on what it looks at are judged once."""
        masks = [self.mask(arc) for arc in lookups(claim.condition)]
        known: dict[int, bool] = {}

        def meets(marking: int) -> bool:
            seen = 0
            for mask in masks:
                seen |= marking & mask.bits
            if (answer := known.get(seen)) is None:
                if len(known) > _REMEMBERED:
                    known.clear()
                answer = known[seen] = self._judge(claim, self.tokens(seen))
            return answer

        return meets

    def _judge(self, claim: Claim, tokens: list[Token]) -> bool:
        try:
            return holds(claim.condition, tokens)
        except MbtError as error:
            message = gettext(
                "`{claim}` cannot be worked out with {tokens}.", claim=claim.text, tokens=spell_tokens(tokens)
            )
            raise MbtError(message + " " + error.message, claim.line, file=self.net.file) from None


def refusal(event: str, args: tuple[Value, ...]) -> Move:
    return Move(event, args, fault=Fault.GAP, why=gettext("it is not enabled"))


def spell_tokens(tokens: Iterable[str]) -> str:
    return ", ".join(tokens) or gettext("no tokens")
