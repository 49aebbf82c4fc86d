"""Matches between bots, for the tests of every game."""

from random import Random

from twistedgames.engine.match import Match
from twistedgames.games import bricks, nimmt, pong, quiz, shooter, tictactoe

GAMES = [module.game for module in (bricks, nimmt, pong, quiz, shooter, tictactoe)]

TWENTY_MINUTES = 20 * 60 * 60


def start(game, seats=None, seed=0, **options):
    return Match(game, seats or game.seats[0], game.options(**options), seed.to_bytes(16))


def stories(match, players, seed=0):
    """Play to the end, yielding after each step. A player is a level, a bot, or None if idle."""
    bots = [match.game.bots.get(player, player) for player in players]
    random = Random(seed)
    while match.result is None:
        assert match.step < TWENTY_MINUTES, "the match does not end"
        if match.ticking:
            for seat, bot in enumerate(bots):
                if bot and match.step % 2 == 0:
                    match.hold(seat, bot(match.view(seat), seat, random))
            yield match.tick()
        elif not match.waiting:
            yield match.elapse(match.deadline_ms)
        else:
            *first, last = [
                (seat, bots[seat](match.view(seat), seat, random)) for seat in match.waiting
            ]
            for seat, action in first:
                match.answer(seat, action)
            yield match.answer(*last)


def finish(match, players, seed=0):
    """Play to the end, and return every sentence told."""
    return [sentence for story in stories(match, players, seed) for sentence in story or ()]


def run(rules, steps, actions=None):
    """Tick the rules, and return every sentence told."""
    return [sentence for _ in range(steps) for sentence in rules.step(actions or {}) or ()]
