"""What the server needs of a transport."""

from typing import Protocol


class Link(Protocol):
    """One client's reliable stream of JSON messages. Framing is the transport's business.

    A transport calls `Server.accept(link)` once, and then tells the `Connection` that it gets
    of each message (`received`) and of the end (`lost`), but never from inside a method below.
    """

    @property
    def kind(self) -> str:
        """The transport's name, for the log and the metrics."""

    @property
    def address(self) -> str:
        """The peer's IP address, without its port; `local` on a UNIX socket."""

    def send(self, message: bytes) -> None:
        """Deliver this, or drop the client whose backlog is over the limit."""

    def offer(self, message: bytes) -> None:
        """Deliver this only if the client is keeping up: a newer one follows soon."""

    def offer_update(self, update: bytes) -> bool:
        """The same for an update, which is not JSON. True if it will be delivered."""

    def pause(self) -> None:
        """Stop reading. Messages that were read already may still arrive."""

    def resume(self) -> None: ...

    def close(self) -> None:
        """Flush and hang up, without waiting long for a peer that does not read."""
