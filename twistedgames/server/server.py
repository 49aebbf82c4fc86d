"""The server as transports and the daemon see it. This is the one place where it is assembled."""

from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import count
from random import Random, SystemRandom

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime

from twistedgames import __version__
from twistedgames.catalog import Catalog
from twistedgames.server.access.admission import Admission
from twistedgames.server.access.bans import Bans
from twistedgames.server.access.guesses import Guesses
from twistedgames.server.access.identifier import Identifier
from twistedgames.server.access.socket_limits import SocketLimits
from twistedgames.server.access.transfers import Transfers
from twistedgames.server.connections import Connections
from twistedgames.server.counts import Counts
from twistedgames.server.dispatcher import Dispatcher
from twistedgames.server.event_log import EventLog
from twistedgames.server.health import Health
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.enabled_games import EnabledGames
from twistedgames.server.lobby.lobby import Lobby
from twistedgames.server.lobby.open_rooms import OpenRooms
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.presence import Presence
from twistedgames.server.lobby.recovery import Recovery
from twistedgames.server.lobby.restart import Restart
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.lobby.shares import Shares
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.ports.store import Store
from twistedgames.server.records.pruner import Pruner
from twistedgames.server.records.queries import Records
from twistedgames.server.room.match.runner import MatchRunner
from twistedgames.server.room.profiles import Profiles
from twistedgames.server.room.room import Room
from twistedgames.server.room.time_share import Processor
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.lanes import Lanes
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.ticker import Ticker
from twistedgames.server.timing.work_queue import WorkQueue
from twistedgames.server.tournament.match_rooms import MatchRooms
from twistedgames.server.tournament.tournament import Tournament
from twistedgames.server.tournament.tournaments import Tournaments
from twistedgames.wire.errors import Refusal
from twistedgames.wire.replies import Welcome
from twistedgames.wire.requests import PROTOCOL

# How long stopping waits for the store.
SAVE_SECONDS = 3
SEED_BYTES = 16


