"""How a machine's states nest.

States are numbered in document order, so the root is 0 and a state comes before those inside it. A set of states is a
bit mask: state 3 is in `mask` when `mask >> 3 & 1`. That makes a configuration one small integer.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.search import reachable
from mbtlab.machines.model.parts import ROOT, State, Transition

MAX_NESTING = 50
ONLY_ROOT = 1
"""The mask that holds the root alone."""


def members(mask: int) -> Iterator[int]:
    """The numbers of the states in a mask, in document order."""
    while mask:
        lowest_bit = mask & -mask
        yield lowest_bit.bit_length() - 1
        mask ^= lowest_bit


def first_member(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def mask_of(numbers: Iterable[int]) -> int:
    mask = 0
    for number in numbers:
        mask |= 1 << number
    return mask


def holds(mask: int, number: int) -> bool:
    return bool(mask >> number & 1)


class Tree:
    """The states as written, plus the regions that a fork implies and the places that wait at a join."""

    states: list[State]
    number: dict[str, int]
    ancestors: list[tuple[int, ...]]
    """For each state, those around it, innermost first."""
    children: list[list[int]]
    """For each state, those directly inside it. History states are left out, since they are never active."""
    below: list[int]
    """For each state, the mask of all those inside it, at any depth."""
    leaves: int
    waits: dict[str, State]
    """For each arrow that reaches a join on an event, where its branch waits for the others."""

    def __init__(self, states: Sequence[State], transitions: Sequence[Transition]) -> None:
        self._arrange(states)
        for state in states:
            if state.kind == "fork":
                self._add_regions(state, transitions)
        self.waits = {}
        for t in transitions:
            if t.event and t.targets and self[t.target].kind == "join":
                self.waits[t.id] = State(f"{t.target} (from {t.source}, {t.id})", self[t.source].parent, "join")
        if self.waits:
            self._arrange([*self.states, *self.waits.values()])

    def __getitem__(self, name: str) -> State:
        return self.states[self.number[name]]

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(self.states[number].name for number in members(mask))

    def mask(self, names: Iterable[str]) -> int:
        return mask_of(self.number[name] for name in names)

    def parent(self, number: int) -> int:
        return self.ancestors[number][0]

    def subtree(self, number: int) -> int:
        """The mask of the state and all those inside it."""
        return self.below[number] | 1 << number

    def lineage(self, name: str) -> list[str]:
        """The state and those around it, innermost first, ending with the root."""
        return [name, *(self.states[number].name for number in self.ancestors[self.number[name]])]

    def inside(self, name: str) -> tuple[str, ...]:
        return self.names(self.below[self.number[name]])

    def is_leaf(self, name: str) -> bool:
        return not self.children[self.number[name]]

    def orthogonal(self, first: str, second: str) -> bool:
        """Whether they lie in different regions of one state."""
        around_second = self.lineage(second)
        common = next(name for name in self.lineage(first) if name in around_second)
        return common not in (first, second) and self[common].parallel

    def _arrange(self, states: Sequence[State]) -> None:
        """Number these states, of which the first is the root, and work out how they nest."""
        self._number_depth_first(states)
        for state in states:
            # The walk from the root misses a state only when its parents go in a circle.
            if state.name not in self.number:
                message = gettext("`{state}` lies inside itself. Give the inner state its own name.", state=state.name)
                raise MbtError(message, state.line)
        self.children = [[] for _ in self.states]
        self.below = [0] * len(self.states)
        for number, ancestors in enumerate(self.ancestors):
            for ancestor in ancestors:
                self.below[ancestor] |= 1 << number
            if ancestors and not self.states[number].is_history:
                self.children[self.parent(number)].append(number)
        self.leaves = mask_of(number for number, children in enumerate(self.children) if not children)

    def _number_depth_first(self, states: Sequence[State]) -> None:
        root, *others = states
        children: dict[str, list[State]] = {}
        for state in others:
            children.setdefault(state.parent, []).append(state)
        self.states = []
        self.ancestors = []
        stack: list[tuple[State, tuple[int, ...]]] = [(root, ())]
        while stack:
            state, ancestors = stack.pop()
            if len(ancestors) > MAX_NESTING:
                message = gettext("States nest more than {most} deep at `{state}`.", most=MAX_NESTING, state=state.name)
                raise MbtError(message, state.line)
            number = len(self.states)
            self.states.append(state)
            self.ancestors.append(ancestors)
            for child in reversed(children.get(state.name, [])):
                stack.append((child, (number, *ancestors)))
        self.number = {state.name: number for number, state in enumerate(self.states)}

    def _add_regions(self, fork: State, transitions: Sequence[Transition]) -> None:
        """Give each branch of a fork a region, holding the states that only that branch reaches."""
        targets = [t.target for t in transitions if t.source == fork.name]
        if all(self.orthogonal(first, second) for first, second in combinations(targets, 2)):
            return  # the author drew the regions
        home = self[targets[0]].parent

        def sibling(name: str) -> str:
            """The child of `home` that is or holds this state. The root stands for all that lies outside."""
            return next((outer for outer in self.lineage(name) if self[outer].parent == home), ROOT)

        successors: dict[str, set[str]] = {}
        for t in transitions:
            if t.source != fork.name:
                successors.setdefault(sibling(t.source), set()).update(map(sibling, t.targets))

        def reached_from(*starts: str) -> set[str]:
            return set(reachable(starts, lambda name: successors.get(name, ())))

        first_child = self.states[self.children[self.number[home]][0]]
        entries = self[home].initial or [first_child.name]
        without_fork = reached_from(ROOT, *map(sibling, entries)) | {fork.name}
        reached = [reached_from(sibling(target)) for target in targets]

        parallel = State(f"{fork.name} (branches)", home, "region", parallel=True)
        regions = []
        new_parent: dict[str, str] = {}
        for index, target in enumerate(targets):
            by_other_branches = reached[:index] + reached[index + 1 :]
            own = reached[index].difference(without_fork, *by_other_branches)
            if sibling(target) not in own:
                message = gettext(
                    "`{state}` starts a branch of the fork `{fork}`, but is also reached another way. "
                    "Put the branches in the regions of one state, with `--` between them.",
                    state=target,
                    fork=fork.name,
                )
                raise MbtError(message, fork.line)
            region = State(f"{fork.name} (branch {index + 1})", parallel.name, "region", initial=(target,))
            regions.append(region)
            new_parent |= dict.fromkeys(own, region.name)
        moved = [replace(state, parent=new_parent.get(state.name, state.parent)) for state in self.states]
        self._arrange([*moved, parallel, *regions])
