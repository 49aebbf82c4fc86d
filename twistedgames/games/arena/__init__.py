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
    how_to_play=(
        "Steer your blob over pellets to grow. Cover the middle of a player whom you outweigh by a "
        "quarter, and you eat them. A red rim marks those who can eat you.\n"
        "The bigger you are, the slower you go. If you are eaten you start again, and are safe for "
        "three seconds. The heaviest when the time runs out wins the round."
    ),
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
