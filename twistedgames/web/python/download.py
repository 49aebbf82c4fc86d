"""A large file for the page to fetch, in pieces that are named by their digests.

The web port gives a response only so long to leave. A piece fits in that time on a slow link, and
a browser keeps it for good.
"""

import gzip
from hashlib import blake2b
from pathlib import PurePath
from typing import Any, NamedTuple, Self

from attrs import frozen

PIECE_BYTES = 512 * 1024


class Piece(NamedTuple):
    body: bytes
    gzipped: bytes


@frozen
class Download:
    pieces: dict[str, Piece]

    @classmethod
    def of(cls, name: str, body: bytes) -> Self:
        """A script stays whole, since the browser imports it by its address."""
        size = len(body) if name.endswith(".mjs") else PIECE_BYTES
        bodies = [body[start : start + size] for start in range(0, len(body), size)]
        names = (
            f"{_digest(piece)}-{index}{PurePath(name).suffix}" for index, piece in enumerate(bodies)
        )
        pieces = (Piece(piece, gzip.compress(piece, 6)) for piece in bodies)
        return cls(dict(zip(names, pieces, strict=True)))

    @classmethod
    def restore(cls, gzipped: dict[str, bytes]) -> Self:
        pieces = {name: Piece(gzip.decompress(data), data) for name, data in gzipped.items()}
        for name, piece in pieces.items():
            if not name.startswith(_digest(piece.body)):
                raise ValueError(f"{name} has changed")
        return cls(pieces)

    def listed(self, folder: str) -> dict[str, Any]:
        """What the page needs to fetch it, and to show how far it has come."""
        size = sum(len(piece.body) for piece in self.pieces.values())
        return {"urls": [folder + name for name in self.pieces], "bytes": size}


def _digest(body: bytes) -> str:
    return blake2b(body, digest_size=12).hexdigest()
