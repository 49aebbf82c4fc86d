"""Brings back a room that an earlier run, or another node, left in the store."""

from collections.abc import Container, Generator, Iterator
from contextlib import suppress

import msgspec
from attrs import define, frozen
from twisted.python.failure import Failure

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.engine import journal
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.replay import Diverged
from twistedgames.server.boundary import Stuck
from twistedgames.server.event_log import EventLog
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.ports.store import SavedMatch, SavedRoom, Store, StoredRoom
from twistedgames.server.room.room import Room
from twistedgames.server.room.time_share import Processor
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.work_queue import WorkQueue


class Unrecoverable(Exception):
    pass


@frozen
class Replayed:
    game: AnyGame
    room: SavedRoom
    running: tuple[AnyMatch, SavedMatch] | None


@define
class Recovery:
    _log: EventLog
    _catalog: Catalog
    _store: Store
    _roster: Roster
    _rooms: OpenRooms
    _work_queue: WorkQueue
    _processor: Processor
    stuck_room: str | None = None
    """Its game held an earlier run up."""

    async def replay(self, stored: StoredRoom) -> Replayed | None:
        """Play its match's inputs again, a little at a time.

        A room that cannot come back stays in the store, for a run that has its game.
        """
        if stored.room.code == self.stuck_room:
            await self._discard(stored)
            return None
        try:
            return await self._work_queue.run(self._replay(stored))
        except GeneratorExit:
            raise
        except Stuck:
            self._log.failure("game.failed", Failure(), **_about(stored))
            await self._discard(stored)
        except BaseException as error:
            self._log.error("room.unrecoverable", **_about(stored), cause=str(error) or repr(error))
        return None

    async def _discard(self, stored: StoredRoom) -> None:
        """For a room that would hold up every daemon that tried it."""
        self._log.error(
            "room.discarded", **_about(stored), reason="its game never returned from a call"
        )
        # If this fails, the next to try the room will discard it.
        with suppress(Exception):
            await self._store.drop_room(stored.room.code)

    def reopen(self, replayed: Replayed, moved: Container[int] = ()) -> Room:
        """Players who have `moved` are known to have given up their seats in it."""
        saved, resumed = replayed.room, replayed.running
        room = self._rooms.add(replayed.game, saved)
        if saved.closed:
            room.close("it was closing when its daemon ended")
            return room

        def claim(player: int | None, name: str) -> Session | None:
            if player is None or player in moved:
                return None
            if (session := self._roster.session(player, name)).room is not None:
                return None  # They had moved to another room just before the crash.
            session.room = room
            return session

        members = {
            index: session
            for index, seat in enumerate(saved.seats)
            if not (resumed and index in resumed[0].forfeits)
            and (session := claim(seat.player, seat.name))
        }
        queue = [session for each in saved.queue if (session := claim(each.player, each.name))]
        room.load_profiles([*members.values(), *queue])
        room.recover(members, queue, resumed)
        return room

    def _replay(self, stored: StoredRoom) -> Generator[None, None, Replayed]:
        saved, running = stored.room, stored.match
        if stored.damage is not None:
            raise Unrecoverable(stored.damage)
        game = self._find_game(saved, running)
        self._processor.enter(saved.code)
        options = msgspec.convert(saved.options, game.options)
        if running is None:
            return Replayed(game, saved, None)
        for match in _resume(game, saved, options, running):  # noqa: B007
            yield
            self._processor.enter(saved.code)
        if match.result is not None:
            raise Diverged("the inputs end the match, but it has no result")
        return Replayed(game, saved, (match, running))

    def _find_game(self, saved: SavedRoom, running: SavedMatch | None) -> AnyGame:
        game = self._catalog.find(saved.game, running.version if running else None)
        if game is None:
            version = f"version {running.version} of " if running else ""
            raise Unrecoverable(f"{version}{saved.game} is not installed")
        if missing := {seat.level for seat in saved.seats if seat.level} - game.bots.keys():
            raise Unrecoverable(f"{saved.game} no longer has a bot of level {min(missing)}")
        return game


def _resume(
    game: AnyGame, saved: SavedRoom, options: object, running: SavedMatch
) -> Iterator[AnyMatch]:
    pages = running.pages
    start = pages[0].checkpoint if pages else None
    first = pages[0].index if start else 0
    if [page.index for page in pages] != list(range(first, first + len(pages))):
        raise Diverged("a page of the journal is missing")
    data = [page.data for page in pages]
    return journal.resuming(game, len(saved.seats), options, running.seed, data, start)


def _about(stored: StoredRoom) -> dict[str, object]:
    number = stored.match and stored.match.number
    return {"game": stored.room.game, "room": stored.room.code, "match": number}
