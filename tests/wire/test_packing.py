from enum import Enum
from random import Random

from attrs import frozen
from msgspec import Struct, msgpack
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.catalog import Catalog
from twistedgames.engine.match import Match
from twistedgames.wire import datagrams
from twistedgames.wire.codec import Garbled
from twistedgames.wire.packing import packer


class Colour(Enum):
    RED = "red"


@frozen
class Spot:
    x: int


class Tag(Struct, rename="camel"):
    long_name: str


@frozen
class Everything:
    one: Spot
    maybe: list[Spot | None]
    by_seat: dict[int, tuple[Spot, Colour]]
    either: Spot | int
    tag: Tag
    blob: bytes
    again: "Everything | None" = None


SAMPLE = Everything(Spot(1), [None, Spot(2)], {3: (Spot(4), Colour.RED)}, Spot(5), Tag("t"), b"\0")


class PackingTests(SynchronousTestCase):
    def test_names_are_left_out_wherever_the_type_tells_the_class(self):
        packed = msgpack.decode(packer(Everything).pack(SAMPLE))
        self.assertEqual(
            packed, [[1], [None, [2]], {3: [[4], "red"]}, {"x": 5}, ["t"], b"\0", None]
        )

    def test_what_a_subclass_adds_is_left_out(self):
        class Base(Struct):
            x: int

        class More(Base):
            y: int

        self.assertEqual(packer(Base).unpack(packer(Base).pack(More(1, 2))), Base(1))

    def test_nested_and_recursive_types_come_back(self):
        view = Everything(Spot(0), [], {}, 7, Tag(""), b"", again=SAMPLE)
        self.assertEqual(packer(Everything).unpack(packer(Everything).pack(view)), view)

    def test_every_installed_games_view_comes_back(self):
        for game in Catalog.installed():
            view = Match(game, game.seats[-1], game.options(), b"seed").view(0)
            self.assertEqual(packer(game.view).unpack(packer(game.view).pack(view)), view)

    def test_damage_gives_a_view_or_garbled(self):
        whole, random, garbled = packer(Everything).pack(SAMPLE), Random(1), 0
        for _ in range(2000):
            data = bytearray(whole[: random.randrange(len(whole) - 3, len(whole) + 1)])
            data[random.randrange(len(data))] = random.randrange(256)
            try:
                self.assertIsInstance(packer(Everything).unpack(bytes(data)), Everything)
            except Garbled:
                garbled += 1
        self.assertGreater(garbled, 1000)

    def test_short_numbers_are_read_back_across_a_wrap(self):
        self.assertEqual(datagrams.nearest(2, 65_530), 65_538)
        self.assertEqual(datagrams.nearest(65_534, 65_540), 65_534)
        self.assertEqual(datagrams.latest(254, 258), 254)
        self.assertEqual(datagrams.latest(1, 258), 257)
