"""Following a cluster's redirects: where to, how often, and what to say again there."""

from collections.abc import Iterable

from twistedgames.wire.address import Address
from twistedgames.wire.replies import NodeAddress, Redirect, RoomInfo, TournamentInfo
from twistedgames.wire.requests import (
    Act,
    AnyRequest,
    Command,
    Create,
    Entry,
    Input,
    Join,
    ListRooms,
    Quick,
    Watch,
)

MAX_REDIRECTS = 8
# Nodes may disagree for a moment, so all but the first few redirects are followed slowly.
PROMPT_REDIRECTS = 3
PAUSE_SECONDS = 0.3
MAX_NODES = 32
MAX_KEPT = 64


class BadRedirect(Exception):
    """Its message is for the player."""


def addresses_of(nodes: Iterable[NodeAddress | Redirect], *, tls: bool) -> list[Address]:
    """Whoever chose TLS is never sent to a plain port."""
    ports = ((node.host, node.tls_port if tls else node.port) for node in nodes)
    return [Address(host, port, tls) for host, port in ports if port][:MAX_NODES]


class Redirects:
    def __init__(self) -> None:
        self.under_way = False
        """From a redirect until the next welcome."""
        self._entry: Entry | None = None
        self._kept: list[AnyRequest] = []
        self._followed = 0

    def sent(self, request: AnyRequest) -> None:
        if isinstance(request, Entry):
            self._entry = request

    def entered(self, room: RoomInfo, *, moved: bool) -> None:
        """The room that we are about to leave may still be talking, which is no answer."""
        match self._entry:
            case Join(code) | Watch(code) if not moved and code.strip().upper() != room.room:
                return
            case Quick(game) if not moved and game.strip().lower() != room.game:
                return
            case Create() if not moved:
                return
        self.answered()

    @property
    def entering(self) -> bool:
        return self._entry is not None

    def found(self, tournament: TournamentInfo) -> None:
        match self._entry:
            case Join(code) | Watch(code) if code.strip().upper() == tournament.code:
                self.answered()
            case Create(tournament=str()):
                self.answered()

    def answered(self) -> None:
        self._entry, self._followed = None, 0

    def lost(self) -> None:
        if not self.under_way:
            self._entry = None
        self._followed = 0

    def follow(
        self, redirect: Redirect, room: RoomInfo | None, *, tls: bool, queuing: bool
    ) -> tuple[Address, float]:
        """Where to dial, and how soon; or `BadRedirect`."""
        self._followed += 1
        if self._followed > MAX_REDIRECTS:
            raise BadRedirect("The servers keep sending you to one another.")
        if not (addresses := addresses_of([redirect], tls=tls)):
            raise BadRedirect("That room's server has no TLS port.")
        if self._entry is None and room is not None and room.seat is None and not queuing:
            self._entry = Watch(room.room)
        self.under_way = True
        return addresses[0], PAUSE_SECONDS * (self._followed > PROMPT_REDIRECTS)

    def missed(self, requests: list[AnyRequest]) -> None:
        """The room moved before these reached it."""
        for request in requests:
            if request is not self._entry:
                self.keep(request)

    def keep(self, request: AnyRequest) -> bool:
        """For the next node. Moves are not kept, since its first state asks for them anew."""
        if isinstance(request, Act | Input | Command) or len(self._kept) >= MAX_KEPT:
            return False
        self._kept.append(request)
        return True

    def arrived(self, *, listing: bool) -> list[AnyRequest]:
        """What to say after the welcome."""
        again: list[AnyRequest] = [self._entry] if self._entry else []
        if again and listing:
            # Should the request be refused, the room list must stay current.
            again.append(ListRooms())
        again += self._kept
        self.under_way, self._kept = False, []
        for request in again:
            self.sent(request)
        return again
