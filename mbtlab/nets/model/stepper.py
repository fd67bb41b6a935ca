"""What both sorts of net share as they run. A marking is one integer."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from mbtlab.core.errors import MbtError, did_you_mean
from mbtlab.core.logic.domain import Domain, Values, exact
from mbtlab.core.logic.expr import Var
from mbtlab.core.stepping import Fault, Move, Stepper, View
from mbtlab.nets.model.conditions import holds, lookups
from mbtlab.nets.model.parts import Arc, Claim, Token
from mbtlab.nets.model.structure import Net

_REMEMBERED = 100_000


class NetStepper(Stepper[int]):
    parameters: Mapping[str, Sequence[str]]
    state_limit = 1_000_000
    starts_first = True

    def __init__(self, net: Net) -> None:
        self.net, self.parameters, self.events = net, net.parameters, list(net.parameters)
        self._shown: dict[int, frozenset[str]] = {}
        self._starts = {f"INIT{number}": self.pack(tokens) for number, tokens in enumerate(net.initial, 1)}
        self.start_names = list(self._starts)

    def pack(self, tokens: Iterable[Token]) -> int:
        raise NotImplementedError

    def tokens(self, marking: int) -> list[Token]:
        raise NotImplementedError

    def mask(self, arc: Arc) -> list[int]:
        """The bits of all tokens that could fit the arc, in a cell that stays up to date."""
        raise NotImplementedError

    def moves(self, c: int) -> list[tuple[Move, int]]:
        raise NotImplementedError

    def inputs(self, event: str) -> Sequence[Var]:
        return [Var(name, Domain("enum", values=("",))) for name in self.parameters.get(event, ())]

    def initial(self) -> list[tuple[Move, int]]:
        several = len(self._starts) > 1
        return [(Move("", (name,) * several, fired=(name,) * several), c) for name, c in self._starts.items()]

    def fire(self, c: int, event: str, inputs: Values) -> list[tuple[Move, int]]:
        """A parameter that is left out may have any value. `INIT2`, as the first event, picks that start."""
        if event not in self.parameters:
            if event in self._starts and c == self._starts["INIT1"]:
                return [(Move(event, fired=(event,)), self._starts[event])]
            raise MbtError(f"The net has no event `{event}`.{did_you_mean(event, self.events)}")
        names = self.parameters[event]
        for name, value in inputs.items():
            if name not in names:
                raise MbtError(f"`{event}` has no parameter `{name}`.{did_you_mean(name, names)}")
            if isinstance(value, str) and value not in self.net.objects:
                raise MbtError(f"No token holds `{value}`.{did_you_mean(value, self.net.objects)}")
        given = [(names.index(name), exact(value)) for name, value in inputs.items()]
        found = [
            (move, after)
            for move, after in self.moves(c)
            if move.event == event and (not move.args or all(move.args[index] == value for index, value in given))
        ]
        if len({move.args for move, _ in found}) > 1 and len(given) < len(names):
            raise MbtError(f"`{event}` can fire in several ways here. Give a value for each of {', '.join(names)}.")
        args = tuple(inputs[name] for name in names) if len(given) == len(names) else ()
        return found or [(Move(event, args, fault=Fault.GAP, why="it is not enabled"), c)]

    def view(self, c: int) -> View:
        tokens = self.tokens(c)
        return View(tuple(tokens), {}, enclosing=tuple(dict.fromkeys(token.place for token in tokens)))

    def showing(self, c: int, names: Collection[str]) -> frozenset[str]:
        """What a tester who knows these places sees. The places must be the same at every call."""
        if c not in self._shown:
            self._shown[c] = frozenset(token for token in self.tokens(c) if token.place in names)
        return self._shown[c]

    def test(self, claim: Claim) -> Callable[[int], bool]:
        """Whether a marking meets the claim. Markings that agree on what it looks at are judged once."""
        cells = [self.mask(arc) for arc in lookups(claim.condition)]
        known: dict[int, bool] = {}

        def meets(marking: int) -> bool:
            seen = 0
            for cell in cells:
                seen |= marking & cell[0]
            if (answer := known.get(seen)) is None:
                if len(known) > _REMEMBERED:
                    known.clear()
                try:
                    answer = known[seen] = holds(claim.condition, self.tokens(seen))
                except MbtError as error:
                    where = ", ".join(self.tokens(seen)) or "no tokens"
                    message = f"`{claim.text}` cannot be worked out with {where}. {error.message}"
                    raise MbtError(message, claim.line, file=self.net.file) from None
            return answer

        return meets
