"""Real code for learners' tests to run on."""

from collections.abc import Callable
from inspect import signature
from typing import Any, ClassVar, Protocol

from mbtlab.core.errors import did_you_mean
from mbtlab.core.messages import gettext, language
from mbtlab.course.exercise import ExerciseError
from mbtlab.course.systems import box_office, locker
from mbtlab.course.translating.catalogue import catalogue_of


class System(Protocol):
    """It has a method for each of its `EVENTS`, and behaves rightly unless it is made with the name of a fault."""

    EVENTS: ClassVar[tuple[str, ...]]

    def __init__(self, fault: str = "") -> None: ...


_SYSTEMS: dict[str, type[System]] = {"locker": locker.System, "voucher": box_office.Voucher}
_EXERCISES = {"locker": "capstone", "voucher": "gift-vouchers"}
"""The exercise whose catalogue translates a system's names."""


def system_named(name: str) -> type[System]:
    """Under its translated name, a system has the translated names of its events, inputs, variables and states."""
    if name in _SYSTEMS:
        return _SYSTEMS[name]
    for english, exercise in _EXERCISES.items():
        catalogue = catalogue_of(exercise, language())
        if catalogue and catalogue.swapped(english) == name:
            return _renamed(_SYSTEMS[english], catalogue.swapped)
    raise ExerciseError(gettext("There is no system `{name}`.", name=name) + did_you_mean(name, _SYSTEMS))


def _renamed(system: type[System], swapped: Callable[[str], str]) -> type[System]:
    def forwarding(event: str) -> Callable[..., Any]:
        method = getattr(system, event)

        def call(self: Any, **inputs: Any) -> Any:
            return method(self.original, **{swapped(name): value for name, value in inputs.items()})

        parameters = [one.replace(name=swapped(one.name)) for one in signature(method).parameters.values()]
        call.__signature__ = signature(method).replace(parameters=parameters)  # type: ignore[attr-defined]
        return call

    class Renamed:
        EVENTS: ClassVar[tuple[str, ...]] = tuple(map(swapped, system.EVENTS))
        refusal = getattr(system, "refusal", None)

        def __init__(self, fault: str = "") -> None:
            self.original: Any = system(fault)

        @property
        def state(self) -> str:
            return swapped(self.original.state)

        def __getattr__(self, variable: str) -> Any:
            return getattr(self.original, swapped(variable))

    for event in system.EVENTS:
        setattr(Renamed, swapped(event), forwarding(event))
    return Renamed
