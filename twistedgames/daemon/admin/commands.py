"""Carries out an operator's commands. Each one that changes something is logged."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, TimeoutError

from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin import reports
from twistedgames.daemon.admin.messages import BACKUP_FOLDER, Declined
from twistedgames.daemon.admin.moderation import KicksAndBans
from twistedgames.daemon.admin.records import RecordKeeping
from twistedgames.daemon.config.settings import BadConfig
from twistedgames.server.codes import as_code
from twistedgames.server.lobby.open_rooms import DRAINING
from twistedgames.server.ports.archive import StoreError
from twistedgames.server.room.room import Room
from twistedgames.server.server import Server
from twistedgames.server.sessions.session import Session
from twistedgames.wire.errors import Refusal
from twistedgames.wire.replies import Notice
from twistedgames.wire.text import MAX_CHAT, clean

STORE_SECONDS = 10


class Commands:
    def __init__(self, server: Server, state_dir: Path, reload: Callable[[], object]) -> None:
        self._server = server
        self._state_dir = state_dir
        self._reload = reload
        self._kicks_and_bans = KicksAndBans(server)
        self._records = RecordKeeping(server)
        self._log = server.log
        self._clock = server.clock
        self._began = self._clock.seconds()

    async def run(self, call: m.Call) -> object:
        """The result as plain data, or `Declined`."""
        try:
            if isinstance(call.command, m.Status | m.Rooms | m.Players | m.Bans | m.Nodes):
                return await self._report(call.command)
            if self._server.rooms.stopping:
                raise Declined("the daemon is stopping")
            if isinstance(call.command, m.Backup):
                return await self._backup(call.user)
            changing = Deferred.fromCoroutine(self._change(call.command, call.user))
            return await changing.addTimeout(STORE_SECONDS, self._clock)
        except (BadConfig, Refusal, StoreError) as error:
            raise Declined(error) from None
        except TimeoutError:
            raise Declined("the store does not answer") from None

    async def _report(self, command: m.Command) -> object:
        server = self._server
        match command:
            case m.Rooms():
                return [reports.room(room) for room in server.rooms.values()]
            case m.Players():
                return [reports.player(session) for session in server.roster]
            case m.Nodes():
                raise Declined(
                    "this daemon is on its own; --database postgresql://... joins a cluster"
                )
            case m.Bans():
                return [reports.ban(ban) for ban in server.bans]
        return await reports.status(server, self._clock.seconds() - self._began)

    async def _change(self, command: m.Command, by: str) -> object:
        match command:
            case m.Kick():
                return self._kicks_and_bans.kick(command, by)
            case m.Ban():
                return await self._kicks_and_bans.ban(command, by)
            case m.Unban():
                return await self._kicks_and_bans.unban(command, by)
            case m.Enforce():
                return await self._kicks_and_bans.enforce()
            case _ if isinstance(command, m.RecordCommand):
                return await self._records.run(command, by)
            case m.Say():
                return self._say(command, by)
            case m.Close():
                return self._close(command, by)
            case m.Drain():
                return self._drain(command, by)
        self._log.info("admin.reload", by=by)
        return self._reload()

    def _say(self, command: m.Say, by: str) -> dict[str, Any]:
        if not 0 < len(text := clean(command.text)) <= MAX_CHAT:
            raise Declined(f"say takes 1 to {MAX_CHAT} visible characters")
        room = None if command.room is None else self._server.rooms.find(command.room)
        self._log.info("admin.say", room=room and room.code, text=text, by=by)
        roster = self._server.roster
        hearers = list(roster.in_room(room) if room else roster)
        return {"told": _tell(hearers, Notice(text, announcement=True))}

    def _close(self, command: m.Close, by: str) -> dict[str, Any]:
        tournament = self._server.tournaments.get(as_code(command.room))
        found = tournament or self._server.rooms.find(command.room)
        closed = reports.room(found) if isinstance(found, Room) else {"room": found.code}
        self._log.info("admin.close", **found.log_fields, by=by)
        found.close("the operator closed it")
        return closed

    def _drain(self, command: m.Drain, by: str) -> dict[str, Any]:
        server = self._server
        if server.rooms.draining == command.off:
            server.rooms.draining = not command.off
            news = "Matches may start again." if command.off else DRAINING
            # With other nodes to go to, players notice nothing.
            if len(server.placement.addresses()) < 2:
                _tell(list(server.roster), Notice(news))
        result = {"draining": server.rooms.draining, "matches": server.rooms.matches}
        self._log.info("admin.drain", **result, by=by)
        return result

    async def _backup(self, by: str) -> dict[str, Any]:
        """Into the state directory, the one place where a confined daemon can write."""
        folder = self._state_dir / BACKUP_FOLDER
        file = folder / f"twistedgames-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}.sqlite3"
        try:
            folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise Declined(f"cannot make {folder}: {error.strerror}") from None
        await self._server.store.backup(file)
        result = {"file": str(file), "bytes": file.stat().st_size}
        self._log.info("admin.backup", **result, by=by)
        return result


def _tell(sessions: list[Session], notice: Notice) -> int:
    for session in sessions:
        session.send(notice)
    return sum(session.connection is not None for session in sessions)
