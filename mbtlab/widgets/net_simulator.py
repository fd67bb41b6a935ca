"""The simulator of a net: choose an event and its values, fire it, and watch the tokens move."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from mbtlab.core.findings import Finding
from mbtlab.core.logic.domain import Value
from mbtlab.core.messages import ngettext
from mbtlab.core.pictures.picture import Mark
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Moment
from mbtlab.nets.model import Net
from mbtlab.nets.model.conditions import holds
from mbtlab.nets.model.parts import Token, called, spell_value
from mbtlab.nets.model.structure import tokens_of
from mbtlab.showing import draw
from mbtlab.widgets.simulator import Simulator


class Menu(NamedTuple):
    """The values that the form offers for one parameter of the event."""

    parameter: str
    values: list[str]
    selected: str


class Choice(NamedTuple):
    """What the form stands at."""

    move: Move | None
    """None when nothing can fire."""
    menus: list[Menu]


class NetSimulator(Simulator):
    template = "net_simulator.html"

    def __init__(self, model: Net, finding: Finding | None = None) -> None:
        self.net = model
        self._picked_event = ""
        self._picked_values: dict[str, str] = {}
        """By parameter. Like the event, each stays selected for as long as it can fire."""
        super().__init__(model, finding)

    def choice(self) -> Choice:
        """The form offers only what can fire: each menu has the values that the menus before it leave possible."""
        enabled = self.simulation.enabled()
        if not enabled:
            return Choice(None, [])
        event = self._picked_event
        if all(move.event != event for move in enabled):
            event = enabled[0].event
        moves = [move for move in enabled if move.event == event]
        menus = []
        for position, parameter in enumerate(self.net.parameters[event]):
            possible = sorted((move.args[position] for move in moves), key=_numbers_first)
            values = list(dict.fromkeys(map(spell_value, possible)))
            picked = self._picked_values.get(parameter)
            selected = picked if picked in values else values[0]
            menus.append(Menu(parameter, values, selected))
            moves = [move for move in moves if spell_value(move.args[position]) == selected]
        return Choice(moves[0], menus)

    def context(self) -> dict[str, Any]:
        moments = self.trace.moments
        view = moments[-1].view
        tokens = tokens_of(view)
        enabled = self.simulation.enabled()
        goals_met = [goal for goal in self.net.goals if holds(goal.condition, tokens)]
        broken = [assertion for assertion in self.net.assertions if not holds(assertion.condition, tokens)]

        marks = {move.fired[0]: Mark("active") for move in enabled}
        marks |= {goal.id: Mark("passed") for goal in goals_met}
        marks |= {assertion.id: Mark("error") for assertion in broken}

        move, menus = self.choice()
        return {
            "picture": draw(self.net.at(view), marks),
            "view": view,
            "places": _tokens_by_place(tokens),
            "goals_met": goals_met,
            "broken": broken,
            "rows": [_log_row(moment) for moment in moments],
            "enabled": list(dict.fromkeys(move.event for move in enabled)),
            "move": move,
            "firing": called(move.event, move.args) if move else "",
            "menus": menus,
            "choices": self.open_choices(),
        }

    def on_event(self, value: str) -> None:
        self._picked_event = value

    def on_pick(self, sort: str, name: str) -> None:
        """A click on a transition in the diagram selects its event."""
        if sort == "event":
            self._picked_event = self.net.transition[name].event

    def on_value(self, name: str, value: str) -> None:
        self._picked_values[name] = value

    def on_go(self) -> None:
        """Fire what the form stands at."""
        self.playing = False
        if move := self.choice().move:
            # The step names no transition, so that the user is asked where several fit it.
            self.simulation.fire(self.simulation.step_for(move)._replace(via=None))


def _numbers_first(value: Value) -> tuple[bool, Any]:
    """A key by which numbers and names can be sorted together."""
    return isinstance(value, str), value


def _tokens_by_place(tokens: Iterable[Token]) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for token in tokens:
        places.setdefault(token.place, []).append(_token_text(token))
    return places


def _token_text(token: Token) -> str:
    """`B1` or `(B1, B2)`. Tokens that carry no values are only counted."""
    if not token.values:
        return ngettext("{count} token", "{count} tokens", token.times)
    values = ", ".join(map(spell_value, token.values))
    return values if len(token.values) == 1 else f"({values})"


def _log_row(moment: Moment) -> dict[str, str]:
    """The start has no event, and only a refused firing has an outcome worth telling."""
    step, move, view = moment
    return {
        "event": called(step.event, move.args) if step.event else "",
        "outcome": moment.outcome if move.fault else "",
        "state": ", ".join(view.active),
    }
