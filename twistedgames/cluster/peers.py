"""The members of the cluster as of the last beat, and which of them should get a room."""

from collections.abc import Iterator
from random import Random

from twistedgames.cluster.directory import NodeInfo, Peer, RoomLocation
from twistedgames.wire.replies import NodeAddress, Redirect

# Nobody is sent to a node that has been silent for longer.
FRESH_SECONDS = 1.5
# A node keeps new rooms until its load is this far above the lightest. So most players need no
# redirect, and nodes whose figures differ slightly do not send them to and fro.
LOAD_SLACK = 0.2
MAX_ADDRESSES = 16


def can_run(info: NodeInfo, game: str, version: int | None) -> bool:
    versions = info.games.get(game, ())
    return bool(versions) and (version is None or version in versions)


def redirect_to(peer: Peer) -> Redirect:
    address = peer.info.address
    return Redirect(address.host, address.port, address.url, address.tls_port)


class Peers:
    """This node is among them."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._peers: dict[int, Peer] = {}

    def __iter__(self) -> Iterator[Peer]:
        return iter(self._peers.values())

    def update(self, peers: list[Peer]) -> None:
        self._peers = {peer.node: peer for peer in peers}

    def find(self, node: int) -> Peer | None:
        return self._peers.get(node)

    def alive(self) -> list[Peer]:
        return [peer for peer in self if peer.silence < FRESH_SECONDS]

    def addresses(self) -> list[NodeAddress]:
        """In another order each time, so that a dead node's players spread out."""
        addresses = list(dict.fromkeys(peer.info.address for peer in self))
        return self._random.sample(addresses, min(len(addresses), MAX_ADDRESSES))

    def for_game(self, game: str) -> list[Peer]:
        """Those with room to spare for a new room."""
        return self._roomy([peer for peer in self.alive() if game in peer.info.offered])

    def for_room(self, place: RoomLocation) -> list[Peer]:
        """Those with room to spare for one that exists."""
        able = [peer for peer in self.alive() if can_run(peer.info, place.game, place.version)]
        return self._roomy(able)

    def pick(self, peers: list[Peer]) -> Peer:
        return self._random.choice(peers)

    def _roomy(self, peers: list[Peer]) -> list[Peer]:
        peers = [peer for peer in peers if not peer.info.draining]
        peers = [peer for peer in peers if peer.info.load < 1] or peers
        lightest = min((peer.info.load for peer in peers), default=0)
        return [peer for peer in peers if peer.info.load <= lightest + LOAD_SLACK]
