"""The inputs that a client has sent, until the server has played them."""

from typing import NamedTuple

from twistedgames.wire import codec

# More than a second of a moving mouse. Beyond it, the server is not hearing us anyway.
MAX_PENDING = 120


class SentInput(NamedTuple):
    seq: int
    step: int | None
    action: object
    encoded: bytes


class SentInputs:
    def __init__(self) -> None:
        self.seq = 0
        self.pending: list[SentInput] = []
        self._played: object = None

    @property
    def held(self) -> object:
        return self.pending[-1].action if self.pending else self._played

    def add(self, action: object, step: int | None) -> None:
        self.seq += 1
        self.pending.append(SentInput(self.seq, step, action, codec.encode(action)))
        del self.pending[:-MAX_PENDING]

    def acknowledge(self, seq: int) -> None:
        while self.pending and self.pending[0].seq <= seq:
            self._played = self.pending.pop(0).action

    def at(self, step: int) -> object:
        """The action that the server should be holding when it plays this step."""
        for pending in reversed(self.pending):
            if pending.step is None or pending.step <= step:
                return pending.action
        return self._played
