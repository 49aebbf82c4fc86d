"""6 nimmt!: everyone plays a card at once, and nobody wants to take a row."""

from twistedgames.api import Game
from twistedgames.games.nimmt import bots
from twistedgames.games.nimmt.rules import Nimmt, NimmtOptions
from twistedgames.games.nimmt.table import Choice, NimmtView, Play, Turn, bull_heads

__all__ = ["Choice", "Nimmt", "NimmtOptions", "NimmtView", "Play", "Turn", "bull_heads", "game"]

game = Game(
    name="nimmt",
    version=1,
    title="6 nimmt!",
    summary="Everyone plays a card at once. The sixth in a row takes it; fewest heads wins.",
    seats=range(2, 11),
    options=NimmtOptions,
    action=Choice,
    view=NimmtView,
    start=Nimmt.start,
    bots={"easy": bots.easy, "hard": bots.hard},
    scores=lambda view: view.heads,
    lowest_wins=True,
    disguise=Nimmt.disguise,
)
