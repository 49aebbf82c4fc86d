"""An author at work, on a simulated clock."""

import json
import os
import re
import sys
from itertools import count
from random import Random
from types import SimpleNamespace

from twisted.internet.protocol import Protocol
from twisted.internet.testing import StringTransport

from tests.dev import games
from tests.support import Peer
from tests.test_catalog import FolderCase
from twistedgames import catalog
from twistedgames.cli import main
from twistedgames.dev.bad_network import BadNetwork
from twistedgames.dev.controls import Press
from twistedgames.dev.room import key_of
from twistedgames.dev.source import Source
from twistedgames.dev.workbench import Workbench
from twistedgames.server.ports.bots import InlineBots
from twistedgames.testing import MemoryNetwork
from twistedgames.testing.clock import SteppingClock
from twistedgames.transports.tcp import LineFactory
from twistedgames.web import files
from twistedgames.wire.address import Address


class Page:
    def send(self, message):
        self.report = json.loads(message)


class AuthorCase(FolderCase):
    def setUp(self):
        super().setUp()
        self.patch(sys, "dont_write_bytecode", True)
        # Reading every installed package's entry points is most of what a reload costs.
        self.patch(catalog, "entry_points", lambda group: [])
        self.patch(files, "entry_points", lambda group: [])
        self.file, self.times = self.folder / "adding.py", count(1)

    def start(self, text, people=2, **seating):
        self.file.write_text(text)
        self.clock, self.said, self.page = SteppingClock(), [], Page()
        self.network = MemoryNetwork(self.clock)
        self.bench = Workbench(
            self.clock,
            Source(str(self.file)),
            lambda: InlineBots(self.clock, Random(0)),
            self.said.append,
            BadNetwork(),
            **seating,
        )
        self.bench.start()
        self.addCleanup(self.bench.stop)
        self.bench.controls.add(self.page)
        self.network.listen(7000, LineFactory(self.bench.server))
        self.peers = [self.player(f"Player {n + 1}") for n in range(people)]

    def player(self, name):
        peer = Peer(SimpleNamespace(run=lambda: self.clock.run(0)))
        self.network.connect(Address("server.test", 7000), peer)
        self.clock.run(0)
        peer.post("hello", protocol=1, name=name, key=key_of(name))
        self.clock.run(0)
        return peer

    def save(self, old, new, file=None):
        games.edit(file or self.file, old, new)
        os.utime(file or self.file, (0, next(self.times)))
        self.clock.run(0.5)
        self.peers = [
            self.player(f"Player {n + 1}") if peer.closed else peer
            for n, peer in enumerate(self.peers)
        ]

    def press(self, do, **fields):
        self.bench.controls.press(Press(do, **fields))
        self.clock.run(0)

    def add(self, *numbers):
        for n in numbers:
            next(peer for peer in self.peers if peer.state["ask"]).act(n=n)

    @property
    def report(self):
        self.bench.controls.publish()
        return self.page.report

    @property
    def total(self):
        return self.peers[0].state["view"]["total"]


