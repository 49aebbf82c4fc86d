"""Tells members how their room stands, at a pace that no crowd of spectators can raise."""

from collections.abc import Callable, Mapping
from functools import partial

from attrs import Factory, define
from msgspec.structs import replace
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.server.timing.timers import Timers
from twistedgames.wire import codec
from twistedgames.wire.replies import RoomInfo

# Beyond this, one message tells of several spectators' comings and goings.
ONLOOKER_NEWS_PER_SECOND = 2
ONLOOKER_NEWS_BURST = 10


@define(eq=False)
class RoomNews:
    _clock: IReactorTime
    _timers: Timers
    _members: Mapping[Member, int | None]
    _messenger: Messenger
    _describe: Callable[[], RoomInfo]
    _rate: RateLimit = Factory(RateLimit)

    def tell(self, member: Member) -> None:
        self._messenger.send(member, replace(self._describe(), seat=self._members[member]))

    def tell_all(self) -> None:
        self._timers.cancel(self)
        info = self._describe()
        for_spectators = codec.encode(info)
        for member, seat in self._members.items():
            if seat is None:
                self._messenger.send(member, for_spectators)
            else:
                # When a crowd arrives at once, a copy for each change and seat takes megabytes.
                self._messenger.send_later(member, partial(codec.encode, replace(info, seat=seat)))

    def tell_soon(self, onlooker: Member) -> None:
        """Nothing has changed but that they came or went. They hear of it at once."""
        if self._timers.remaining(self) is None:
            rate = (ONLOOKER_NEWS_PER_SECOND, ONLOOKER_NEWS_BURST)
            if not (wait := self._rate.spend(self._clock.seconds(), *rate, 1)):
                self.tell_all()
                return
            self._timers.start(self, wait, self.tell_all)
        if onlooker in self._members:
            self.tell(onlooker)
