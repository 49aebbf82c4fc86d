from ipaddress import IPv4Interface

from twisted.internet.error import ConnectionRefusedError
from twisted.internet.testing import MemoryReactorClock, StringTransport
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from tests.classic.clients import DoorCase, Shooter, shooter_frame, words
from twistedgames.classic import call_back, shooter
from twistedgames.server.event_log import EventLog
from twistedgames.testing.world import LogBook

FAR = (-100_000, -100_000)
PLACEHOLDER = ((*FAR, 0), [FAR], [FAR])


class RelayTests(DoorCase):
    door = "shooter"

    def fly(self, count):
        return [self.arrive(Shooter()) for _ in range(count)]

    def reply(self, client, frame):
        self.world.run(0.02)
        client.send(frame)
        self.world.run()

    def test_a_lone_client_gets_one_placeholder_for_each_reply(self):
        [client] = self.fly(1)
        self.world.run(10)
        self.assertEqual(client.frames, [PLACEHOLDER])
        self.reply(client, shooter_frame(5000))
        self.world.run(10)
        self.assertEqual(client.frames, [PLACEHOLDER] * 2)

    def test_two_clients_get_each_others_latest_frame_unchanged(self):
        first, second = self.fly(2)
        self.reply(first, shooter_frame(1))
        self.reply(first, shooter_frame(-2500))
        self.world.run(0.02)
        for byte in shooter_frame(7):
            second.send(bytes([byte]))
        self.world.run()
        expected = ((-2500, 1000, -3000), [(-2500, 2000)] * 20, [(-2500, 9000)] * 4)
        self.assertEqual(second.frames, [PLACEHOLDER, expected])

    def test_an_empty_list_is_padded_and_minus_zero_is_zero(self):
        first, second = self.fly(2)
        self.reply(first, words(1, 2, 3) + b"\0\0\0\1" + words(1, 4, 5))
        self.reply(second, shooter_frame(7))
        self.assertEqual(second.frames[-1], ((1, 2, 3), [FAR], [(4, 5)]))

    def test_a_crowd_flies_in_squadrons_and_each_sees_one_plane(self):
        clients = self.fly(shooter.SQUADRON + 2)
        for _ in range(2):
            for x, client in enumerate(clients):
                self.reply(client, shooter_frame(x, *(256, 256) * (x == 1)))
        self.assertEqual([client.frames[-1][0][0] for client in clients], [1, 0, 3, 2, 5, 4, 7, 6])
        _, bullets, enemies = clients[2].frames[-1]
        self.assertEqual({x for x, _ in bullets}, {0, 1, 3, 4, 5})
        self.assertEqual(enemies.count((5, 9000)), 4)

    def test_a_partner_who_leaves_or_hangs_vanishes(self):
        for go in (self.drop, lambda _: self.world.run(shooter.STALE_SECONDS + 1)):
            self.build()
            first, second = self.fly(2)
            self.reply(first, shooter_frame(1))
            go(first)
            self.reply(second, shooter_frame(2))
            self.assertEqual(second.frames[-1], PLACEHOLDER)

    def test_a_bad_frame_ends_its_sender_and_reaches_nobody(self):
        [other] = self.fly(1)
        for frame, cause in (
            (words(1, 2) + b"\xff\xff\xff\xff" + words(0, 0), "a sign byte of 255"),
            (words(1, 2, 3, 1, 4) + b"\0\0\0\2", "a sign byte of 2"),
            (words(1, 2, 3, 16_000_000), "a count of 16000000"),
            (words(1, 2, 3, 0, -1), "a count of -1"),
        ):
            [client] = self.fly(1)
            self.reply(client, frame[:5])
            self.reply(client, frame[5:])
            self.assertTrue(client.closed)
            self.assertIn(cause, self.world.log.named("player.disconnected")[-1]["reason"])
            self.reply(other, shooter_frame(1))
        self.assertEqual(other.frames, [PLACEHOLDER] * 5)

    def test_a_client_that_does_not_wait_is_answered_at_a_limited_pace(self):
        [client] = self.fly(1)
        for _ in range(500):
            client.send(shooter_frame(1))
            self.world.run(0.002)
        self.assertTrue(80 <= len(client.frames) <= 101, len(client.frames))

    def test_a_pilot_is_a_player_without_a_room(self):
        self.fly(1)
        [session] = self.world.server.roster
        self.assertEqual((session.name, session.room), ("Classic shooter 1", None))
        self.assertEqual(
            self.world.log.named("player.connected")[0]["transport"], "classic-shooter"
        )

    def test_a_password_keeps_it_out(self):
        self.world.server.admission.password = "sesame"
        [client] = self.fly(1)
        self.assertEqual((client.frames, client.closed), ([], True))


class CallBackTests(SynchronousTestCase):
    def setUp(self):
        self.reactor, self.log = MemoryReactorClock(), LogBook()
        subnets = [*map(IPv4Interface, ["127.0.0.1/8", "10.1.0.5/16", "8.8.4.4/16"])]
        self.calls = call_back.CallBacks(
            self.reactor, EventLog(self.log), "10.1.0.5", lambda: subnets
        )

    def probe(self, host, word=b"west"):
        self.calls.probed(word, (host, 50_000))

    def called(self):
        return [(host, port) for host, port, *_ in self.reactor.tcpClients]

    def refuse(self):
        factory = self.reactor.tcpClients[-1][2]
        factory.clientConnectionFailed(None, Failure(ConnectionRefusedError()))
        self.reactor.advance(call_back.RETRY_SECONDS)

    def test_a_sweep_gets_one_call_which_is_retried_until_the_client_listens(self):
        for _ in range(255):
            self.probe("10.1.0.9")
        self.refuse()
        transport, (_, _, factory, _, source) = StringTransport(), self.reactor.tcpClients[-1]
        factory.buildProtocol(None).makeConnection(transport)
        self.probe("10.1.0.9")
        self.assertEqual(self.called(), [("10.1.0.9", 9091)] * 2)
        self.assertEqual((transport.value(), transport.disconnecting), (b"sure", True))
        self.assertEqual((source, len(self.log)), (("10.1.0.5", 0), 1))
        self.reactor.advance(call_back.QUIET_SECONDS)
        self.probe("10.1.0.9")
        self.assertEqual(len(self.called()), 3)

    def test_it_gives_up_in_silence(self):
        self.probe("10.1.0.9")
        refused = 0
        while len(self.called()) > refused < 100:
            self.refuse()
            refused += 1
        self.assertEqual((refused, self.log), (30, []))

    def test_only_the_exact_word_from_a_neighbour_is_answered(self):
        for word in (b"", b"wes", b"West", b"west\n"):
            self.probe("10.1.0.9", word)
        for host in ("10.2.0.1", "169.254.1.1", "8.8.8.8", "224.0.0.1", "8.8.4.9", "127.0.0.1"):
            self.probe(host)
        self.assertEqual(self.called(), [("8.8.4.9", 9091), ("127.0.0.1", 9091)])

    def test_forged_neighbours_are_called_at_a_limited_rate(self):
        for number in range(1000):
            self.probe(f"10.1.{number // 250}.{number % 250}")
        self.assertEqual(len(self.called()), call_back.CALL_BURST)

    def test_stopping_ends_every_call(self):
        self.probe("10.1.0.9")
        self.refuse()
        self.probe("10.1.0.8")
        self.reactor.tcpClients[-1][2].clientConnectionFailed(
            None, Failure(ConnectionRefusedError())
        )
        self.calls.stop()
        self.assertEqual(self.reactor.getDelayedCalls(), [])
        self.assertTrue(self.reactor.connectors[1].stoppedConnecting)
