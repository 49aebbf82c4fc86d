"""Whether a new match may start."""

from typing import TYPE_CHECKING

from attrs import define

from twistedgames.wire.errors import Code, Refusal

if TYPE_CHECKING:
    from twistedgames.server.resources import Resources
    from twistedgames.server.room.room import Room

DRAINING = "This server is closing for maintenance. Matches under way finish, and no more start."
OVERLOADED = "This server is running all the matches that its processor can. Try again shortly."


@define
class StartPolicy:
    _resources: "Resources"
    draining: bool = False

    def objection(self, room: "Room | None" = None) -> Refusal | None:
        """Why no match may start now. Every way of starting one asks here."""
        if self.draining and not (room and self._resources.placement.will_move(room)):
            return Refusal(Code.DRAINING, DRAINING)
        ticker, limit = self._resources.ticker, self._resources.limits.tick_load
        if ticker.load > limit:
            self._resources.log.warn("daemon.overloaded", matches=len(ticker), limit=limit)
            return Refusal(Code.SERVER_FULL, OVERLOADED)
        return None

    def require_open(self, room: "Room | None" = None) -> None:
        if (refusal := self.objection(room)) is not None:
            raise refusal
