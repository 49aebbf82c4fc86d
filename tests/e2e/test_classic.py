"""Each classic door of a real daemon, played through by clients with the classic habits."""

import contextlib
import random
import re
import selectors
import socket
import sys
import time
from unittest import skipUnless

from tests.classic.clients import CardBot, Page, Pong, Shooter, Terminal, shooter_frame
from tests.e2e.harness import PATIENCE, Daemon, ProcessCase, Socket


class Wire:
    """As much of a transport as those clients use."""

    def __init__(self, connected):
        self.socket = connected

    def write(self, data):
        with contextlib.suppress(OSError):
            self.socket.sendall(data)

    def loseConnection(self):
        pass


class ClassicTests(ProcessCase):
    def start(self, *flags):
        self.daemon = Daemon(self, *flags)
        self.selector = selectors.DefaultSelector()
        self.addCleanup(self.selector.close)

    def arrive(self, door, client, host="127.0.0.1"):
        port = int(re.search(rf"classic_{door}=(\d+)", self.daemon.ready_line)[1])
        connected = socket.create_connection((host, port), PATIENCE)
        self.addCleanup(connected.close)
        self.selector.register(connected, selectors.EVENT_READ, client)
        client.makeConnection(Wire(connected))
        return client

    def pump(self, done, each=lambda: None):
        deadline = time.monotonic() + PATIENCE
        while not done():
            self.assertLess(time.monotonic(), deadline, self.daemon.output)
            for key, _ in self.selector.select(1 / 60):
                data = b""
                with contextlib.suppress(ConnectionError):
                    data = key.fileobj.recv(2047)
                if data:
                    key.data.dataReceived(data)
                else:
                    key.data.closed = True
                    self.selector.unregister(key.fileobj)
            each()

    def ordinary(self, game, **options):
        ada = Socket(self, self.daemon.port)
        ada.hello("Ada")
        ada.send("create", game=game, options=options)
        ada.send("ready")
        ada.until("room")
        return ada

    def test_pong_tictactoe_and_nimmt_against_ordinary_clients(self):
        self.start(*(f"--classic={door}:0" for door in ("pong", "TicTacToe", "nimmt")))
        self.ordinary("pong", points=1)
        pong = self.arrive("pong", Pong(follows=True))

        ada, page = self.ordinary("tictactoe"), self.arrive("tictactoe", Page())
        self.pump(lambda: page.messages)
        for col in range(3):
            while (ask := ada.until("state")["ask"]) is None:
                pass
            ada.send("act", ask=ask, action={"row": 0, "col": col})
            self.pump(lambda col=col: f"D#0#{col}#1" in page.messages[-2:-1], pong.frame)
            page.click(f"P#1#{col}")
        self.pump(lambda: page.closed)
        self.assertEqual((page.messages[-1], page.close_code), ("L", 1000))

        ada = self.ordinary("nimmt", max_deals=1)
        terminal = self.arrive("nimmt", Terminal(plays=True))
        terminal.send(b"Zo\xc3\xa9")
        self.pump(lambda: "with Ada" in terminal.screen)
        self.arrive("nimmt", CardBot())
        self.pump(lambda: "Classic bot 1 sits down" in terminal.screen)
        terminal.send(b"y")
        ada.until("state")
        ada.send("leave")
        self.pump(lambda: "rematch" in terminal.screen)
        self.assertIn("Ada (left)", terminal.screen)

        self.pump(lambda: pong.over, pong.frame)
        self.assertFalse(pong.closed)
        self.daemon.stop()
        self.assertRegex(self.daemon.output, r'name="Zoé" .*transport=classic-nimmt')
        self.assertNotIn("Traceback", self.daemon.output)

    @skipUnless(sys.platform == "linux", "The ports are fixed, so it needs an address of its own.")
    def test_the_shooter_is_called_back_and_relayed(self):
        network = f"127.{random.randrange(1, 255)}.{random.randrange(255)}"
        self.start("--classic", "shooter", "--interface", f"{network}.1")
        with socket.socket(type=socket.SOCK_DGRAM) as prober:
            prober.bind((f"{network}.2", 0))
            prober.sendto(b"west", (f"{network}.1", 9090))
        with socket.create_server((f"{network}.2", 9091)) as listener:
            listener.settimeout(PATIENCE)
            call, (server, _) = listener.accept()
            with call, call.makefile("rb") as said:
                self.assertEqual((said.read(), server), (b"sure", f"{network}.1"))
        first, second = (self.arrive("shooter", Shooter(), server) for _ in range(2))
        self.pump(lambda: first.frames and second.frames)
        for x, client in enumerate((first, second)):
            client.send(shooter_frame(x))
            self.pump(lambda client=client: len(client.frames) == 2)
        self.assertEqual(second.frames[1][0], (0, 1000, -3000))

    def test_a_door_that_cannot_open_stops_the_daemon_and_is_named(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            for choice, complaint in (
                (f"nimmt:{taken.getsockname()[1]}", "(--classic nimmt)"),
                ("all:5", "one of pong, shooter, nimmt, tictactoe"),
            ):
                daemon = Daemon(self, "--classic", choice, ready=False)
                self.assertNotEqual(daemon.wait(), 0)
                self.assertIn(complaint, daemon.output)
