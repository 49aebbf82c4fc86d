"""Opens and closes the window's one connection, and hosts a daemon for it when asked."""

from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import define, field
from twisted.internet.defer import Deferred, DeferredList

from twistedgames.client import Address, Client, Event, Network
from twistedgames.wire.replies import Welcome
from twistedgames.wire.requests import Leave
from twistedgames_clients.connection import Connection, Destination
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.following import Following
from twistedgames_clients.hosting import CannotHost, HostedDaemon, Listening
from twistedgames_clients.room_tracker import RoomTracker
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.settings import SettingsFile

OWN_SERVER = "hosted here"
"""Stands for the address of the daemon that this window hosts, whose port may change."""


@define
class Connector:
    _network: Network
    _settings: SettingsFile
    _daemon: HostedDaemon
    _scenes: SceneCatalog
    _feedback: Feedback
    _listener: Callable[[Event], None]
    connection: Connection | None = None
    destination: Destination = field(factory=Destination)
    once_named: Callable[[], object] = lambda: None
    starting_host: bool = False
    _closing: list[Deferred[Any]] = field(factory=list)

    @property
    def has_guests(self) -> bool:
        return self._daemon.has_guests

    def rename(self, name: str) -> None:
        self._settings.saved.name = name
        self._settings.save(self._feedback.complain)
        self.reconnect()
        once_named, self.once_named = self.once_named, lambda: None
        once_named()

    def connect(
        self,
        address: Address,
        hosted: Listening | None = None,
        password: str | None = None,
        transfer: str | None = None,
    ) -> None:
        self._hang_up()
        saved, label = self._settings.saved, OWN_SERVER if hosted else str(address)
        key, others = saved.keys.get(label), list(reversed(saved.keys.values()))
        client = Client(
            self._network,
            address,
            "" if transfer else saved.name,
            key=None if transfer else key,
            password=password,
            other_keys=None if transfer else others,
            transfer=transfer,
            catalog=self._scenes.catalog,
        )
        to, self.destination = self.destination, Destination()
        clock, feedback = self._network.clock, self._feedback
        tracker = RoomTracker(client, clock, self._scenes, feedback)
        following = Following(client, clock, feedback)
        self.connection = new = Connection(
            client, tracker, following, to, hosted, password, feedback, clock
        )
        remember = partial(self._remember, label, adopt_name=bool(transfer))
        for listener in (remember, tracker.heard, following.heard, new.heard, self._listener):
            client.subscribe(listener)
        client.start()

    def reconnect(self, password: str | None = None, transfer: str | None = None) -> None:
        if (old := self.connection) is not None:
            self.destination = old.destination
            self.connect(old.client.address, old.hosted, password or old.password, transfer)

    def disconnect(self) -> None:
        """Go back to the choice of server, and stop hosting."""
        self._hang_up()
        self._wait_for(Deferred.fromCoroutine(self._daemon.stop()))

    def start_hosting(self, password: str | None = None) -> None:
        if not self.starting_host:
            Deferred.fromCoroutine(self._host(password))

    async def close(self) -> None:
        client = self.connection.client if self.connection else None
        # A seat in a running match is kept, in case the player comes back.
        room = client.room if client else None
        if client and room and room.phase in ("waiting", "over") and not room.tournament:
            client.send(Leave())
        self.disconnect()
        await DeferredList(self._closing)

    async def _host(self, password: str | None) -> None:
        self.starting_host = True
        try:
            await DeferredList(self._closing)
            hosted = await self._daemon.start(f"{self._settings.saved.name}'s server", password)
            self.connect(hosted.address, hosted, password)
        except CannotHost as error:
            self._feedback.complain(f"The server did not start: {error}")
        finally:
            self.starting_host = False

    def _remember(self, label: str, event: Event, *, adopt_name: bool) -> None:
        if isinstance(event, Welcome):
            if adopt_name:
                self._settings.saved.name = event.name
            self._settings.keep_key(label, event.key)
            if label != OWN_SERVER:
                self._settings.visited(label, event.server)
            self._settings.save(self._feedback.complain)

    def _hang_up(self) -> None:
        connection, self.connection = self.connection, None
        if connection is not None:
            self._wait_for(connection.client.stop())

    def _wait_for(self, closing: Deferred[Any]) -> None:
        self._closing.append(closing)
        closing.addBoth(lambda _: self._closing.remove(closing))
