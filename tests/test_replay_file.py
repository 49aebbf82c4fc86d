import zlib
from random import Random

import msgspec
from attrs import evolve
from msgspec.structs import replace
from twisted.trial.unittest import SynchronousTestCase

from tests.e2e.harness import scratch
from twistedgames import replay_file
from twistedgames.catalog import Catalog
from twistedgames.engine.inputs import EndedEarly, EventEntry, JournalEntry
from twistedgames.replay_file import END, BadReplay, Heading, write_heading, write_inputs
from twistedgames.wire.replies import MatchRecord, Result

CATALOG = Catalog.installed()
GAME = CATALOG.find("tictactoe")
CELLS = [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]
MOVES = [
    JournalEntry(step, step % 2, {"row": row, "col": col}) for step, (row, col) in enumerate(CELLS)
]
RECORD = MatchRecord(7, "tictactoe", 0, 9, [Result(0, "A\x1b[2Jda", 1, 1), Result(1, "\0", 2, 0)])
HEADING = Heading(RECORD, GAME.version, {}, bytes(16), 5)


def file(moves=MOVES, **changes):
    heading = write_heading(replace(HEADING, **changes))
    return heading + write_inputs(moves[:2]) + write_inputs(moves[2:]) + END


def frame(plain):
    packed = zlib.compress(plain)
    return len(packed).to_bytes(4) + packed


class ReplayFileTests(SynchronousTestCase):
    def assertBad(self, data, saying, catalog=CATALOG):
        message = str(self.assertRaises(BadReplay, replay_file.parse, data, catalog))
        self.assertIn(saying, message)
        self.assertTrue(message.isprintable(), message)

    def test_a_file_gives_back_its_match_with_names_that_are_safe_to_show(self):
        path = scratch(self) / "match.replay"
        path.write_bytes(file())
        recording = replay_file.load(path, CATALOG)
        self.assertEqual((recording.game, recording.record), (GAME, RECORD))
        entries = msgspec.to_builtins(recording.replay.entries)
        self.assertEqual([entry[:3] for entry in entries], msgspec.to_builtins(MOVES))
        self.assertEqual(recording.names, ["A[2Jda", "?"])

    def test_a_match_that_ended_early_plays_to_its_end(self):
        record = replace(RECORD, results=[Result(0, "Ada", 1, 0), Result(1, "Bo", 1, 0)])
        moves = [*MOVES[:3], EventEntry(3, 0, None, EndedEarly())]
        recording = replay_file.parse(file(moves, record=record, steps=3), CATALOG)
        self.assertEqual(recording.record, record)

    def test_an_old_file_in_which_those_left_by_a_forfeit_tied_still_opens(self):
        game = evolve(GAME, seats=range(3, 4), scores=lambda view: (0, 1, 2))
        places = [Result(0, "Ada", 3, 0), Result(1, "Bo", 1, 1), Result(2, "Cy", 1, 2)]
        data = file([JournalEntry(0, 0, None)], record=replace(RECORD, results=places), steps=0)
        self.assertEqual(replay_file.parse(data, Catalog([game])).record.results, places)

    def test_a_file_that_cannot_be_read_is_named(self):
        folder = scratch(self)
        (folder / "empty").touch()
        for path in (folder, folder / "missing", folder / "empty"):
            error = self.assertRaises(BadReplay, replay_file.load, path, CATALOG)
            self.assertIn(str(path), str(error))

    def test_cut_short_at_any_byte(self):
        whole = file()
        for length in range(1, len(whole)):
            self.assertBad(whole[:length], "cut short")

    def test_foreign_and_newer(self):
        self.assertBad(b"\x89PNG\r\n\x1a\n", "not a twistedgames replay")
        self.assertBad(file().replace(b"replay 1", b"replay 2"), "newer release")

    def test_oversized_as_it_is_or_once_unpacked(self):
        self.assertBad(file() + bytes(replay_file.MAX_BYTES), "the limit is 32 MiB")
        bomb = frame(bytes(replay_file.MAX_FRAME_BYTES + 1))
        self.assertBad(write_heading(HEADING) + bomb + END, "once unpacked")
        self.patch(replay_file, "MAX_UNPACKED_BYTES", 1000)
        self.assertBad(write_heading(HEADING) + write_inputs([]) * 300 + END, "once unpacked")
        self.patch(replay_file, "MAX_INPUTS", 4)
        self.assertBad(file(), "over 4 inputs")

    def test_a_game_or_version_that_is_not_installed(self):
        self.assertBad(file(record=replace(RECORD, game="go\n\x1b")), "not installed")
        newer = Catalog([evolve(GAME, version=GAME.version + 1)])
        self.assertBad(file(), f"needs version {GAME.version} of tictactoe", newer)

    def test_contents_that_do_not_fit(self):
        results = RECORD.results
        for data, saying in [
            (file(steps=2**60), "damaged"),
            (file(record=replace(RECORD, results=results * 500)), "seats"),
            (file([*MOVES[:4], JournalEntry(4, 9, None)]), "seats"),
            (file([*MOVES[:4], JournalEntry(4, 0, {"row": 7, "col": 0})]), "damaged"),
            (file([*MOVES[:4], JournalEntry(4, 0, MOVES[0].action)]), "does not fit the rules"),
            (file(MOVES[:4], steps=4), "another result"),
            (file(record=replace(RECORD, results=results[::-1])), "another result"),
            (write_heading(HEADING) + frame(b"\x91" * 100_000) + END, "damaged"),
        ]:
            self.assertBad(data, saying)

    def test_any_changed_byte_is_refused_or_harmless(self):
        whole, random = file(), Random(1)
        expected = replay_file.parse(whole, CATALOG)
        for at in range(len(whole)):
            changed = bytearray(whole)
            changed[at] ^= random.randrange(1, 256)
            try:
                self.assertEqual(replay_file.parse(bytes(changed), CATALOG), expected)
            except BadReplay as error:
                self.assertTrue(str(error).isprintable())
