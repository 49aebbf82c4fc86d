"""Queries to a real daemon. Nothing here broadcasts."""

import json
import re
import socket

from tests.e2e.harness import PATIENCE, Daemon, ProcessCase, Socket
from twistedgames.wire import a2s


class DiscoveryTests(ProcessCase):
    def test_daemons_share_the_discovery_port_and_answer_from_their_own(self):
        first = Daemon(self, "--discovery-port", 0)
        shared = int(re.search(r"discovery_port=(\d+)", first.ready_line)[1])
        second = Daemon(self, "--discovery-port", shared, "--name", "Grenier é")
        first.stop()
        Socket(self, second.port).hello("Ada")
        with socket.socket(type=socket.SOCK_DGRAM) as asker:
            asker.settimeout(PATIENCE)
            asker.sendto(a2s.Query(a2s.Question.INFO).encode(), ("127.0.0.1", shared))
            challenge, sender = asker.recvfrom(2000)
            self.assertEqual(sender, ("127.0.0.1", second.port))
            asker.sendto(a2s.Query(a2s.Question.INFO, challenge[5:]).encode(), sender)
            self.assertEqual(a2s.decode_reply(asker.recv(2000)).port, second.port)

        status, output = self.run_cli("find", "--json", "--server", second.address)
        [found] = json.loads(output)
        expected = {"name": "Grenier é", "host": "127.0.0.1", "port": second.port, "players": 1}
        self.assertEqual((status, {key: found[key] for key in expected}), (0, expected))

    def test_an_empty_list_says_what_to_check(self):
        with socket.socket(type=socket.SOCK_DGRAM) as silent:
            silent.bind(("127.0.0.1", 0))
            _, output = self.run_cli("find", "--server", f"127.0.0.1:{silent.getsockname()[1]}")
        self.assertIn("No server answered", output)
        self.assertIn("firewall", output)
