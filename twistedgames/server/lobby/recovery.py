"""Brings back a room that an earlier run, or another node, left in the store."""

from collections.abc import Container

import msgspec
from attrs import frozen

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.engine import journal
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.replay import Diverged
from twistedgames.server.event_log import EventLog
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.ports.store import SavedMatch, SavedRoom, StoredRoom
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.roster import Roster


class Unrecoverable(Exception):
    pass


@frozen
class Recovery:
    _log: EventLog
    _catalog: Catalog
    _roster: Roster
    _rooms: OpenRooms

    def recover(self, stored: StoredRoom, moved: Container[int] = ()) -> Room | None:
        """A room that cannot come back stays in the store, for a run that has its game.

        Players who have `moved` are known to have given up their seats in it.
        """
        saved, running = stored.room, stored.match
        try:
            if stored.damage is not None:
                raise Unrecoverable(stored.damage)
            game = self._find_game(saved, running)
            options = msgspec.convert(saved.options, game.options)
            resumed = (_resume(game, saved, options, running), running) if running else None
        except Exception as error:
            about = {"game": saved.game, "room": saved.code, "match": running and running.number}
            self._log.error("room.unrecoverable", **about, cause=str(error) or repr(error))
            return None
        room, members = self._rooms.add(game, saved), {}
        for index, seat in enumerate(saved.seats):
            forfeited = resumed and index in resumed[0].forfeits
            if seat.player is not None and seat.player not in moved and not forfeited:
                session = self._roster.session(seat.player, seat.name)
                # Otherwise they had moved to another room just before the crash.
                if session.room is None:
                    session.room, members[index] = room, session
        room.recover(members, resumed)
        return room

    def _find_game(self, saved: SavedRoom, running: SavedMatch | None) -> AnyGame:
        game = self._catalog.find(saved.game, running.version if running else None)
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