class ReloadTests(AuthorCase):
    def test_the_inputs_are_played_again_on_the_new_rules(self):
        self.start(games.TURNS)
        secret = re.search(r"secret: \d+", self.report["state"])[0]
        self.add(1, 2, 3)
        self.peers[0].say("command", command={"coins": 7})
        self.save("sum(action.n for", "sum(10 * action.n for")
        self.assertEqual(self.peers[1].state["view"], {"total": 60, "tips": 7})
        self.assertIn(secret, self.report["state"])
        self.assertNotIn(secret.split()[1].encode(), b"".join(self.peers[0].raw))
        self.add(1)
        self.assertEqual((self.total, self.said), (70, ["Reloaded, at step 3."]))

    def test_only_as_far_as_they_fit_and_the_rest_is_kept(self):
        self.start(games.TURNS)
        self.add(1, 2, 3, 1)
        for old, new, why in [
            ("le=3", "le=2", "{'n': 3} is no longer an action"),
            ("        pass", "        if action.n == 3: raise Illegal('No.')", "refused: No."),
            ("goal: int = 500", "goal: int = 3", "over by then"),
        ]:
            self.save(old, new)
            self.assertEqual((self.total, self.report["last_step"]), (3, 4))
            self.assertIn(why, self.report["misfit"])
            self.save(new, old)
            self.assertEqual((self.total, self.report["misfit"]), (7, None))

    def test_real_time_goes_on_from_where_it_was(self):
        self.start(games.REALTIME, people=1, bots=1)
        self.peers[0].post("input", seq=1, action={"n": 2})
        self.clock.run(1)
        self.press("pause")
        step, total = self.report["step"], self.total
        self.assertGreater(total, 150)
        self.save("sum(action.n for", "sum(2 * action.n for")
        self.assertEqual((self.report["step"], self.total), (step, 2 * total))
        self.press("play")
        self.clock.run(2)
        self.assertIn("Over: ranks [1, 2]", self.report["pending"])
        self.press("back")
        self.assertEqual(self.peers[0].room["phase"], "paused")
        self.assertIn(self.total, range(494, 500))

    def test_a_timed_ask_keeps_its_answers_and_its_clock(self):
        self.start(games.TIMED)
        self.clock.run(12)
        self.peers[0].act(n=2)
        self.clock.run(1)
        self.press("pause")
        self.clock.run(11)
        self.peers[0].take()
        self.clock.run(0.2)
        self.assertEqual(self.peers[0].take()[-1]["deadline"], 7)
        self.save('title="Adding"', 'title="Sums"')
        state = self.peers[0].state
        self.assertEqual((state["step"], state["answer"], state["deadline"]), (1, {"n": 2}, 7))
        self.assertEqual(self.report["inputs"], "seat 0: {'n': 2}")
        self.press("step")
        self.clock.run(18)
        self.assertEqual((self.report["step"], self.total), (2, 2))

    def test_a_neighbour_that_the_file_imports_is_reloaded_too(self):
        (helper := self.folder / "adding_factor.py").write_text("FACTOR = 1")
        text = games.TURNS.replace("sum(action.n", "sum(FACTOR * action.n")
        self.start(f"from adding_factor import FACTOR\n{text}")
        self.add(2)
        self.save("1", "5", helper)
        self.assertEqual(self.total, 10)

    def test_a_latecomer_keeps_their_seat_until_the_author_goes_back(self):
        self.start(games.TURNS.replace("version=1,", "version=1, drop_in=True,"))
        self.add(1)
        self.player("Di").say("join", room=self.peers[0].code)
        self.save("sum(action.n for", "sum(2 * action.n for")
        self.assertEqual(self.player("Di").room, None)  # Her key is not the page's.
        self.assertEqual([seat["here"] for seat in self.report["seats"]], [True, True, False])
        self.press("go", step=0)
        self.assertEqual(len(self.peers[0].room["seats"]), 2)


class ControlTests(AuthorCase):
    def test_back_and_forward_until_another_move_is_made(self):
        self.start(games.TURNS)
        self.add(1, 2, 3)
        self.press("back")
        self.press("back")
        self.assertEqual((self.total, self.report["last_step"]), (1, 3))
        self.press("step")
        self.assertEqual(self.total, 3)
        self.add(1)
        self.press("go", step=99)
        self.assertEqual((self.total, self.report["step"]), (4, 3))

    def test_a_step_is_one_tick(self):
        self.start(games.REALTIME)
        self.clock.run(0.5)
        self.press("pause")
        step = self.report["step"]
        self.press("step")
        self.clock.run(5)
        self.assertEqual(self.peers[1].state["step"], step + 1)

    def test_bots_take_a_seat_and_wait_while_it_is_paused(self):
        self.start(games.TURNS)
        self.press("pause")
        for name in ("Player 1", "Player 2"):
            self.press("seat", name=name, level="easy")
        self.assertEqual([seat["level"] for seat in self.report["seats"]], ["easy", None])
        self.assertEqual(self.report["step"], 0)
        self.press("play")
        self.clock.run(50)
        self.assertEqual(self.report["step"], 1)
        self.press("seat", name="Player 1")
        self.assertEqual(self.total, 1)

    def test_a_rematch_is_followed_and_a_new_match_has_another_seed(self):
        self.start(games.TURNS, options={"goal": 3})
        self.add(3)
        for peer in self.peers:
            peer.say("ready")
        self.add(1)
        self.save("sum(action.n for", "sum(2 * action.n for")
        self.assertEqual((self.total, self.peers[0].room["seat"]), (2, 1))
        secret = re.search(r"secret: \d+", self.report["state"])[0]
        self.press("restart")
        self.assertEqual((self.total, self.peers[0].room["options"]), (0, {"goal": 3}))
        self.assertNotIn(secret, self.report["state"])


