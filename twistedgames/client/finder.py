"""A live list of daemons: those that answer a broadcast, and those at addresses already known.

    finder = Finder(reactor)
    finder.start()
    finder.watch(Address("attic.example"))
    ...
    finder.servers                          # cheap enough to read on every frame
    finder.at(Address("attic.example"))
    finder.stop()

Each round asks for A2S INFO. A daemon answers from its own port with a challenge, and the question
is put again to that port alone: the ping is the time of this second exchange.
"""

import socket
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Interface, ip_address
from typing import Any, TypeAlias

from attrs import evolve, frozen
from twisted.internet.error import CannotListenError, MessageLengthError
from twisted.internet.interfaces import IDelayedCall, IResolutionReceiver
from twisted.internet.protocol import DatagramProtocol
from zope.interface import implementer

from twistedgames.subnets import local_subnets
from twistedgames.wire import a2s
from twistedgames.wire.address import Address
from twistedgames.wire.text import clean

ROUND_SECONDS = 1.0
FORGET_SECONDS = 4.5
# Adapters and names are looked up again this often.
ROUNDS_PER_LOOKUP = 10
MAX_PEERS = 512
MAX_TEXT = 64
# Enough for a daemon that is asked in several ways; a limit for a stranger who only challenges.
MAX_CHALLENGES_A_ROUND = 4

Peer: TypeAlias = tuple[str, int]


@frozen(kw_only=True)
class Found:
    """Its text is safe to print or draw."""

    address: Address
    name: str
    players: int
    ping: float
    """The round trip, in seconds."""
    password: bool
    version: str
    id: str
    """The same at each of a daemon's addresses."""


