"""Tests that walk a model at random."""

from collections.abc import Collection, Hashable
from math import inf
from random import Random

from mbtlab.core.logic.expr import all_of
from mbtlab.core.stepping import Move
from mbtlab.core.trace import Step
from mbtlab.suites.player import Player
from mbtlab.suites.sampling import samples
from mbtlab.suites.varying import redrawn


def random_walks(
    player: Player, untestable: Collection[str], chance: Random, steps: int, longest: int | None
) -> list[list[Step]]:
    """So many steps in all. A walk ends at the cap, or where nothing can happen, and then the next one starts."""
    stepper = player.stepper

    def onward(configuration: Hashable) -> list[Move]:
        moves = (move for move, _ in stepper.moves(configuration))
        return [move for move in moves if move.sure and not move.fault and move.event not in untestable]

    starts = [start for start in player.starts if onward(player.advance(None, start)[1])]
    if not starts:
        return [player.starts[:1]]
    walks = []
    steps_left = steps
    while steps_left:
        walk = [chance.choice(starts)]
        _, configuration = player.advance(None, walk[0])
        while steps_left and len(walk) <= (longest or inf) and (moves := onward(configuration)):
            move = chance.choice(moves)
            step = chance.choice(samples(stepper, configuration, move))
            step = redrawn(step, all_of([move.when, stepper.assumed(configuration)]), stepper, chance)
            _, configuration = player.advance(configuration, step)
            walk.append(step)
            steps_left -= 1
        walks.append(walk)
    return walks
