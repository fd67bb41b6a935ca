"""The browser's BDDs, against OxiDD."""

import operator
import random

import pytest
from oxidd.bcdd import BCDDManager
from oxidd.util import BooleanOperator

from mbtlab.temporal.symbolic import plain_bdds

VARIABLES = 6


def functions(manager, conjunction, seed):
    """Random functions, made by every operation that the checker uses."""
    chance = random.Random(seed)
    variables = [manager.var(number) for number in manager.add_vars(VARIABLES)]
    made = [*variables, manager.not_var(0), manager.true(), manager.false()]
    for _ in range(30):
        varying = [function for function in made if function.cofactors()]
        a, b, c = chance.choice(varying[-30:]), chance.choice(variables) ^ chance.choice(varying), chance.choice(made)
        bound = chance.choice(variables) & chance.choice(variables)
        renaming = type(a).make_substitution([(chance.randrange(3), b), (3 + chance.randrange(3), c)])
        made += [connective(a, b) for connective in (operator.and_, operator.or_, operator.xor)]
        made += [~a, a.imp(b), a.equiv(b), a.ite(b, c), a.substitute(renaming)]
        made += [a.exists(bound), a.apply_exists(conjunction, b, bound)]
    return made


def answers(function):
    branches = [branch.sat_count(VARIABLES) for branch in function.cofactors() or ()]
    truth = [function.satisfiable(), function.valid(), function.sat_count(VARIABLES)]
    return truth, function.pick_cube(), function.node_var(), branches


@pytest.mark.parametrize("seed", range(5))
def test_they_answer_as_oxidd_does(seed):
    plain = functions(plain_bdds.Manager(10**6, 0, 1), plain_bdds.BooleanOperator.AND, seed)
    native = functions(BCDDManager(10**5, 1024, 1), BooleanOperator.AND, seed)
    assert list(map(answers, plain)) == list(map(answers, native))
    assert list(map(plain.index, plain)) == list(map(native.index, native))  # the same ones are equal


def test_a_sweep_keeps_only_what_is_in_use():
    manager = plain_bdds.Manager(10**6, 0, 1)
    kept = functions(manager, plain_bdds.BooleanOperator.AND, 0)[0] ^ manager.var(1)
    manager.gc()
    assert manager.num_inner_nodes() == 3
    assert manager.var(0) ^ manager.var(1) is kept


def test_a_full_manager_says_so():
    with pytest.raises(MemoryError):
        functions(plain_bdds.Manager(400, 0, 1), plain_bdds.BooleanOperator.AND, 0)