class FaultTests(AuthorCase):
    def assertBlames(self, words, what):
        fault, line = self.report["fault"], games.line_of(self.file, words)
        self.assertEqual(fault["where"], f"adding.py, line {line}")
        self.assertIn(what, fault["what"])
        self.assertNotIn("driver.py", fault["traceback"])

    def test_the_move_that_raised_is_played_after_the_next_save(self):
        self.start(games.TURNS.replace("1 - self.turn", "1 - self.turn + 0 // (self.total - 3)"))
        self.add(1, 2)
        self.assertBlames("0 //", "ZeroDivisionError")
        self.assertEqual((self.total, self.peers[0].all("error")), (1, []))
        self.save(" + 0 // (self.total - 3)", "")
        self.assertEqual((self.total, self.report["fault"]), (3, None))

    def test_a_view_that_raises_in_real_time(self):
        bad = "self.tips + 0 // (self.total < 20))"
        self.start(games.REALTIME.replace("self.tips)", bad), people=1, bots=1)
        self.clock.run(2)
        self.assertBlames("0 //", "ZeroDivisionError")
        self.assertEqual(self.total, 19)
        self.save(bad, "self.tips)")
        self.clock.run(1)
        self.assertGreater(self.total, 60)

    def test_new_rules_that_raise_on_an_old_move(self):
        self.start(games.TURNS)
        self.add(1, 2, 3)
        self.save("1 - self.turn", "[1, 0][self.total - 1]")
        self.assertBlames("[1, 0][", "IndexError")
        self.assertEqual(self.total, 1)
        self.save("[1, 0][self.total - 1]", "1 - self.turn")
        self.assertEqual(self.total, 6)

    def test_a_file_that_does_not_load_from_the_start_or_later(self):
        self.start(games.TURNS.replace("class View:", "class View"), people=0)
        self.assertBlames("class View", "SyntaxError")
        self.save("class View", "class View:")
        self.peers = [self.player("Player 1"), self.player("Player 2")]
        self.add(2)
        self.save('name="adding"', 'name="Adding up"')
        self.assertIn("The daemon would reject", self.report["fault"]["what"])
        self.save('name="Adding up"', 'name="adding"')
        self.assertEqual((self.total, self.report["fault"]), (2, None))

    def test_a_start_that_raises(self):
        self.start(games.TURNS.replace("10**9", "0"))
        self.assertBlames("start=", "ValueError")
        self.save("below(0)", "below(9)")
        self.assertEqual(self.total, 0)


class CommandTests(AuthorCase):
    def test_bad_arguments_name_their_cause(self):
        self.file.write_text(games.TURNS)
        for arguments, cause in [
            (["nonesuch"], "there is no game 'nonesuch'; there are: "),
            (["nonesuch.py"], "there is no file nonesuch.py"),
            ([self.file, "--seats=9"], "adding has 2 to 3 seats, not 9"),
            ([self.file, "--seats=2", "--bots=2"], "--bots can be 1 at most"),
            ([self.file, "--option=gaol=1"], "The options are: goal"),
        ]:
            refusal = self.assertRaises(SystemExit, main, ["dev", *map(str, arguments)])
            self.assertIn(cause, str(refusal))


class Echo(Protocol):
    def dataReceived(self, data):
        self.transport.write(data)


class BadNetworkTests(FolderCase):
    def echo(self, network, messages):
        clock, transport = SteppingClock(), StringTransport()
        (protocol := network.wrap(clock, Echo())).makeConnection(transport)
        for message in messages:
            protocol.dataReceived(message)
        while transport.value() != b"".join(messages) and clock.seconds() < 9:
            clock.run(0.01)
        return clock.seconds()

    def test_lag_is_a_round_trip(self):
        self.assertApproximates(self.echo(BadNetwork(lag=200), [b"a"]), 0.2, 0.011)

    def test_what_is_lost_comes_late_and_in_order(self):
        took = self.echo(BadNetwork(loss=20, random=Random(1)), [b"%d" % n for n in range(50)])
        self.assertTrue(0.39 < took < 3, took)
