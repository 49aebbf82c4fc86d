import json
from pathlib import Path
from random import Random

import msgspec
from attrs import define
from msgspec import msgpack
from twisted.trial.unittest import SynchronousTestCase

from tests.wire.drifting import Scenery, canonical, drift, scenery
from twistedgames.wire.codec import Garbled
from twistedgames.wire.differences import apply, difference
from twistedgames.wire.packing import as_json, packer
from twistedgames.wire.replies import Shape

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "differences.json").read_bytes())


def cost(old, new):
    old, new = msgpack.encode(old), msgpack.encode(new)
    edits = difference(old, new)
    assert apply(old, edits) == new
    return len(edits)


class DifferenceTests(SynchronousTestCase):
    def test_any_bytes_come_back(self):
        random = Random(1)
        for _ in range(400):
            letters = random.choice((1, 2, 256))
            old = bytes(random.choices(range(letters), k=random.choice((0, 5, 90, 900))))
            new = bytearray(old)
            for _ in range(random.choice((1, 4, 60))):
                at = random.randint(0, len(new))
                new[at : at + random.randrange(4)] = random.randbytes(random.randrange(4))
            self.assertEqual(apply(old, difference(old, bytes(new))), new)

    def test_a_view_comes_back_as_its_json(self):
        random, world, packing = Random(2), scenery(20), packer(Scenery)
        held = packing.pack(world)
        for _ in range(300):
            for _ in range(random.randrange(8)):
                drift(world, random)
            held = apply(held, difference(held, packing.pack(world)))
            self.assertEqual(canonical(as_json(held, packing.layout)), msgspec.json.encode(world))

    def test_the_cost_follows_the_change_and_not_the_view(self):
        random = Random(3)
        rows = [[random.randrange(4000) for _ in range(4)] for _ in range(1000)]
        moved = [[x + 150 * (n % 250 == 7), *rest] for n, (x, *rest) in enumerate(rows)]
        keyed = dict(enumerate(rows))
        noise, sparse = [random.randrange(2) for _ in range(10_000)], [0] * 10_000
        self.assertEqual(cost(rows, rows), 0)
        for name, (old, new) in {
            "four move": (rows, moved),
            "a queue": (rows, [*rows[1:], [1, 2, 3, 4]]),
            "three go": (keyed, {key: row for key, row in keyed.items() if key % 300 != 299}),
            "one moves far": (rows, rows[:100] + rows[101:900] + rows[100:101] + rows[900:]),
            "one comes first": (rows, [rows[900], *rows[:900], *rows[901:]]),
            "noise": (noise, [300 if n % 2500 == 9 else cell for n, cell in enumerate(noise)]),
            "sparse": (sparse, [300 * (n % 2500 == 9) for n in range(10_000)]),
            "scrolling": (noise, noise[10:] + [1] * 10),
            "text": ("abc" * 4000, "abc" * 2000 + "!" + "abc" * 2000),
        }.items():
            self.assertLess(cost(old, new), 90, name)

    def test_a_view_with_more_changes_than_are_looked_for_comes_back(self):
        names = [f"{n:040}" for n in range(3000)]
        old, new = ([(name, x) for name in names] for x in (1, 1000))
        self.assertLess(cost(old, new), 0.75 * len(msgpack.encode(new)))

    def test_scenery_that_is_remembered_is_never_stale(self):
        @define
        class Field:
            rows: tuple[tuple[int, ...], ...]

        pack, row = packer(Field).for_one_viewer().pack, [1]
        fixed, changing = Field(((7, 8),)), Field((row,))
        for view in (fixed, fixed, changing, changing, Field(()), fixed):
            row.append(2)
            self.assertEqual(pack(view), msgpack.encode([view.rows]))

    def test_a_private_field_stays_private(self):
        @define
        class Hand:
            cards: int
            _deck: str

        self.assertNotIn(b"ace", packer(Hand).pack(Hand(3, "ace")))


class VectorTests(SynchronousTestCase):
    """tests/e2e/test_browser_vectors.py holds the browser to the same."""

    def test_edits(self):
        for old, edits, new in VECTORS["edits"]:
            if new is None:
                self.assertRaises(Garbled, apply, bytes.fromhex(old), bytes.fromhex(edits))
            else:
                self.assertEqual(apply(bytes.fromhex(old), bytes.fromhex(edits)).hex(), new)

    def test_views(self):
        for packed, layout, view in VECTORS["views"]:
            rebuilt = as_json(bytes.fromhex(packed), msgspec.convert(layout, Shape | None))
            self.assertEqual(json.loads(bytes(rebuilt)), view)
