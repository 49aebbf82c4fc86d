"""A real `twistd twistedgames`, on loopback."""

import json
import re
import signal
import socket
import sys

from twisted.trial.unittest import SkipTest

from tests.e2e.harness import CLI, Daemon, Process, ProcessCase, Socket, scratch
from twistedgames.bench.load import Load, Plan
from twistedgames.wire.address import Address


class DaemonTests(ProcessCase):
    def test_bots_in_and_outside_the_daemon_play_and_the_log_tells_it(self):
        daemon = Daemon(self)
        ada = Socket(self, daemon.port)
        key = ada.hello('Ada" player=9\n')["key"]
        ada.send("create", game="nimmt", options={"max_deals": 1})
        code = ada.until("room")["room"]
        ada.send("add_bot", level="hard")
        command = ["bot", "nimmt", "--server", daemon.address, "--room", code.lower()]
        bot = Process(self, [*CLI, *command])
        bot.wait_for("Seated")
        ada.send("ready")
        answered = None
        while (message := ada.receive())["type"] != "over":
            if message["type"] == "state" and message["ask"] not in (None, answered):
                view, answered = message["view"], message["ask"]
                action = {"row": 0} if view["choosing"] == "row" else {"card": view["hand"][0]}
                ada.send("act", ask=answered, action=action)
        self.assertEqual(bot.wait(), 0, bot.output)
        daemon.wait_for(rf"match\.over game=nimmt room={code} match=1 .*Hard bot")
        self.assertIn(r'players="Ada\" player=9, Hard bot, Bot (easy)"', daemon.output)
        self.assertNotIn(key, daemon.output)

    def test_a_signal_tells_the_players_and_ends_it_cleanly(self):
        if sys.platform == "win32":
            raise SkipTest("a console signal would reach the test runner too")
        # A shell's background job ignores SIGINT, and the daemon would inherit that.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, before)
        for number in (signal.SIGINT, signal.SIGTERM):
            daemon = Daemon(self)
            ada = Socket(self, daemon.port)
            ada.hello("Ada")
            ada.send("quick", game="bricks")
            ada.until("state", step=4)
            daemon.process.send_signal(number)
            ada.until("error", code="shutdown")
            daemon.wait()
            self.assertIn("daemon.stopped", daemon.output)
            self.assertNotIn("Traceback", daemon.output)

    def test_a_taken_port_or_a_bad_flag_is_one_line(self):
        taken = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(taken.close)
        port = taken.getsockname()[1]
        for flags, cause in [
            (["--port", port], str(port)),
            (["--port", "many"], "many"),
            (["--colour"], "--colour"),
        ]:
            daemon = Daemon(self, *flags, ready=False)
            self.assertNotEqual(daemon.wait(), 0)
            [line] = daemon.lines
            self.assertIn(cause, line)

    def test_a_socket_that_carries_a_match_still_chats_overflows_and_closes(self):
        daemon = Daemon(self)
        ada, bo, eve = (Socket(self, daemon.port) for _ in range(3))
        for peer, name in ((ada, "Ada"), (bo, "Bo")):
            peer.hello(name)
            peer.send("quick", game="pong")
            code = peer.until("room")["room"]
        eve.hello("Eve")
        eve.send("watch", room=code)
        for _ in range(3):
            eve.until("state")
        eve.socket.sendall(b"x" * 200_000)
        eve.until("error", code="too_long")
        self.assertIsNone(eve.receive())
        for number in range(200):
            ada.send("ping", id=number)
        ada.send("input", seq=7, action={"target": 0})
        bo.until("state", acks=[7, 0])
        ada.until("pong", id=199)
        ada.close()
        bo.until("room", phase="paused")
        bo.send("leave")
        bo.until("rooms")
        self.assertNotIn("Traceback", daemon.output)

    def test_a_client_that_closes_its_own_side_first_still_gets_its_answers(self):
        ada = Socket(self, Daemon(self).port)
        ada.send("hello", protocol=1, name="Ada")
        ada.socket.sendall(b'{"type":"list"}')
        ada.socket.shutdown(socket.SHUT_WR)
        self.assertEqual([m["type"] for m in iter(ada.receive, None)], ["welcome", "rooms"])


class BenchTests(ProcessCase):
    def test_every_transport_fills_rooms_whose_inputs_are_played(self):
        daemon = Daemon(self, "--web-port", 0)
        web = int(re.search(r"web_port=(\d+)", daemon.ready_line)[1])
        for transport, port in [("udp", daemon.port), ("tcp", daemon.port), ("ws", web)]:
            server = Address("127.0.0.1", port)
            plan = Plan(server=server, rooms=2, seconds=0.3, transport=transport, spectators=1)
            load = Load(plan, lambda text: None)
            self.assertEqual(load.fill(), 2, load.refusals)
            reports = (load.measure() for _ in range(100))
            wanted = transport == "udp"
            report = next(
                r for r in reports if r.latency_ms.median and wanted == bool(r.share_by_udp)
            )
            load.close()
            self.assertEqual((report.clients, report.refusals), (6, {}))

    def test_it_names_the_limit_that_stops_it(self):
        config = scratch(self) / "small.toml"
        config.write_text("[limits]\nrooms = 1\n")
        daemon = Daemon(self, "--config", config)
        arguments = ["bench", "--server", daemon.address, "--rooms", 2, "--seconds", 0.5, "--json"]
        status, output = self.run_cli(*arguments)
        [refusal] = json.loads(output.splitlines()[-1])["refusals"]
        self.assertEqual((status, refusal), (1, "This server has its limit of 1 rooms."))
        self.assertIn("limits.rooms", output)
