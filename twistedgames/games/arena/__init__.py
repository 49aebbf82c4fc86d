"""The arena: up to 64 blobs, which come and go, eat pellets and each other."""

from twistedgames.api import Game
from twistedgames.games.arena import bots
from twistedgames.games.arena.rules import Arena, ArenaOptions
from twistedgames.games.arena.world import STEPS_PER_SECOND, ArenaView, Blob, Heading, predict

__all__ = ["Arena", "ArenaOptions", "ArenaView", "Blob", "Heading", "game"]

game = Game(
    name="arena",
    version=1,
    title="Arena",
    summary="Eat pellets and smaller players. The biggest wins the round. Join at any time.",
    seats=range(1, 65),
    options=ArenaOptions,
    action=Heading,
    view=ArenaView,
    start=Arena.start,
    bots={"easy": bots.easy, "hard": bots.hard},
    predict=predict,
    scores=lambda view: {seat: blob.mass for seat, blob in view.blobs.items()},
    steps_per_second=STEPS_PER_SECOND,
    drop_in=True,
)
