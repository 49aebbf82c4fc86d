"""Brings back every room at the start, without letting a long replay hold the others up."""

from collections.abc import Container

from attrs import Factory, define
from twisted.internet.defer import Deferred

from twistedgames.catalog import Catalog
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.lobby.recovery import Recovery
from twistedgames.server.ports.store import StoredRoom
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.timing.waiters import Waiters


@define(eq=False)
class Restart:
    """A match without checkpoints is replayed while the server runs. Only its own people wait."""

    _catalog: Catalog
    _recovery: Recovery
    _roster: Roster
    _rooms: OpenRooms
    _waiters: dict[str, Waiters] = Factory(dict)
    """By the code of each room that is not back yet."""
    _codes: dict[int, list[str]] = Factory(dict)
    """Those rooms, by player."""

    async def recover(self, rooms: list[StoredRoom]) -> None:
        later = []
        # Someone who is found in two rooms keeps the seat that has a match.
        for stored in sorted(rooms, key=lambda room: room.match is None):
            game = stored.match and self._catalog.find(stored.room.game, stored.match.version)
            if game and not game.checkpoints:
                later.append(stored)
            elif replayed := await self._recovery.replay(stored):
                self._recovery.reopen(replayed)
        for stored in later:
            self._waiters[stored.room.code] = Waiters()
            for player in _players(stored):
                self._codes.setdefault(player, []).append(stored.room.code)
        later.sort(key=lambda stored: len(stored.match.pages) if stored.match else 0)
        Deferred.fromCoroutine(self._recover_later(later))

    async def wait_for_room(self, code: str) -> None:
        if code in self._waiters:
            await self._waiters[code].wait()

    async def wait_for_seat(self, player: int) -> None:
        for code in self._codes.get(player, ()):
            await self.wait_for_room(code)

    async def _recover_later(self, rooms: list[StoredRoom]) -> None:
        for stored in rooms:
            replayed = await self._recovery.replay(stored)
            if self._rooms.stopping:
                return
            if replayed and replayed.running:
                for player in _players(stored, but=replayed.running[0].forfeits):
                    if (session := self._roster.find(player)) and not session.playing:
                        session.leave_room("went to another room")
                self._recovery.reopen(replayed)
            self._waiters.pop(stored.room.code).wake()
        self._codes.clear()


def _players(stored: StoredRoom, but: Container[int] = ()) -> list[int]:
    seats = enumerate(stored.room.seats)
    seated = [seat.player for index, seat in seats if seat.player is not None and index not in but]
    return [*seated, *(each.player for each in stored.room.queue)]
