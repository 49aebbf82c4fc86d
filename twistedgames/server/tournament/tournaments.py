"""This server's tournaments, by their codes, and who follows which."""

from collections.abc import Callable, Iterator, Mapping
from random import Random

from attrs import Factory, define
from msgspec import to_builtins
from twisted.internet.interfaces import IReactorTime

from twistedgames.api import AnyGame
from twistedgames.server.access.addresses import address_block
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.codes import as_code, tournament_of
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.lobby.shares import Shares
from twistedgames.server.ports.patience import from_store
from twistedgames.server.ports.store import SavedRoom, SavedTournament, Store
from twistedgames.server.records.ratings import NEWCOMER
from twistedgames.server.room import secrets
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.server.tournament.tournament import Tournament
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.options import change_options

USUAL_TABLE = 4


@define(eq=False, repr=False)
class Tournaments(Mapping[str, Tournament]):
    """It is each one's `TournamentOwner`. A player follows one at a time."""

    _clock: IReactorTime
    _log: EventLog
    _limits: Limits
    _store: Store
    _entropy: Random
    _games: EnabledGames
    _shares: Shares
    _guesses: Guesses
    _roster: Roster
    _rooms: OpenRooms
    _room_list: RoomList
    _new_tournament: Callable[..., Tournament]
    on_change: Callable[[Tournament], None] = lambda tournament: None
    """Called before the change is saved or told."""
    closing: set[Tournament] = Factory(set)
    _tournaments: dict[str, Tournament] = Factory(dict)
    _following: dict[int, Tournament] = Factory(dict)

    def __getitem__(self, code: str) -> Tournament:
        return self._tournaments[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tournaments)

    def __len__(self) -> int:
        return len(self._tournaments)

    def entered_in(self, player: int) -> Tournament | None:
        """The tournament that may yet call this player to a match."""
        followed = self._following.get(player)
        return followed if followed and player in followed.still_in else None

    def answers(self, request: r.Entry) -> bool:
        if isinstance(request, r.Join | r.Watch):
            return as_code(request.room) in self
        return isinstance(request, r.Create) and request.tournament is not None

    def require_free(self, session: Session, request: r.Entry) -> None:
        """An entrant may watch any room, and sit in none but their own."""
        if (tournament := self.entered_in(session.player)) is None:
            return
        code = as_code(request.room) if isinstance(request, r.Join | r.Watch) else ""
        watching = isinstance(request, r.Watch) and code not in self
        if not watching and tournament.code not in (code, tournament_of(code)):
            message = f"You are in tournament {tournament.code}. Withdraw from it first."
            raise Refusal(Code.IN_MATCH, message)

    async def admit(self, session: Session, request: r.Entry) -> None:
        if not isinstance(request, r.Watch):
            session.require_no_match()
        if isinstance(request, r.Create):
            tournament = await self._create(session, request)
        else:
            assert isinstance(request, r.Join | r.Watch)
            tournament = self[as_code(request.room)]
            if tournament.private and self._following.get(session.player) is not tournament:
                self._guesses.require_some_left(address_block(session.address or ""))
        if isinstance(request, r.Join):
            await self._enter(session, tournament)
        elif session.player not in tournament.people:
            self._require_place_to_watch(tournament)
        if session.connection is not None or session.player in tournament.people:
            self._follow(session.player, tournament)
        tournament.show(session)
        await tournament.told()

    async def handle(self, session: Session, request: r.AnyRequest) -> None:
        if (tournament := self._following.get(session.player)) is None:
            raise Refusal(Code.NO_ROOM, "You are not in a room or a tournament.")
        tournament.handle(session, request)
        await tournament.told()

    async def leave(self, session: Session) -> None:
        if (tournament := self.entered_in(session.player)) is not None:
            # Once it has begun, this may have been meant for a room that has just closed.
            if tournament.summary.phase != "waiting":
                return
            await self.handle(session, r.Withdraw())
        if (tournament := self._following.get(session.player)) is not None:
            session.send(tournament.farewell("you left it"))
            self._follow(session.player, None)

    def rename(self, player: int, name: str) -> None:
        if (tournament := self._following.get(player)) is not None:
            tournament.rename(player, name)

    async def returned(self, session: Session) -> None:
        self.rename(session.player, session.name)
        if (tournament := self._following.get(session.player)) is not None:
            tournament.show(session)
            await tournament.told()

    def disconnected(self, session: Session) -> None:
        if (tournament := self._following.get(session.player)) is not None:
            if session.connection is None and session.player not in tournament.people:
                del self._following[session.player]
            tournament.follower_left()

    def add(self, game: AnyGame, saved: SavedRoom, address: str | None = None) -> Tournament:
        """Set up one that the store already has. A recovered one must then `resume`."""
        tournament = self._tournaments[saved.code] = self._new_tournament(self, game, saved)
        self._shares.opened(tournament, address, tournament=True)
        still_in = tournament.still_in
        for player in tournament.people:
            followed = self._following.get(player)
            if player in still_in or followed is None or followed.summary.phase == "over":
                self._follow(player, tournament)
        return tournament

    def room_changed(self, room: Room) -> None:
        if (code := tournament_of(room.code)) and code in self:
            self[code].room_changed(room)
        elif code is not None and not room.closed:
            self._clock.callLater(0, room.close, "its tournament has closed")

    def followers(self, tournament: Tournament) -> list[Session]:
        players = (player for player, followed in self._following.items() if followed is tournament)
        return [
            each for player in players if (each := self._roster.find(player)) and each.connection
        ]

    def tournament_changed(self, tournament: Tournament) -> None:
        self._room_list.update_tournament(
            tournament.code, None if tournament.private else tournament.summary
        )
        self.on_change(tournament)

    def tournament_closed(self, tournament: Tournament) -> None:
        del self._tournaments[tournament.code]
        self._following = {p: each for p, each in self._following.items() if each is not tournament}
        self._room_list.update_tournament(tournament.code, None)
        self._shares.closed(tournament)
        self.closing.add(tournament)
        tournament.flushed().addCallback(lambda _: self.closing.discard(tournament))

    async def _create(self, session: Session, request: r.Create) -> Tournament:
        assert request.tournament is not None
        game, changes = self._games.find(request.game), request.options or {}
        if not game.rated or game.teams or game.seats[-1] < 2:
            message = f"A tournament needs a rated game without teams, and {game.title} is not one."
            raise Refusal(Code.BAD_OPTION, message)
        least, most = max(2, game.seats[0]), game.seats[-1]
        if not least <= (table := request.table or max(least, min(USUAL_TABLE, most))) <= most:
            message = f"A table of {game.title} has from {least} to {most} seats."
            raise Refusal(Code.BAD_OPTION, message, field="table")
        options = change_options(self._games.options(game), changes)
        self._shares.require_tournament(session.address)
        rules = (request.tournament, table, request.third_place, request.rounds)
        new = SavedTournament(
            self._entropy.randbytes(8).hex(), session.player, session.name, *rules
        )
        saved = SavedRoom(
            "",
            game.name,
            to_builtins(options),
            request.private,
            quick=False,
            secret_owners=secrets.owners(options, changes, session.player, {}),
            tournament=new,
        )
        saved = await self._rooms.claim(game, saved, session.address)
        tournament = self.add(game, saved, session.address)
        about = {**tournament.log_fields, **session.log_fields}
        self._log.info("tournament.created", **about, format=request.tournament)
        if not session.playing:
            session.leave_room("went to a tournament")
        return tournament

    def _follow(self, player: int, tournament: Tournament | None) -> None:
        before = self._following.pop(player, None)
        if tournament is not None:
            self._following[player] = tournament
        if before is not None and before is not tournament:
            before.follower_left()

    def _require_place_to_watch(self, tournament: Tournament) -> None:
        watchers = {each.player for each in self.followers(tournament)} - set(tournament.people)
        if len(watchers) >= (limit := self._limits.spectators):
            raise Refusal(
                Code.ROOM_FULL, f"Tournament {tournament.code} has its {limit} spectators."
            )

    async def _enter(self, session: Session, tournament: Tournament) -> None:
        read = self._store.leaderboard(session.player, tournament.game.name, 1)
        own = [each.value for each in await from_store(read, self._clock, self._log) if each.you]
        if tournament.closed:
            raise Refusal(Code.UNKNOWN_ROOM, f"Tournament {tournament.code} has closed.")
        session.require_no_match()
        tournament.enter(session, own[0] if own else NEWCOMER)
        if session.room is not None and tournament_of(session.room.code) != tournament.code:
            session.leave_room("went to a tournament")
