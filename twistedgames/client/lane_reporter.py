"""The client's end of the fast lane. It reports, and so finds out whether UDP works."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

from twisted.internet.interfaces import IDelayedCall

from twistedgames.client.match.playing import Playing
from twistedgames.client.match.quality import Quality
from twistedgames.client.network import Datagrams, Network
from twistedgames.wire import datagrams
from twistedgames.wire.address import Address
from twistedgames.wire.datagrams import (
    MAX_COMMANDS,
    MAX_DATAGRAM,
    MAX_INPUTS,
    Challenge,
    Echo,
    LaneState,
)
from twistedgames.wire.updates import (
    BRIEF_REPORT,
    REPORT_HEAD,
    Update,
    decode_update,
    encode_brief_report,
)

REPORT_SECONDS = 1 / 20
# Where datagrams get lost, each input is repeated this soon and this often.
REPEAT_SECONDS = 1 / 60
REPEATS = 2
ECHO_SECONDS = 0.5
# Three states have not come: ask for echoes, to tell a quiet match from a dead lane.
QUIET_SECONDS = 0.1
DEAD_SECONDS = 0.3
_REMEMBERED_ECHOES = 64


class LaneReporter:
    """It lasts as long as one stream, and sends only during a real-time match."""

    def __init__(
        self,
        network: Network,
        daemon: Address,
        token: bytes,
        quality: Quality,
        match: Callable[[], Playing | None],
        deliver: Callable[[LaneState | Update], None],
        newest_update: Callable[[], int | None],
    ) -> None:
        self._clock = network.clock
        self._token = token
        self._quality = quality
        self._match = match
        self._deliver = deliver
        self._newest_update = newest_update
        self._proof = b""
        self._serial = 0
        self._repeats = 0
        self._carrying = False
        self._heard_at = self._echo_asked_at = float("-inf")
        self._asked: dict[int, float] = {}
        self._call: IDelayedCall | None = None
        self._socket: Datagrams = network.datagrams(daemon, self._received)

    @property
    def working(self) -> bool:
        return self._clock.seconds() - self._heard_at < DEAD_SECONDS

    def wake(self) -> None:
        if self._call is None:
            self._report()

    def carry(self, encoded: bytes) -> bool:
        """Send the match's newest input or command. False if the stream had better take it."""
        match = self._match()
        if match is None or not self.working or len(encoded) >= MAX_DATAGRAM // 2:
            return False
        self._carrying = True
        self._repeats = REPEATS if self._quality.loss or match.commands.waiting else 0
        self._report()
        return True

    def close(self) -> None:
        self._rest()
        self._socket.close()

    def _rest(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()
        self._call = None

    def _report(self) -> None:
        self._rest()
        match = self._match()
        if match is None or match.epoch is None or match.over is not None:
            return
        now, working = self._clock.seconds(), self.working
        if self._carrying and not working:
            self._carrying = False
            match.resend()
        self._serial += 1
        wants_echo = (
            now - self._heard_at > QUIET_SECONDS or now - self._echo_asked_at > ECHO_SECONDS
        )
        if wants_echo:
            self._asked[self._serial] = self._echo_asked_at = now
            if len(self._asked) > _REMEMBERED_ECHOES:
                del self._asked[next(iter(self._asked))]
        inputs = [(p.seq, p.step, p.encoded) for p in match.inputs.pending[-MAX_INPUTS:]]
        head = (self._token, self._proof, self._serial, working, wants_echo)
        if (has := self._newest_update()) is None:
            encode = partial(datagrams.encode_full_report, (*head, match.epoch))
        else:
            encode = partial(encode_brief_report, REPORT_HEAD.pack(BRIEF_REPORT, *head, has))
        self._socket.send(_fit(encode, inputs, list(islice(match.commands.waiting, MAX_COMMANDS))))
        wait = REPEAT_SECONDS if self._repeats else REPORT_SECONDS
        self._repeats = max(0, self._repeats - 1)
        self._call = self._clock.callLater(wait, self._report)

    def _received(self, data: bytes) -> None:
        now = self._clock.seconds()
        match decode_update(data) or datagrams.decode_answer(data):
            case Challenge(proof) if proof != self._proof:
                self._proof = proof
            case Echo(serial) if serial in self._asked:
                self._heard_at = now
                self._quality.timed(now - self._asked.pop(serial), by_udp=True)
            case LaneState() | Update() as state:
                self._heard_at = now
                self._deliver(state)


def _fit(encode: Callable[..., bytes], inputs: list[Any], commands: list[Any]) -> bytes:
    """Old inputs give way first, since the newest replaces them. Then new commands wait."""
    while len(data := encode(inputs, commands)) > MAX_DATAGRAM:
        if len(inputs) > 1 or not commands:
            del inputs[0]
        else:
            commands.pop()
    return data
