"""How a machine's states nest. States are numbered in document order, and a set of them is a bit mask."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from mbtlab.core.errors import MbtError
from mbtlab.machines.model.parts import ROOT, State, Transition

MAX_NESTING = 50


def members(mask: int) -> Iterator[int]:
    while mask:
        low = mask & -mask
        yield low.bit_length() - 1
        mask ^= low


class Tree:
    """The states as written, plus the regions that a fork implies and the places that wait at a join."""

    def __init__(self, states: Sequence[State], transitions: Sequence[Transition]) -> None:
        self._arrange(states)
        for fork in [state for state in states if state.kind == "fork"]:
            self._add_regions(fork, transitions)
        self.waits = {
            t.id: State(f"{t.target} (from {t.source}, {t.id})", self[t.source].parent, "join")
            for t in transitions
            if t.event and t.targets and self[t.target].kind == "join"
        }
        """For each arrow that reaches a join on an event, where its branch waits for the others."""
        if self.waits:
            self._arrange([*self.states, *self.waits.values()])

    def __getitem__(self, name: str) -> State:
        return self.states[self.number[name]]

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(self.states[number].name for number in members(mask))

    def mask(self, names: Iterable[str]) -> int:
        return sum({1 << self.number[name] for name in names})

    def lineage(self, name: str) -> list[str]:
        """The state and those around it, innermost first, ending with the root."""
        return [name, *(self.states[number].name for number in self.ancestors[self.number[name]])]

    def inside(self, name: str) -> tuple[str, ...]:
        return self.names(self.below[self.number[name]])

    def is_leaf(self, name: str) -> bool:
        return not self.children[self.number[name]]

    def orthogonal(self, first: str, second: str) -> bool:
        """Whether they lie in different regions of one state."""
        around = self.lineage(second)
        common = next(name for name in self.lineage(first) if name in around)
        return common not in (first, second) and self[common].parallel

    def _arrange(self, states: Sequence[State]) -> None:
        held: dict[str, list[State]] = {}
        for state in states[1:]:
            held.setdefault(state.parent, []).append(state)
        self.states: list[State] = []
        self.ancestors: list[tuple[int, ...]] = []
        stack: list[tuple[State, tuple[int, ...]]] = [(states[0], ())]
        while stack:
            state, around = stack.pop()
            if len(around) > MAX_NESTING:
                raise MbtError(f"States nest more than {MAX_NESTING} deep at `{state.name}`.", state.line)
            stack += [(child, (len(self.states), *around)) for child in reversed(held.get(state.name, []))]
            self.states.append(state)
            self.ancestors.append(around)
        self.number = {state.name: number for number, state in enumerate(self.states)}
        for state in states:
            if state.name not in self.number:
                raise MbtError(f"`{state.name}` lies inside itself. Give the inner state its own name.", state.line)
        self.children: list[list[int]] = [[] for _ in self.states]
        self.below = [0] * len(self.states)
        for number, around in enumerate(self.ancestors):
            for ancestor in around:
                self.below[ancestor] |= 1 << number
            if around and not self.states[number].is_history:
                self.children[around[0]].append(number)
        self.leaves = sum(1 << number for number, children in enumerate(self.children) if not children)

    def _add_regions(self, fork: State, transitions: Sequence[Transition]) -> None:
        """Give each branch of a fork a region, holding the states that only that branch reaches."""
        targets = [t.target for t in transitions if t.source == fork.name]
        if all(self.orthogonal(*pair) for pair in combinations(targets, 2)):
            return
        home = self[targets[0]].parent

        def lift(name: str) -> str:
            return next((outer for outer in self.lineage(name) if self[outer].parent == home), ROOT)

        successors: dict[str, set[str]] = {}
        for t in transitions:
            if t.source != fork.name:
                successors.setdefault(lift(t.source), set()).update(map(lift, t.targets))

        def reach(*starts: str) -> set[str]:
            seen, todo = set(starts), list(starts)
            while todo:
                todo += (fresh := successors.get(todo.pop(), set()) - seen)
                seen |= fresh
            return seen

        first = self[home].initial or [self.states[self.children[self.number[home]][0]].name]
        before = reach(ROOT, *map(lift, first)) | {fork.name}
        reached = [reach(lift(target)) for target in targets]
        both = State(f"{fork.name} (branches)", home, "region", parallel=True)
        added = [both]
        moved: dict[str, str] = {}
        for index, target in enumerate(targets):
            branch = reached[index].difference(before, *reached[:index], *reached[index + 1 :])
            if lift(target) not in branch:
                raise MbtError(
                    f"`{target}` starts a branch of the fork `{fork.name}`, but is also reached another way. "
                    "Put the branches in the regions of one state, with `--` between them.",
                    fork.line,
                )
            added.append(State(f"{fork.name} (branch {index + 1})", both.name, "region", initial=(target,)))
            moved |= dict.fromkeys(branch, added[-1].name)
        self._arrange([*(replace(s, parent=moved.get(s.name, s.parent)) for s in self.states), *added])
