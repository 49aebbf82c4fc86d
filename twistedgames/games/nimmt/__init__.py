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
    how_to_play=(
        "Try not to take cards. Each shows from 1 to 7 bull heads, which are penalty points, "
        "and whoever has the fewest at the end wins.\n"
        "You hold ten cards, numbered between 1 and 104, and four rows lie on the table. In "
        "each turn everyone picks a card in secret. Then all are shown, and placed from the "
        "lowest up.\n"
        "A card goes to the row that ends in the closest lower number. If the rows end in 12, "
        "37, 43 and 58, a 44 goes after the 43.\n"
        "A row holds five cards. If yours would be the sixth, you take those five, and yours "
        "starts the row afresh.\n"
        "If your card is lower than the end of every row, you must take a row of your choice. "
        "Pick the one with the fewest heads.\n"
        "After ten turns the cards are dealt again. The match ends with the deal in which "
        "someone reaches the room's limit, usually 66 heads.\n"
        "A safe card is just above the end of a short row. Click or tap it, or use the arrows "
        "and Enter."
    ),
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
