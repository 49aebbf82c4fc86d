from itertools import pairwise
from math import inf, nan

from tests.classic.clients import RECORD, DoorCase, Pong
from twistedgames.server.limits import Limits
from twistedgames.wire.errors import Code, Refusal

COUNTDOWN = 3


def at(x):
    return RECORD.pack(x, 0, 0, 0, 0, 0, 0)


class PongTests(DoorCase):
    door = "pong"

    def play(self, *clients, seconds=200):
        for _ in range(round(seconds * 62)):
            if all(client.over for client in clients):
                break
            for client in clients:
                client.frame()
            self.world.run(1 / 62)

    def pair(self):
        return self.arrive(Pong()), self.arrive(Pong())

    def test_two_clients_see_mirrored_courts_and_opposite_results(self):
        first, second = self.arrive(Pong(follows=True)), self.arrive(Pong())
        second.x = 700
        self.play(first, second)
        self.assertEqual(first.score[0], 5)
        self.assertEqual(first.score, second.score[::-1])
        for ours, theirs in zip(first.records, second.records, strict=True):
            self.assertEqual((ours[1], ours[3], ours[4]), (theirs[1], theirs[3], -theirs[4]))
            self.assertAlmostEqual(ours[2] + theirs[2], 600, places=3)
        self.assertEqual(first.records[-1][0], 700)

    def test_the_final_score_is_the_last_record_and_the_socket_stays_open(self):
        clients = self.pair()
        self.play(*clients)
        self.world.run(3600)
        for client in clients:
            self.assertEqual([r for r in client.records if 5 in r[5:]], client.records[-1:])
            self.assertFalse(client.closed)
        self.assertEqual(self.world.server.rooms, {})

    def test_sixty_records_a_second_each_move_the_ball_by_one_step(self):
        client, _ = self.pair()
        self.play(client, seconds=COUNTDOWN + 0.1)
        client.records.clear()
        self.world.run(0.5)
        self.assertEqual(len(client.records), 30)
        for before, after in pairwise(client.records):
            self.assertAlmostEqual(after[1] - before[1], after[3] / 60, places=3)
            self.assertAlmostEqual(abs(after[2] - before[2]), 260 / 60, places=3)

    def test_it_plays_at_the_top_against_an_ordinary_client_in_either_seat(self):
        for classic_first in (True, False):
            self.build()
            ada = self.player("Ada")
            classic = self.arrive(Pong()) if classic_first else None
            ada.say("quick", game="pong")
            classic = classic or self.arrive(Pong())
            classic.x = 120
            ada.post("input", seq=1, action={"target": 650})
            self.play(classic, seconds=COUNTDOWN + 0.5)
            self.assertEqual(ada.state["view"]["paddles"][not classic_first], 120)
            # The first serve goes to seat 0.
            self.assertEqual(
                (classic.records[-1][0], classic.records[-1][2] < 300), (650, classic_first)
            )
            self.assertEqual(ada.room["seats"][not classic_first]["name"], "Classic pong 1")

    def test_the_winner_ends_on_five_whatever_the_room_plays_to(self):
        for points in (2, 7):
            self.build()
            [ada] = self.room("pong", "Ada", options={"points": 3})
            classic = self.arrive(Pong(follows=True))
            # This makes the other player unready.
            ada.say("configure", options={"points": points})
            ada.say("ready")
            ada.post("input", seq=1, action={"target": 50})
            self.play(classic)
            results = ada.last("over")["results"]
            self.assertEqual(results[1]["score"], points)
            self.assertEqual(classic.score, (5, min(results[0]["score"], 4)))

    def test_a_disconnection_forfeits_and_the_other_is_shown_a_win(self):
        first, second = self.pair()
        self.drop(first)
        self.assertEqual((second.score, second.closed), ((5, 0), False))

    def test_someone_who_gives_up_waiting_leaves_no_seat_behind(self):
        self.drop(self.arrive(Pong()))
        self.assertEqual((self.world.server.rooms, len(self.world.server.roster)), ({}, 0))

    def test_records_are_read_whole_and_bad_numbers_are_skipped_or_clamped(self):
        first, second = self.pair()
        for sent, seen in ((200, 200), (nan, 200), (inf, 200), (-inf, 200), (3e38, 750), (-1, 50)):
            for byte in at(sent):
                first.send(bytes([byte]))
            self.world.run(0.5 if seen == 200 else 1.5)
            self.assertEqual(second.records[-1][0], seen)

    def test_a_client_that_sends_too_much_is_still_obeyed_at_once(self):
        first, second = self.pair()
        for number in range(1800):
            first.send(at(100 + number % 500))
            self.world.run(1 / 900)
        first.send(at(390))
        self.world.run(0.3)
        self.assertEqual(second.records[-1][0], 390)

    def test_a_flood_is_read_slowly(self):
        first, _ = self.pair()
        for _ in range(100):
            first.send(at(100) * 2000)
        first.send(at(700))
        self.world.run(2)
        self.assertEqual(self.the_room.match.view(None).targets[0], 100)

    def test_a_client_that_never_reads_is_dropped(self):
        self.build(limits=Limits(match_seconds=1000))
        [ada] = self.room("pong", "Ada", options={"points": 99})
        self.arrive(Pong()).transport.pauseProducing()
        ada.say("ready")
        self.world.run(45)
        self.assertTrue(ada.last("over")["results"][1]["forfeit"])

    def test_a_closed_room_is_no_result_and_play_starts_again(self):
        first, _ = self.pair()
        self.world.run(8)
        closed = self.the_room
        closed.close("the operator closed it")
        self.world.run(1)
        self.assertEqual((first.score, first.closed), ((0, 0), False))
        self.assertEqual((self.the_room is closed, self.the_room.phase), (False, "playing"))

    def test_a_kicked_player_is_not_shown_a_win(self):
        first, second = self.pair()
        kick = Refusal(Code.KICKED, "Out.", fatal=True)
        self.world.server.expel(self.the_room.players[0], kick)
        self.world.run()
        self.assertEqual((first.score, first.closed, second.score), ((0, 5), True, (5, 0)))

    def test_it_is_hung_up_on_when_the_server_will_not_have_it(self):
        self.build(limits=Limits(connections=1))
        first, second = self.pair()
        self.assertEqual((first.closed, second.closed), (False, True))
        self.world.stop()
        self.assertTrue(first.closed)

        self.build()
        self.world.server.admission.password = "sesame"
        self.assertTrue(self.arrive(Pong()).closed)
        self.assertEqual(self.world.server.connections, {})

        self.build(games=[])
        self.assertTrue(self.arrive(Pong()).closed)
