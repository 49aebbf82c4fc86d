"""How a daemon shows that it issued a key, before the client gives that key away.

The daemon keeps each key's hash. The client names a key by the start of that hash, and the daemon
answers with a signature that needs all of it. What is signed includes the client's address as the
daemon sees it, so a stranger cannot pass the question on to the real daemon and the answer back.
"""

import hmac
from hashlib import sha256

HINT_BYTES = 8
MAX_HINTS = 32


def hash_key(key: str) -> bytes:
    """A key is long and random, so a fast hash is enough to keep it out of the store."""
    return sha256(key.encode()).digest()


def proof(key_hash: bytes, nonce: bytes, client_address: str) -> bytes:
    return hmac.digest(key_hash, sha256(nonce).digest() + client_address.encode(), sha256)
