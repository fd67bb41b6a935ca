"""A wrong argument to a public name is named, and never surfaces as an internal error."""

import inspect
import pickle
import re
from contextlib import suppress
from itertools import product

import pytest

import mbtlab as mbt

DOOR = "Shut --> Open : push [force > 2]\nOpen --> Shut : pull"
MODELS = [
    DOOR,
    "condition,a,Y,N\naction,b,1,2",
    "process\nstart s\ntask t\nend e\ns -> t -> e",
    "net N\ngo(x): a(x) -> b(x)\nINIT a(P)",
    "MODULE main\nVAR x: boolean;\nSPEC AG x",
    "a: 1, 2\nb: 3, 4",
]


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({*mbt.__all__} - {"Budget", "MbtError", "hand_in", "progress"}))
def test_any_first_two_arguments(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    door, function = mbt.machine(DOOR), getattr(mbt, name)
    values = [None, 5, "transitions", ["a"], dict, mbt.generate(door), mbt.lint(door), *map(mbt.read, MODELS)]
    places = [p for p in inspect.signature(function).parameters.values() if p.kind is not p.KEYWORD_ONLY]
    for arguments in product(values, repeat=min(len(places), 2)):
        with suppress(mbt.MbtError):
            assert " at 0x" not in repr(function(*arguments)) or name == "MachineBuilder"


def test_each_name_can_be_sent_to_another_process():
    for name in mbt.__all__:
        assert pickle.loads(pickle.dumps(getattr(mbt, name))) is getattr(mbt, name)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda door: mbt.lint(door, budget=100), "`budget` of `lint` is a Budget"),
        (lambda door: mbt.lint(mbt.edit(door)), "Give its `.model`"),
        (lambda door: mbt.generate(mbt.lint(door)), "Give its `.model`"),
        (lambda door: mbt.machine("models/door.fsm"), "Read it with `mbt.load`"),
        (lambda door: mbt.save("door.fsm", door), "`path` of `save` is the path of a file, not Machine"),
        (lambda door: mbt.replay(door), "`replay(model, steps, budget)`: missing a required argument: 'steps'"),
    ],
)
def test_the_message_says_what_to_give(call, message):
    with pytest.raises(mbt.MbtError, match=re.escape(message)):
        call(mbt.machine(DOOR))
