"""Golden replays: one recorded match pins each version of each game.

After raising a game's version, record its new replay with

    python -m tests.games.golden

It never overwrites one: rules that play an old replay differently need a new version.
"""

from hashlib import sha256
from pathlib import Path
from typing import Generic

import msgspec

from tests.games import playing
from tests.games.playing import finish, start
from twistedgames.api import Action, Options
from twistedgames.engine.inputs import Arrival, EventEntry
from twistedgames.engine.replay import Replay
from twistedgames.games import arena, quiz

GAMES = [arena.game, *playing.GAMES]
PLAYERS = {
    "arena": (["hard", "easy", "easy", None], {"seconds": 30, "size": 1200, "pellets": 150}),
    "bricks": (["hard"], {}),
    "nimmt": (["easy"] * 4, {"max_heads": 40}),
    "pong": (["hard", "easy"], {}),
    "quiz": (["hard", "easy", "hard"], {"count": 60}),
    "shooter": (["easy", None], {"lives": 8}),
    "tictactoe": (["easy", "hard"], {}),
}


class Golden(msgspec.Struct, Generic[Options, Action]):
    digest: str
    seats: int
    options: Options
    seed: bytes
    steps: int
    entries: list[EventEntry[Action]]

    def replay(self):
        return Replay(self.seats, self.options, self.seed, self.steps, self.entries)


def path(game):
    return Path(__file__).parent / "replays" / f"{game.name}-{game.version}.json"


def load(game):
    return msgspec.json.decode(path(game).read_bytes(), type=Golden[game.options, game.action])


def digest(game, replay):
    """A hash of the rules after every step, as a checkpoint holds them, and of the result."""
    states = sha256()
    match = replay.start(game)
    for _ in replay.play(match):
        plain = msgspec.to_builtins(match.rules, str_keys=True)
        states.update(msgspec.json.encode(plain, order="sorted"))
    result = match.result and {"ranks": match.result.ranks, "scores": match.result.scores}
    states.update(msgspec.json.encode(result))
    return states.hexdigest()


def _open_quiz(match):
    """What bots never do: they are not slow, late or silent, and none leaves or presents."""
    match.elapse(match.deadline_ms)
    match.elapse(1234)
    match.answer(0, quiz.Pick(match.rules.deck[0].right))
    match.leave(1)
    match.command(2, "present")
    match.elapse(match.deadline_ms)
    match.join(Arrival("Late", bot=True))
    match.command(2, "play")
    match.command(0, "next")


def record(game):
    players, options = PLAYERS[game.name]
    seed = 1
    match = start(game, len(players), seed, **options)
    if game is quiz.game:
        _open_quiz(match)
    finish(match, players)
    inputs = (len(players), game.options(**options), seed.to_bytes(16), match.step, match.journal)
    return Golden(digest(game, Replay(*inputs)), *inputs)


if __name__ == "__main__":
    for game in GAMES:
        if not path(game).exists():
            path(game).write_bytes(msgspec.json.encode(record(game)) + b"\n")
            print("recorded", path(game))
