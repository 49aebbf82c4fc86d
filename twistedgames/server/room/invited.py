"""A tournament's room before and after its one match."""

from twistedgames.server.room.group.host import require_host
from twistedgames.server.room.member import Member
from twistedgames.server.room.ready_check import ReadyCheck
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal


class InvitedCheck(ReadyCheck):
    """It has no host, and starts when all whom the tournament has invited are ready."""

    def arrange(self, member: Member, request: r.Arrangement) -> None:
        require_host(self._state, member, "do that")

    def handle(self, seat: int, request: r.AnyRequest) -> None:
        if isinstance(request, r.Ready) and self._state.statistics.matches:
            raise Refusal(Code.NO_MATCH, "A tournament's match has no rematch.")
        super().handle(seat, request)

    def review(self) -> bool:
        everyone = len(self._ready()) == len(self._state.saved.invited or ())
        return everyone and not self.loading and self._may_start()
