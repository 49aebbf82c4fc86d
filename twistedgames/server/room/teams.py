"""Who plays on which side."""

from collections.abc import Collection
from math import ceil

from twistedgames.api import AnyGame
from twistedgames.server.room.seating import Seat
from twistedgames.wire.errors import Code, Refusal

EMPTY_SIDE = "Every side needs a player. Someone must change sides, or add a bot."


def choose(game: AnyGame, seats: Collection[Seat], seat: Seat, team: int) -> None:
    """On a full side, one of the daemon's bots gives way."""
    if not game.teams:
        raise Refusal(Code.BAD_OPTION, f"{game.title} has no teams.", field="team")
    if team >= game.teams:
        sides = f"The teams are 0 to {game.teams - 1}."
        raise Refusal(Code.BAD_OPTION, f"There is no team {team}. {sides}", field="team")
    mates = [other for other in seats if other.team == team and other is not seat]
    if len(mates) >= (most := ceil(game.seats[-1] / game.teams)):
        if (bot := next((mate for mate in mates if mate.level), None)) is None:
            raise Refusal(Code.ROOM_FULL, f"That side is full: it holds {most}.")
        bot.team = None
    seat.team = team


def can_fill(game: AnyGame, seats: Collection[Seat]) -> bool:
    """Whether no side need start empty."""
    chosen = [seat.team for seat in seats if seat.team is not None]
    return len(set(chosen)) + len(seats) - len(chosen) >= (game.teams or 0)


def fill(game: AnyGame, seats: Collection[Seat]) -> None:
    """Put whoever has not chosen on the smallest side."""
    for seat in seats:
        if game.teams and seat.team is None and not seat.free:
            seat.team = min(range(game.teams), key=[each.team for each in seats].count)
