"""A room's last position and result, kept for whoever comes back to it."""

from collections.abc import Sequence

from msgspec import Raw

from twistedgames.engine.match import AnyMatch
from twistedgames.server.ports.store import LastMatch
from twistedgames.server.room.seating import Seat
from twistedgames.wire import codec
from twistedgames.wire.replies import MatchOver, Result, State

# It is stored with the room. Beyond this in all, players get the spectator's view.
MAX_VIEW_BYTES = 64 * 1024


def keep(number: int, match: AnyMatch, seats: Sequence[Seat], results: list[Result]) -> LastMatch:
    public = codec.encode(match.view(None)).decode()
    own = {n: codec.encode(match.view(n)).decode() for n, seat in enumerate(seats) if seat.member}
    own = {seat: view for seat, view in own.items() if view != public}
    if sum(map(len, own.values())) > MAX_VIEW_BYTES:
        own = {}
    players = {seat.player: n for n, seat in enumerate(seats) if seat.player and seat.member}
    given_over = [n for n, seat in enumerate(seats) if seat.given_over]
    return LastMatch(number, match.step, results, players, public, own, given_over)


def retell(last: LastMatch, player: int) -> tuple[State, MatchOver]:
    seat = last.seats.get(player)
    view = last.public_view if seat is None else last.own_views.get(seat, last.public_view)
    return State(last.step, Raw(view), None), MatchOver(last.number, last.results, seat)
