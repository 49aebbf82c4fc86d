"""Golden replays: one recorded match pins each version of each game.

After raising a game's version, record its new replay with

    python -m tests.games.golden

It never overwrites one: rules that play an old replay differently need a new version.
"""

from hashlib import sha256
from pathlib import Path
from typing import Generic

import msgspec

from tests.games.playing import GAMES, finish, start
from twistedgames.api import Action, Options
from twistedgames.engine.inputs import JournalEntry
from twistedgames.engine.replay import Replay

PLAYERS = {
    "bricks": (["hard"], {}),
    "nimmt": (["easy"] * 4, {"max_heads": 40}),
    "pong": (["hard", "easy"], {}),
    "shooter": (["easy", None], {"lives": 8}),
    "tictactoe": (["easy", "hard"], {}),
}


class Golden(msgspec.Struct, Generic[Options, Action]):
    digest: str
    seats: int
    options: Options
    seed: bytes
    steps: int
    entries: list[JournalEntry[Action]]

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
        states.update(msgspec.json.encode(match.rules, order="sorted"))
    result = match.result and {"ranks": match.result.ranks, "scores": match.result.scores}
    states.update(msgspec.json.encode(result))
    return states.hexdigest()


def record(game):
    players, options = PLAYERS[game.name]
    seed = 1
    match = start(game, len(players), seed, **options)
    finish(match, players)
    inputs = (len(players), game.options(**options), seed.to_bytes(16), match.step, match.journal)
    return Golden(digest(game, Replay(*inputs)), *inputs)


if __name__ == "__main__":
    for game in GAMES:
        if not path(game).exists():
            path(game).write_bytes(msgspec.json.encode(record(game)) + b"\n")
            print("recorded", path(game))
