"""Finds which of a player's keys a daemon issued, without showing it any."""

from collections.abc import Sequence
from secrets import token_bytes

from twistedgames.wire.recognition import HINT_BYTES, MAX_HINTS, hash_key, proof
from twistedgames.wire.replies import Recognised
from twistedgames.wire.requests import Recognise


class Keyring:
    """`usual` is the key of the daemon that was at this address before."""

    def __init__(self, usual: str | None, others: Sequence[str]) -> None:
        self._usual = usual
        self._keys = list(dict.fromkeys(filter(None, [usual, *others])))[:MAX_HINTS]
        self.question = Recognise(token_bytes(16), [hash_key(k)[:HINT_BYTES] for k in self._keys])

    def choose(self, answer: Recognised, own_address: str) -> str | None:
        for key in self._keys:
            # Behind a router or a proxy, the daemon sees another address than ours.
            direct = key == self._usual or answer.address == own_address
            if (
                direct
                and proof(hash_key(key), self.question.nonce, answer.address) in answer.proofs
            ):
                return key
        return None
