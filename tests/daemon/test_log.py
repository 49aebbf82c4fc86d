import json
import sys
from threading import Event
from unittest import skipIf

from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from tests.daemon.support import DaemonCase
from tests.e2e.harness import scratch
from twistedgames.daemon.config.settings import Settings
from twistedgames.daemon.log import folding, sinks
from twistedgames.server.event_log import EventLog


class FormTests(DaemonCase):
    def test_a_line_is_time_level_event_and_fields(self):
        self.player("Ada")
        self.assertRegex(
            self.lines[0],
            r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d{4} \[twistedgames#info\] player\.connected "
            r'player=1 name="Ada" address=192\.0\.2\.2 ',
        )

    def test_json_is_one_line_even_with_a_traceback(self):
        self.writer.configure(Settings(log_format="json"))
        EventLog(self.writer).failure("game.failed", Failure(KeyError("x")), match=4, level="a")
        [line] = "\n".join(self.lines).splitlines()
        event = json.loads(line)
        self.assertEqual((event["level"], event["event"]), ("error", "game.failed"))
        self.assertEqual((event["match"], event["level_"]), (4, "a"))
        self.assertIn("KeyError", event["traceback"])

    def test_an_exceptions_words_cannot_pass_for_an_event(self):
        EventLog(self.writer).failure("game.failed", Failure(ValueError("\nforged\x1b[2J")))
        _, *rest = self.lines[0].splitlines()
        self.assertTrue(all(line.startswith("\t") and line[1:].isprintable() for line in rest))

    def test_levels_filter_and_twisteds_chatter_counts_as_debug(self):
        twisted = Logger("twisted", observer=self.writer)
        twisted.info("LineFactory starting on 7420")
        twisted.info("failed to set uid/gid 1/1 (are you root?)")
        self.connect().hang_up()
        self.assertEqual(len(self.lines), 1)
        self.assertIn('python.message source="twisted" text="failed to set', self.lines[0])
        self.writer.configure(Settings(log_level="debug"))
        self.connect().hang_up()
        self.assertIn("#debug] connection.closed", self.lines[-1])

    def test_lines_that_were_lost_are_counted_once_the_sink_works_again(self):
        self.lines.lost = 7
        self.player("Ada"), self.player("Bo")
        self.assertEqual(len(self.lines.about("log.lost count=7")), 1)


class FoldingTests(DaemonCase):
    def counted(self, event):
        lines = self.lines.about(f"log.folded of={event} ")
        return sum(int(line.rpartition("=")[2]) for line in lines)

    def test_nothing_is_folded_when_150_rooms_fill_and_empty_from_one_address(self):
        self.world.network.client_host = "127.0.0.1"
        peers = [peer for _ in range(150) for peer in self.match("tictactoe", "Ada", "Bo")]
        for peer in peers:
            peer.say("leave")
            peer.hang_up()
        self.assertEqual(self.writer.folder.folded, 0)
        self.assertEqual(len(self.lines.about("player.disconnected")), 300)

    def test_a_flood_is_counted_and_costs_a_neighbour_no_line(self):
        flooder = self.player("Eve")
        for _ in range(400):
            flooder.post("create", game="pong")
        self.world.run(1)
        self.match("tictactoe", "Ada", "Bo")
        self.world.run(folding.SUMMARY_SECONDS)
        self.assertLess(len(self.lines), 300)
        for event, total in {"room.created": 401, "room.closed": 399}.items():
            self.assertEqual(len(self.lines.about(f"] {event} ")) + self.counted(event), total)
        self.assertEqual(len(self.lines.about('name="Bo"')), 2)
        self.assertEqual(len(self.lines.about("match.started")), 1)
        self.assertEqual(self.lines.about("log.folded")[0].split()[-2], "address=192.0.2.2")

    def test_many_addresses_together_stay_within_the_limit_of_the_whole_log(self):
        self.patch(folding, "WHOLE_LOG_BURST", 100)
        log = self.server.log
        for number in range(1000):
            log.warn("socket.refused", address=f"10.0.{number // 250}.{number % 250}")
        log.info("admin.say", text="still heard")
        self.world.run(folding.SUMMARY_SECONDS)
        self.assertEqual(self.counted("socket.refused"), 900)
        self.assertLessEqual(len(self.lines), 102 + folding.MAX_SUMMARIES)
        self.assertTrue(self.lines.about("still heard"))


class SinkTests(SynchronousTestCase):
    @skipIf(sys.platform == "win32", "an open file cannot be renamed")
    def test_rotation_loses_no_line_even_if_the_new_file_cannot_be_opened_at_first(self):
        path = scratch(self) / "log"
        sink = sinks.FileSink(path)
        sink.write("info", "1")
        old = path.rename(path.with_name("log.1"))
        path.mkdir()
        self.assertRaises(OSError, sink.reopen)
        sink.write("info", "2")
        path.rmdir()
        sink.reopen()
        sink.write("info", "3")
        self.assertEqual((old.read_text(), path.read_text()), ("1\n2\n", "3\n"))

    def test_a_reader_that_stops_holds_up_nobody_and_fills_no_memory(self):
        self.patch(sinks, "MAX_WAITING_LINES", 10)
        reading, written = Event(), []
        self.addCleanup(reading.set)
        sink = sinks.SpooledSink(lambda level, text: reading.wait() and written.append(text))
        sink.start()
        for number in range(100):
            sink.write("info", number)
        self.assertIn(sink.lost, (89, 90))
        self.assertEqual(written, [])
