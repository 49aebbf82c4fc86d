"""The classic shooter door: a relay, since each of its clients simulates a world of its own.

A pilot has a session, which makes them a player to the log, the limits and the operator, but never
enters a room. The exchange is lock-step: one frame to begin with, then one for each that comes.
"""

from twistedgames.classic.codecs.shooter import BadFrame, Frame, FrameReader, merge
from twistedgames.classic.tcp import TcpDoor
from twistedgames.transports.stream import Acceptor
from twistedgames.wire.replies import AnyReply, Error, Welcome

# As many as fit in one frame for each other.
SQUADRON = 6
MAX_PILOTS = 40 * SQUADRON
# Half the classic client's own pause, so only a client without one is slowed.
FRAME_SECONDS = 0.01
MAX_OWED = 8
# A pilot who has gone quiet is taken out of the others' sky, with bullets that would still kill.
STALE_SECONDS = 5


class Squadrons:
    """Pilots fly in squadrons, by order of arrival. A frame has room for only one other plane."""

    def __init__(self) -> None:
        self.pilots: list[ShooterDoor] = []

    def seen_by(self, pilot: "ShooterDoor") -> Frame:
        place = self.pilots.index(pilot)
        first = place - place % SQUADRON
        others = [n for n in range(first, min(first + SQUADRON, len(self.pilots))) if n != place]
        others.sort(key=lambda other: other != place ^ 1)
        return merge([frame for other in others if (frame := self.pilots[other].frame)])


class ShooterDoor(TcpDoor):
    door = "shooter"

    def __init__(self, server: Acceptor, number: int, squadrons: Squadrons) -> None:
        super().__init__(server)
        self._name = f"Classic shooter {number}"
        self._squadrons = squadrons
        self._reader = FrameReader()
        self._latest: tuple[float, Frame] | None = None
        self._flying = False
        self._owed = 1
        self._next_at = 0.0

    @property
    def frame(self) -> Frame | None:
        if self._latest is None or self.clock.seconds() - self._latest[0] > STALE_SECONDS:
            return None
        return self._latest[1]

    def opened(self) -> None:
        self.link.hello(self._name)

    def heard(self, reply: AnyReply) -> None:
        match reply:
            case Welcome() if len(self._squadrons.pilots) >= MAX_PILOTS:
                self.link.end(f"the door has its {MAX_PILOTS} pilots")
            case Welcome():
                self._flying = True
                self._squadrons.pilots.append(self)
                self._answer()
            case Error():
                self.link.end(reply.code)

    def received(self, data: bytes) -> None:
        try:
            frames = self._reader.feed(data)
        except BadFrame as error:
            self.link.end(f"its frame has {error}")
            return
        if frames:
            self._latest = self.clock.seconds(), frames[-1]
            self._owed = min(self._owed + len(frames), MAX_OWED)
            self._answer()

    def hang_up(self) -> None:
        if self._flying:
            self._squadrons.pilots.remove(self)
        # After an orderly close, the client would draw the last frame for ever.
        self.transport.abortConnection()

    def _answer(self) -> None:
        if not self._flying or not self._owed:
            return
        now = self.clock.seconds()
        if now >= self._next_at:
            self._owed -= 1
            self._next_at = now + FRAME_SECONDS
            self.transport.write(self._squadrons.seen_by(self).encode())
        if self._owed:
            self.link.timers.start("pace", FRAME_SECONDS, self._answer)