class Server:
    """Time, chance and the store are passed in, so all of it can run in a seeded simulation."""

    def __init__(
        self,
        name: str,
        *,
        clock: IReactorTime,
        catalog: Catalog,
        store: Store,
        bots: BotRunner,
        log: EventLog,
        limits: Limits,
        placement: Placement | None = None,
        entropy: Random | None = None,
        random: Random | None = None,
        log_chat: bool = False,
    ) -> None:
        """`entropy` is for keys, seeds and room codes, and `random` for what is no secret."""
        self.name, self.motd, self._log_chat = name, "", log_chat
        self.web_url: Callable[[str], str | None] = lambda address: None
        """The browser client's address, for the friends of a player at this address."""
        self.clock, self.catalog, self.store, self.log = clock, catalog, store, log
        self.limits = limits = copy(limits)
        self.placement = placement = placement or Placement()
        self.entropy = entropy = entropy or SystemRandom()
        self.random = random = random or Random()
        self.counts = counts = Counts()
        self.ticker = ticker = Ticker(clock)
        self.processor, work_queue = Processor(), WorkQueue(clock)
        self.health = Health(clock, log, store, ticker)
        self.games = EnabledGames(catalog)

        self.roster = roster = Roster(store, entropy)
        self.lanes = Lanes(limits, entropy)
        self.bans = Bans(store)
        self.admission = Admission(clock, limits, roster, self.bans)
        self.transfers = Transfers(clock, log, limits, store, entropy)
        self.sockets = SocketLimits(clock, log, limits, self.admission)
        self.pruner = Pruner(clock, log, limits, store, roster)

        profiles = Profiles(log, store)
        new_runner = partial(
            MatchRunner,
            clock=clock,
            log=log,
            limits=limits,
            store=store,
            profiles=profiles,
            ticker=ticker,
            bots=bots,
            random=random,
            epochs=count(),
        )
        new_room = partial(
            Room,
            clock=clock,
            log=log,
            limits=limits,
            store=store,
            profiles=profiles,
            processor=self.processor,
            log_chat=log_chat,
            new_seed=partial(entropy.randbytes, SEED_BYTES),
            new_runner=new_runner,
        )
        self.shares = Shares(limits, self.admission.limits_apply)
        self.presence = presence = Presence(clock, limits, roster)
        self.room_list = room_list = RoomList(clock, limits, presence)
        self.rooms = rooms = OpenRooms(
            clock,
            log,
            limits,
            store,
            entropy,
            ticker,
            self.shares,
            roster,
            self.games,
            room_list,
            presence,
            placement,
            new_room,
        )
        self.recovery = Recovery(log, catalog, store, roster, rooms, work_queue, self.processor)
        self._restart = restart = Restart(catalog, self.recovery, roster, rooms)
        self.code_guesses = Guesses(clock, limits, "room codes")
        lobby = Lobby(
            clock,
            log,
            limits,
            self.games,
            rooms,
            room_list,
            self.code_guesses,
            roster,
            placement,
            work_queue,
            profiles,
            restart,
        )
        rooms.on_all_ready = lobby.pair_soon

        new_match_rooms = partial(
            MatchRooms,
            limits=limits,
            store=store,
            roster=roster,
            rooms=rooms,
            seat=lobby.seat_entrant,
        )
        new_tournament = partial(
            Tournament,
            clock=clock,
            log=log,
            limits=limits,
            store=store,
            new_match_rooms=new_match_rooms,
        )
        self.tournaments = tournaments = Tournaments(
            clock,
            log,
            limits,
            store,
            entropy,
            self.games,
            self.shares,
            self.code_guesses,
            roster,
            rooms,
            room_list,
            new_tournament,
        )
        rooms.on_change = tournaments.room_changed

        records = Records(clock, log, limits, store, self.games, self.admission.limits_apply)
        dispatcher = Dispatcher(
            lobby, room_list, presence, records, self.transfers, tournaments, placement
        )
        new_connection = partial(
            Connection, clock=clock, limits=limits, counts=counts, work_queue=work_queue
        )
        self._connections = Connections(
            clock,
            log,
            self.admission,
            Identifier(clock, log, self.admission, roster, self.transfers),
            roster,
            self.lanes,
            placement,
            restart,
            dispatcher,
            new_connection,
            self._welcome,
        )
        self.accept, self.connections = self._connections.accept, self._connections.sessions

    async def start(self, stuck: str | None = None) -> None:
        """Recover what an earlier run left. Accept nobody before this has returned.

        `stuck` is the code of a room whose game held that run up until it was killed.
        """
        await self.bans.load()
        self.recovery.stuck_room = stuck
        stored = await self.store.load_rooms()
        replayed = [await self.recovery.replay(each) for each in stored if each.room.tournament]
        tournaments = [self.tournaments.add(each.game, each.room) for each in replayed if each]
        await self._restart.recover([each for each in stored if not each.room.tournament])
        for tournament in tournaments:
            Deferred.fromCoroutine(tournament.resume(self._restart.wait_for_room))

    async def stop(self) -> None:
        """Save every room and tell the players. Raises TimeoutError if something is unsaved."""
        self.room_list.stop()
        for tournament in self.tournaments.values():
            tournament.suspend()
        self.rooms.suspend()
        self._connections.stop()
        saved: Deferred[object] = Deferred()
        rooms, tournaments = self.rooms, self.tournaments
        flushes = [each.flushed() for each in (*rooms.values(), *rooms.closing)]
        flushes += [each.flushed() for each in (*tournaments.values(), *tournaments.closing)]
        gatherResults(flushes).chainDeferred(saved)  # type: ignore[arg-type]
        await saved.addTimeout(SAVE_SECONDS, self.clock)

    def expel(self, session: Session, refusal: Refusal) -> None:
        """Take a player out of their room, which forfeits a match, and hang up."""
        session.leave_room(refusal.code)
        if session.connection is not None:
            session.connection.refuse(refusal)

    def _welcome(self, session: Session, key: str, lane: str | None) -> Welcome:
        room = session.room
        return Welcome(
            protocol=PROTOCOL,
            player=str(session.player),
            key=key,
            server=self.name,
            games=self.games.describe(room.game if room else None),
            name=session.name,
            room=room.code if room else None,
            motd=self.motd,
            web=self.web_url(session.address or ""),
            lane=lane,
            nodes=self.placement.addresses(),
            version=__version__,
            chat_logged=self._log_chat,
        )
