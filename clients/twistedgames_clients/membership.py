"""The player's standing in their room."""

from twistedgames.client import Client
from twistedgames.wire.replies import GameInfo, RoomInfo


def own_id(client: Client) -> str:
    return client.welcome.player if client.welcome else ""


def is_host(client: Client) -> bool:
    if (room := client.room) is None or room.tournament:
        return False
    return room.host_member == own_id(client) or (room.seat is not None and room.seat == room.host)


def has_a_seat_free(room: RoomInfo, game: GameInfo) -> bool:
    """For a person, now. In a drop-in match a bot gives way."""
    running = room.phase in ("playing", "paused")
    if room.tournament or (running and not game.drop_in):
        return False
    taken = (not seat.left and not (running and seat.level) for seat in room.seats)
    return sum(taken) < game.max_seats
