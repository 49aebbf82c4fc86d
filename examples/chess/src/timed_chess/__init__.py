"""Chess with clocks, on python-chess."""

from timed_chess import bots
from timed_chess.rules import Chess, Move, Options, Say, View
from twistedgames.api import Game

game = Game(
    name="chess",
    version=1,
    title="Chess",
    summary="With clocks. Offer a draw or resign at any time.",
    how_to_play=(
        "Checkmate the other king before your clock runs out. The first seat is White.\n"
        "Each move adds a few seconds to your clock. An offer of a draw stands until the other "
        "player answers it or moves."
    ),
    seats=range(2, 3),
    options=Options,
    action=Move,
    command=Say,
    view=View,
    start=Chess,
    bots={"easy": bots.easy, "hard": bots.hard},
    shared_view=True,
    checkpoints=False,
    share_source=True,
    shared_packages=("chess",),
)
