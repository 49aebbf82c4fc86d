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
        self, address: Address, hosted: Listening | None = None, password: str | None = None
    ) -> None:
        self._hang_up()
        saved, label = self._settings.saved, OWN_SERVER if hosted else str(address)
        key, others = saved.keys.get(label), list(reversed(saved.keys.values()))
        client = Client(
            self._network,
            address,
            saved.name,
            key=key,
            password=password,
            other_keys=others,
            catalog=self._scenes.catalog,
        )
        to, self.destination = self.destination, Destination()
        tracker = RoomTracker(client, self._network.clock, self._scenes, self._feedback)
        self.connection = new = Connection(client, tracker, to, hosted, password, self._feedback)
        for listener in (partial(self._remember, label), tracker.heard, new.heard, self._listener):
            client.subscribe(listener)
        client.start()

    def reconnect(self, password: str | None = None) -> None:
        if (old := self.connection) is not None:
            self.destination = old.destination
            self.connect(old.client.address, old.hosted, password or old.password)

    def disconnect(self) -> None:
        """Go back to the choice of server, and stop hosting."""
        self._hang_up()
        self._wait_for(Deferred.fromCoroutine(self._daemon.stop()))

    def start_hosting(self) -> None:
        if not self.starting_host:
            Deferred.fromCoroutine(self._host())

    async def close(self) -> None:
        client = self.connection.client if self.connection else None
        # A seat in a running match is kept, in case the player comes back.
        if client and client.room and client.room.phase in ("waiting", "over"):
            client.send(Leave())
        self.disconnect()
        await DeferredList(self._closing)

    async def _host(self) -> None:
        self.starting_host = True
        try:
            await DeferredList(self._closing)
            hosted = await self._daemon.start(f"{self._settings.saved.name}'s server")
            self.connect(hosted.address, hosted)
        except CannotHost as error:
            self._feedback.complain(f"The server did not start: {error}")
        finally:
            self.starting_host = False

    def _remember(self, label: str, event: Event) -> None:
        if isinstance(event, Welcome):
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
