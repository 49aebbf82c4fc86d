"""The daemon as a node: what it tells the cluster of itself, and whose pages it admits."""

import socket
from collections.abc import Callable, Mapping
from ipaddress import ip_address
from typing import Any

from filelock import FileLock, Timeout

from twistedgames.cluster.directory import NodeInfo
from twistedgames.cluster.node import Node
from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.parent import CannotStart
from twistedgames.server.event_log import EventLog
from twistedgames.server.server import Server
from twistedgames.storage.directory.sql import SqlDirectory
from twistedgames.storage.sql import SqlStore
from twistedgames.web.addresses import survey
from twistedgames.web.origins import Origins, origin_of
from twistedgames.wire.address import Address
from twistedgames.wire.replies import NodeAddress

LOCK_FILE = "node.lock"
# Those of nodes that have gone are kept too, since their pages are still open in browsers.
MAX_ORIGINS = 1000


class Membership:
    def __init__(
        self,
        reactor: Any,
        log: EventLog,
        settings: Settings,
        store: SqlStore,
        origins: Origins,
        new_server: Callable[..., Server],
    ) -> None:
        self._settings = settings
        self._origins = origins
        self._lock = _take_state_dir(settings)
        self._directory = SqlDirectory(reactor, store)
        self._pages: dict[str, None] = {}
        self.node = Node(reactor, log, store, self._directory, new_server)
        self.node.on_beat = self._share_origins

    async def join(self, facts: Mapping[str, Any]) -> None:
        """`facts` has the ports that are being served."""
        await self.node.start(describe(self._settings, facts))

    async def close(self) -> None:
        await self._directory.close()
        self._lock.release()

    def _share_origins(self) -> None:
        infos = [peer.info for peer in self.node.peers]
        self._pages |= dict.fromkeys(page for info in infos for page in info.pages)
        sockets = [info.address.url for info in infos if info.address.url]
        self._origins.trust_nodes(list(self._pages)[-MAX_ORIGINS:], sockets)


def describe(settings: Settings, facts: Mapping[str, Any]) -> NodeInfo:
    bound = settings.interface and not ip_address(settings.interface).is_unspecified
    host = settings.advertise or (settings.interface if bound else socket.gethostname().lower())
    hosts = [host, *survey(settings.interface)]
    if not bound or ip_address(settings.interface).is_loopback:
        hosts += ["localhost", "127.0.0.1"]
    ports = {"https": facts.get("web_tls_port"), "http": facts.get("web_port")}
    own = [
        f"{scheme}://{Address(h, port)}/" for scheme, port in ports.items() if port for h in hosts
    ]
    page = own and (settings.advertise_url or own[0])
    pages = [page, settings.web_url, *settings.web_origins, *own] if page else []
    url = f"ws{page.removeprefix('http')}ws" if page else None
    return NodeInfo(
        address=NodeAddress(host, facts["port"], url, facts.get("tls_port")),
        pages=list(dict.fromkeys(origin_of(each) for each in pages if each)),
    )


def _take_state_dir(settings: Settings) -> FileLock:
    """Or this node would take over the other's admin socket, and be drained in its place."""
    settings.state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(settings.state_dir / LOCK_FILE, timeout=0, mode=0o600, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        advice = "give each its own --state-dir"
        raise CannotStart(f"another daemon is using {settings.state_dir}: {advice}") from None
    return lock
