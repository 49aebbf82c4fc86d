"""Brings back a room that an earlier run, or another node, left in the store."""

from collections.abc import Container

import msgspec

from twistedgames.api import AnyGame
from twistedgames.engine import journal
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.replay import Diverged
from twistedgames.server.lobby.lobby import Lobby
from twistedgames.server.ports.store import SavedMatch, SavedRoom, StoredRoom
from twistedgames.server.resources import Resources
from twistedgames.server.room.room import Room
from twistedgames.server.room.runner import Table
from twistedgames.server.room.seating import Seat
from twistedgames.server.sessions.roster import Roster


class Unrecoverable(Exception):
    pass


def recover(
    resources: Resources,
    roster: Roster,
    lobby: Lobby,
    stored: StoredRoom,
    moved: Container[int] = (),
) -> Room | None:
    """A room that cannot come back stays in the store, for a run that has its game.

    Players who have `moved` are known to have given up their seats in it.
    """
    saved, running = stored.room, stored.match
    try:
        if stored.damage is not None:
            raise Unrecoverable(stored.damage)
        game = _find_game(resources, saved, running)
        options = msgspec.convert(saved.options, game.options)
        match = None if running is None else _resume(game, saved, options, running)
    except Exception as error:
        number = running.number if running else None
        about = {"game": saved.game, "room": saved.code, "match": number}
        resources.log.error("room.unrecoverable", **about, cause=str(error) or repr(error))
        return None
    room = lobby.add(game, saved)
    with room.scope:
        gone = _seat_players(room, roster, saved, match, moved)
        resources.log.info("room.recovered", **room.log_fields, seats=len(saved.seats))
        if match is not None and running is not None:
            Table.recover(room, match, running)
        for seat in gone:
            if room.table is not None:
                room.table.forfeit(room.seating.seats.index(seat))
            elif seat in room.seating.seats:
                room.seating.remove(seat)
        room.changed()
    return room


def _find_game(resources: Resources, saved: SavedRoom, running: SavedMatch | None) -> AnyGame:
    game = resources.catalog.find(saved.game, running.version if running else None)
    if game is None:
        version = f"version {running.version} of " if running else ""
        raise Unrecoverable(f"{version}{saved.game} is not installed")
    if missing := {seat.level for seat in saved.seats if seat.level} - game.bots.keys():
        raise Unrecoverable(f"{saved.game} no longer has a bot of level {min(missing)}")
    return game


def _resume(game: AnyGame, saved: SavedRoom, options: object, running: SavedMatch) -> AnyMatch:
    chunks = running.chunks
    start = chunks[0].checkpoint if chunks else None
    first = chunks[0].index if start else 0
    if [chunk.index for chunk in chunks] != list(range(first, first + len(chunks))):
        raise Diverged("a page of the journal is missing")
    pages = [chunk.page for chunk in chunks]
    match = journal.resume(game, len(saved.seats), options, running.seed, pages, start)
    if match.result is not None:
        raise Diverged("the inputs end the match, but it has no result")
    return match


def _seat_players(
    room: Room, roster: Roster, saved: SavedRoom, match: AnyMatch | None, moved: Container[int]
) -> list[Seat]:
    """Returns the seats of players who had moved to another room just before the crash."""
    gone = []
    for index, was in enumerate(saved.seats):
        seat = Seat(was.name, was.player, was.level, was.bot, was.ready)
        room.seating.seats.append(seat)
        if match is not None and index in match.forfeits:
            seat.stand_in = True
        elif was.player in moved:
            gone.append(seat)
        elif was.player is not None:
            session = roster.session(was.player, was.name)
            if session.room is None:
                session.room, session.seat, seat.session = room, index, session
                room.seating.members[session] = None
            else:
                gone.append(seat)
    return gone
