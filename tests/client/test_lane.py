"""The fast lane, from both of its ends."""

from random import Random

from msgspec import structs

from tests.client.support import ClientCase
from tests.toys import Push, dials
from twistedgames.testing import Weather
from twistedgames.wire import datagrams
from twistedgames.wire.replies import Error, State
from twistedgames.wire.requests import Ready
from twistedgames.wire.updates import REPORT_HEAD

STORM = Weather(delay=0.04, jitter=0.03, loss=0.1, duplication=0.2, reordering=0.2)


class LaneTests(ClientCase):
    differences = True

    def start(self, steps=100_000, padding=0, **world):
        options = {"steps": steps, "padding": padding}
        [self.ada] = self.play(
            "dials", "Ada", options=options, games=[dials], differences=self.differences, **world
        )
        self.udp = self.world.network.udp
        self.udp.recording = True
        self.world.run(1)

    def assertPlaysBy(self, transport):
        match = self.ada.match
        before = match.view.positions[0]
        match.steer(Push(1))
        self.world.run(0.3)
        match.steer(Push(0))
        self.world.run(0.3)
        self.assertEqual(match.view.positions[0] - before, 18)
        self.assertEqual(self.ada.quality.transport, transport)

    def forge(self, source, like=None, token=None):
        """The last report, or another, as the newest."""
        data = like or self.udp.sockets[0].sent[-1]
        if report := datagrams.decode_report(data):
            report = structs.replace(report, serial=1_000_000, token=token or report.token)
            data = datagrams.encode_report(report)
        else:
            kind, own, proof, _, *rest = REPORT_HEAD.unpack_from(data)
            head = REPORT_HEAD.pack(kind, token or own, proof, 1_000_000, *rest)
            data = head + data[REPORT_HEAD.size :]
        self.udp.to_daemon(data, source, self.world.address.port)
        return data

    def test_inputs_and_states_need_no_stream(self):
        self.start()
        near = self.ada._dialer.stream.transport
        near.silent = near.peer.silent = True
        self.assertPlaysBy("udp")

    def test_a_client_without_udp_is_complete(self):
        self.start(udp=False)
        self.assertPlaysBy("tcp")
        self.assertEqual(self.udp.sockets, [])

    def test_play_falls_back_within_a_second_and_returns(self):
        for up, down in [(True, True), (True, False), (False, True)]:
            self.start(weather=Weather(delay=0.05))
            self.udp.upstream_blocked, self.udp.downstream_blocked = up, down
            self.ada.match.steer(Push(2))
            self.world.run(1)
            self.assertGreater(self.ada.match.view.positions[0], 0, (up, down))
            self.ada.match.steer(Push(0))
            self.world.run(0.3)
            self.assertPlaysBy("tcp")
            self.udp.upstream_blocked = self.udp.downstream_blocked = False
            self.world.run(0.5)
            self.assertPlaysBy("udp")

    def test_a_changed_address_is_followed(self):
        self.start()
        self.udp.sockets[0].address = ("198.51.100.9", 1234)
        self.world.run(0.2)
        self.assertPlaysBy("udp")

    def test_an_address_that_has_not_proved_itself_gets_one_small_challenge(self):
        self.start()
        victim = []
        address = self.udp.open("203.0.113.1", 1, victim.append).address
        forged = self.forge(address)
        self.world.run(1)
        [challenge] = victim
        self.assertLess(len(challenge), len(forged))

    def test_a_view_too_large_for_a_datagram_takes_the_lane_only_as_differences(self):
        self.start(padding=1200)
        self.assertPlaysBy("udp" if self.differences else "tcp")
        self.assertLess(max(map(len, self.udp.sockets[0].received)), 1200)

    def test_a_storm_never_shows_an_older_state_or_loses_the_last_input(self):
        self.start(weather=STORM)
        states = self.heard(self.ada, State)
        for by in [*range(-9, 40), 0]:
            self.ada.match.steer(Push(by))
            self.world.run(0.05)
        self.world.run(1)
        rest = self.ada.match.view.positions
        self.world.run(1)
        steps = [state.step for state in states]
        self.assertEqual((steps, self.ada.match.view.positions), (sorted(steps), rest))
        self.assertTrue(0.05 < self.ada.quality.loss < 0.4, self.ada.quality.loss)
        self.assertTrue(0.08 < self.ada.quality.round_trip < 0.19, self.ada.quality.round_trip)

    def test_datagrams_of_the_match_before_do_nothing(self):
        self.start(steps=120)
        self.ada.match.steer(Push(5))
        old_report = self.udp.sockets[0].sent[-1]
        self.world.run(2)
        [socket] = self.udp.sockets
        old_states = list(socket.received)
        self.ada.send(Ready())
        self.world.run(0.1)
        self.forge(socket.address, old_report)
        for state in old_states:
            socket.receive(state)
        self.world.run(0.1)
        self.assertEqual((self.ada.match.view.positions, self.ada.match.step), ((0,), 12))

    def test_an_illegal_input_is_refused_once(self):
        self.start()
        errors = self.heard(self.ada, Error)
        self.ada.match.steer(Push(-50))
        self.world.run(1)
        self.assertEqual([error.code for error in errors], ["illegal"])

    def test_junk_and_dead_tokens_are_counted_and_not_logged(self):
        self.start()
        lines, random, [socket] = len(self.world.log), Random(1), self.udp.sockets
        good = socket.sent[-1]
        junk = [good[:length] for length in range(len(good))] + [b"\x97" + b"\x91" * 1100]
        junk += [random.randbytes(random.randrange(60)) for _ in range(200)]
        for data in junk:
            self.udp.to_daemon(data, socket.address, self.world.address.port)
            socket.receive(data)
        self.forge(socket.address, token=bytes(8))
        self.assertPlaysBy("udp")
        dropped = self.world.server.lanes.dropped
        self.assertEqual((dropped["malformed"], dropped["unknown_token"]), (len(junk), 1))
        self.assertEqual(len(self.world.log), lines)

        self.ada.stop()
        self.world.run()
        self.udp.to_daemon(good, socket.address, self.world.address.port)
        self.world.run()
        self.assertEqual(dropped["unknown_token"], 2)


class WholeStateLaneTests(LaneTests):
    differences = False