class Finder:
    """With `broadcast=False` it asks only the addresses given to `watch`."""

    def __init__(
        self,
        reactor: Any,
        *,
        broadcast: bool = True,
        port: int = a2s.DISCOVERY_PORT,
        subnets: Callable[[], Iterable[IPv4Interface]] = local_subnets,
    ) -> None:
        self.networks: list[str] = []
        """The networks that it searches, such as `192.168.1.0/24`."""
        self._reactor = reactor
        self._broadcast = broadcast
        self._port = port
        self._subnets = subnets
        self._sockets: dict[int, Any] = {}
        self._broadcasts: list[Peer] = []
        self._watched: dict[Address, list[Peer]] = {}
        self._challenges: Counter[Peer] = Counter()
        self._asked: dict[Peer, float] = {}
        self._answers: dict[Peer, tuple[float, Found]] = {}
        self._servers: list[Found] | None = None
        self._call: IDelayedCall | None = None

    @property
    def servers(self) -> list[Found]:
        """Every daemon that answers, watched or not, once each and in order of name."""
        if self._servers is None:
            typed = {peer: address for address, peers in self._watched.items() for peer in peers}
            unique: dict[str, Found] = {}
            for peer in sorted(self._answers, key=lambda peer: (peer not in typed, _order(peer))):
                _, found = self._answers[peer]
                unique.setdefault(found.id, evolve(found, address=typed.get(peer, found.address)))
            self._servers = sorted(
                unique.values(), key=lambda found: (found.name.casefold(), str(found.address))
            )
        return self._servers

    def at(self, address: Address) -> Found | None:
        """The daemon at a watched address, if it answers."""
        for peer in self._watched.get(address, ()):
            if peer in self._answers:
                return evolve(self._answers[peer][1], address=address)
        return None

    def watch(self, address: Address) -> None:
        """Ask this address too, from now on."""
        if address not in self._watched:
            self._watched[address] = []
            if self._call is not None:
                self._look_up(address)

    def start(self) -> None:
        if self._call is not None:
            return
        for family, anywhere in ((socket.AF_INET, "0.0.0.0"), (socket.AF_INET6, "::")):
            with suppress(CannotListenError):
                replies = _Replies(self._received)
                self._sockets[family] = self._reactor.listenUDP(0, replies, interface=anywhere)
        if self._broadcast and socket.AF_INET in self._sockets:
            self._sockets[socket.AF_INET].setBroadcastAllowed(True)
        self._round(0)

    def stop(self) -> None:
        if self._call is not None:
            self._call.cancel()
            self._call = None
        while self._sockets:
            self._sockets.popitem()[1].stopListening()

    def _round(self, number: int) -> None:
        self._call = self._reactor.callLater(ROUND_SECONDS, self._round, number + 1)
        oldest = self._reactor.seconds() - FORGET_SECONDS
        self._answers = {peer: seen for peer, seen in self._answers.items() if seen[0] > oldest}
        self._asked = {peer: when for peer, when in self._asked.items() if when > oldest}
        self._challenges.clear()
        self._servers = None
        # Wi-Fi repeats a lost unicast but not a lost broadcast, so whoever is known is asked too.
        known = {*self._answers, *(peer for peers in self._watched.values() for peer in peers)}
        if number % ROUNDS_PER_LOOKUP == 0:
            self._survey()
        for peer in (*self._broadcasts, *sorted(known)):
            self._ask(peer)

    def _survey(self) -> None:
        if self._broadcast:
            networks = sorted({subnet.network for subnet in self._subnets()})
            self.networks = [str(network) for network in networks]
            # Only Linux broadcasts on loopback. Elsewhere one daemon there still hears a unicast.
            hosts = [*(str(network.broadcast_address) for network in networks), "127.0.0.1"]
            self._broadcasts = [(host, self._port) for host in hosts]
        for address in self._watched:
            self._look_up(address)

    def _look_up(self, address: Address) -> None:
        def resolved(hosts: list[str]) -> None:
            before = self._watched[address]
            self._watched[address] = peers = [(host, address.port) for host in hosts] or before
            for peer in peers:
                if peer not in before:
                    self._ask(peer)

        try:
            resolved([str(ip_address(address.host))])
        except ValueError:
            self._reactor.nameResolver.resolveHostName(_Lookup(resolved), address.host)

    def _ask(self, peer: Peer, challenge: bytes = b"") -> None:
        port = self._sockets.get(socket.AF_INET6 if ":" in peer[0] else socket.AF_INET)
        if port is not None:
            # An adapter may be down, or have no route.
            with suppress(OSError, MessageLengthError):
                port.write(a2s.Query(a2s.Question.INFO, challenge).encode(), peer)

    def _received(self, data: bytes, peer: Peer) -> None:
        now = self._reactor.seconds()
        match a2s.decode_reply(data):
            case a2s.Challenge(value) if peer in self._asked or len(self._asked) < MAX_PEERS:
                self._challenges[peer] += 1
                if self._challenges[peer] <= MAX_CHALLENGES_A_ROUND:
                    self._asked[peer] = now
                    self._ask(peer, value)
            case a2s.Info() as info if peer in self._asked:
                self._answers[peer] = now, _describe(info, peer, now - self._asked[peer])
                self._servers = None


def _describe(info: a2s.Info, peer: Peer, ping: float) -> Found:
    address = Address(peer[0], info.port)
    return Found(
        address=address,
        name=clean(info.name[:MAX_TEXT]) or str(address),
        players=info.players,
        ping=ping,
        password=info.password,
        version=clean(info.version[:MAX_TEXT]),
        id=clean(info.id[:MAX_TEXT]) or str(address),
    )


def _order(peer: Peer) -> tuple[object, ...]:
    """Of a daemon's addresses, the one that is best to pass on to a friend comes first."""
    ip = ip_address(peer[0])
    return ip.is_loopback, ip.is_link_local, ip.version, peer[0].startswith("172."), int(ip)


class _Replies(DatagramProtocol):
    noisy = False

    def __init__(self, received: Callable[[bytes, Peer], None]) -> None:
        self._received = received

    def datagramReceived(self, datagram: bytes, addr: Any) -> None:
        self._received(datagram, addr[:2])


@implementer(IResolutionReceiver)
class _Lookup:
    def __init__(self, resolved: Callable[[list[str]], None]) -> None:
        self._resolved = resolved
        self._hosts: list[str] = []

    def resolutionBegan(self, resolutionInProgress: object) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self._hosts.append(address.host)

    def resolutionComplete(self) -> None:
        self._resolved(self._hosts)
