"""`season`, `rename`, `hide` and `transfer`, which work on the store."""

from typing import Any

from attrs import evolve

from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin.messages import Declined
from twistedgames.daemon.admin.moderation import player_number
from twistedgames.server.access.identifier import read_name
from twistedgames.server.ports.identities import Alias
from twistedgames.server.server import Server
from twistedgames.wire.replies import Notice
from twistedgames.wire.text import clean

MAX_SEASON_NAME = 40
MAX_NAMESAKES = 20


class RecordKeeping:
    def __init__(self, server: Server) -> None:
        self._server, self._store, self._log = server, server.store, server.log

    async def run(self, command: m.RecordCommand, by: str) -> dict[str, Any]:
        if isinstance(command, m.Season):
            return await self._start_season(command.name, by)
        if isinstance(command, m.Renamed):
            return self._tell(command)
        player, name = await self._find(command.who)
        about: dict[str, Any] = {"player": player, "name": name}
        if isinstance(command, m.Transfer):
            transfer = await self._server.transfers.offer(player)
            self._log.info("admin.transfer", **about, by=by)
            return {**about, "code": transfer.code, "seconds": transfer.seconds}
        alias = (await self._store.aliases()).get(player, Alias())
        if isinstance(command, m.Hide):
            await self._store.set_alias(player, evolve(alias, hidden=not command.undo))
            self._log.info("admin.hide", **about, hidden=not command.undo, by=by)
            return {**about, "hidden": not command.undo}
        if command.undo == bool(command.name):
            raise Declined("rename takes either a name or --undo")
        new = None if command.undo else read_name(command.name)
        await self._store.set_alias(player, evolve(alias, name=new))
        self._log.info("admin.rename", player=player, name=new, was=name, by=by)
        self._tell(m.Renamed(player, new))
        return {"player": player, "name": new, "was": name}

    async def _start_season(self, typed: str, by: str) -> dict[str, Any]:
        if not 0 < len(name := clean(typed)) <= MAX_SEASON_NAME:
            raise Declined(f"a season's name has 1 to {MAX_SEASON_NAME} visible characters")
        if name == (await self._store.seasons())[0].name:
            raise Declined(f"the present season is already called {name!r}")
        result = {"season": await self._store.start_season(name), "name": name}
        self._log.info("admin.season", **result, by=by)
        return result

    def _tell(self, news: m.Renamed) -> dict[str, Any]:
        if news.name is not None:
            self._server.tournaments.rename(news.player, news.name)
        if (session := self._server.roster.find(news.player)) is not None:
            session.name_fixed = news.name is not None
            if news.name not in (None, session.name):
                session.name = str(news.name)
                session.send(Notice(f"The operator has changed your name to {news.name}."))
                self._server.presence.changed()
                if session.room is not None:
                    session.room.rename(session)
        return {}

    async def _find(self, who: str) -> tuple[int, str]:
        found = await self._store.find_players(player_number(who) or clean(who), MAX_NAMESAKES)
        if not found:
            raise Declined(f"there is no player {who!r}")
        if len(found) > 1:
            which = ", ".join(map(str, found))
            raise Declined(f"several players are called {who!r}; give a number: {which}")
        return found.popitem()
