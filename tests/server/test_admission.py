from ipaddress import ip_network

from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from tests.support import ServerCase, types
from twistedgames.server.access.addresses import behind_proxies
from twistedgames.server.limits import Limits
from twistedgames.server.ports.archive import Ban
from twistedgames.server.timing import rate_limit


class AdmissionCase(ServerCase):
    def come_from(self, address):
        self.world.network.client_host = address

    def hello(self, name="Ada", **fields):
        """`welcome`, or the code of the error."""
        [answer, *_] = self.player(name, **fields).take()
        return answer.get("code", answer["type"])

    def knock(self):
        """The codes of the errors that a new connection gets before it has said anything."""
        return [message["code"] for message in self.connect().take()]


class PasswordTests(AdmissionCase):
    def setUp(self):
        self.build(limits=Limits(guess_burst=3))
        self.world.server.admission.password = "sésame"

    def test_it_is_asked_for_and_can_be_tried_again(self):
        peer = self.connect()
        self.assertRefused(peer.say("hello", protocol=1, name="Ada"), "bad_password", "needs")
        wrong = peer.say("hello", protocol=1, name="Ada", password="Sésame")
        self.assertRefused(wrong, "bad_password", "not this server's")
        self.assertRefused(peer.say("list"), "hello_first")
        right = peer.say("hello", protocol=1, name="Ada", password="se\u0301same ")
        self.assertEqual(types(right), ["welcome"])
        self.assertNotIn("same", "".join(self.world.log.lines))

    def test_a_key_does_not_stand_in_for_it(self):
        key = self.player("Ada", password="sésame").key
        self.assertEqual(self.hello(key=key), "bad_password")

    def test_past_the_limit_right_and_wrong_look_alike_until_time_has_passed(self):
        answers = [self.hello(password=guess) for guess in ("a", "b", "c", "d", "sésame")]
        self.assertEqual(answers, ["bad_password"] * 3 + ["too_fast"] * 2)
        self.come_from("192.0.2.99")
        self.assertEqual(self.hello(password="sésame"), "welcome")
        self.come_from("192.0.2.2")
        self.world.run(10)
        self.assertEqual(self.hello(password="sésame"), "welcome")

    def test_a_guesser_does_not_keep_a_classmate_from_their_seat(self):
        ada = self.player("Ada", password="sésame")
        ada.say("create", game="pong")
        ada.hang_up()
        for guess in "abcd":
            self.hello(password=guess)
        self.assertEqual(self.player("Ada", password="sésame", key=ada.key).room["seat"], 0)


class RoomCodeTests(AdmissionCase):
    def test_guessing_shuts_private_rooms_to_the_guesser_alone(self):
        self.build(limits=Limits(guess_burst=2))
        [hidden], [public] = self.room("nimmt", "Ada", private=True), self.room("nimmt", "Bo")
        self.come_from("2001:db8::1")
        for kind in ("join", "watch"):
            self.assertRefused(self.player("Eve").say(kind, room="AAAA"), "unknown_room")
        self.come_from("2001:db8::2")
        eve = self.player("Eve")
        missed, hit = eve.say("join", room="AAAA"), eve.say("join", room=hidden.code)
        self.assertRefused(missed, "too_fast")
        self.assertEqual(missed, hit)
        self.assertEqual(types(eve.say("join", room=public.code)), ["room"])
        self.come_from("2001:db8:1::1")
        self.assertEqual(types(self.player("Cy").say("join", room=hidden.code)), ["room"])


class ConnectionTests(AdmissionCase):
    def test_a_class_of_60_joins_and_reconnects_at_once_though_its_old_connections_linger(self):
        keys = [self.player(f"Pupil {number}").key for number in range(60)]
        for _ in range(3):
            peers = [self.connect() for _ in keys]
            for peer, key in zip(peers, keys, strict=True):
                peer.post("hello", protocol=1, name="Pupil", key=key)
            self.assertEqual([peer.key for peer in peers], keys)

    def test_one_address_has_its_share_and_gets_a_place_back_when_it_frees_one(self):
        self.build(limits=Limits(connections_per_address=2))
        first, _ = self.connect(), self.connect()
        self.assertEqual(self.knock(), ["server_full"])
        first.hang_up()
        self.assertEqual(self.knock(), [])
        self.come_from("192.0.2.99")
        self.assertEqual(self.knock(), [])

    def test_loopback_and_named_proxies_are_exempt_unless_the_operator_says_otherwise(self):
        self.build(limits=Limits(connections_per_address=1, connect_burst=1, new_player_burst=1))
        self.world.server.admission.proxies = [ip_network("10.0.0.0/8")]
        for address in ("127.0.0.1", "::1", "10.1.2.3"):
            self.come_from(address)
            self.assertEqual([self.hello() for _ in range(3)], ["welcome"] * 3)
        self.world.server.admission.exempt = []
        self.come_from("127.0.0.1")
        self.assertEqual(self.knock(), ["server_full"])

    def test_an_address_connects_only_so_often(self):
        self.build(limits=Limits(connect_burst=2))
        self.assertEqual([self.knock() for _ in range(3)], [[], [], ["too_fast"]])
        self.world.run(1)
        self.assertEqual(self.knock(), [])

    def test_an_address_makes_only_so_many_identities_and_the_old_ones_still_work(self):
        self.build(limits=Limits(new_player_burst=1))
        ada = self.player("Ada")
        ada.hang_up()
        self.assertEqual([self.hello(), self.hello(key="unknown")], ["too_fast"] * 2)
        self.assertEqual(self.hello(key=ada.key), "welcome")
        self.assertEqual(len(self.world.store.players), 1)

    def test_a_full_server_keeps_a_dropped_players_place(self):
        self.build(limits=Limits(connections=2))
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        self.assertEqual(self.knock(), ["server_full"])
        ada.hang_up()
        self.assertEqual(self.hello("Newcomer"), "server_full")
        squatters = [self.connect() for _ in range(5)]
        self.assertEqual(self.player("Ada", key=ada.key).room["seat"], 0)
        self.assertTrue(all(squatter.closed for squatter in squatters))

    def test_sockets_are_refused_unheard_only_after_players_are_refused_politely(self):
        sockets = self.world.server.sockets
        sockets.fit(8)
        self.assertEqual([self.knock() for _ in range(7)], [[]] * 6 + [["server_full"]])
        for _ in range(8):
            self.assertTrue(sockets.admits("192.0.2.2"))
            sockets.opened("192.0.2.2")
        self.assertFalse(sockets.admits("127.0.0.1"))
        sockets.closed("192.0.2.2")
        self.assertTrue(sockets.admits("127.0.0.1"))

    def test_one_address_cannot_take_every_socket(self):
        sockets = self.world.server.sockets
        while sockets.admits("192.0.2.2"):
            sockets.opened("192.0.2.2")
        self.assertTrue(7 * 60 <= sockets.open < 1000)
        self.assertTrue(sockets.admits("192.0.2.3"))

    def test_a_spectator_that_never_reads_skips_states_and_is_then_dropped(self):
        self.build(limits=Limits(slow_reader_seconds=5))
        ada, _ = self.match("pong", "Ada", "Bo", options={"points": 99})
        self.spectator(ada.code).transport.pauseProducing()
        self.world.run_until(lambda: self.world.log.named("player.disconnected"), within=120)
        [event] = self.world.log.named("player.disconnected")
        self.assertEqual((event["name"], event["reason"]), ("Eve", "too slow a reader"))
        self.assertGreater(self.world.server.counts.skipped_states, 4 * 30)


class BanTests(AdmissionCase):
    def ban(self, **terms):
        self.successResultOf(Deferred.fromCoroutine(self.bans.add(Ban(**terms))))

    @property
    def bans(self):
        return self.world.server.bans

    def test_bans_of_a_player_and_of_a_network_last_over_a_restart(self):
        ada = self.player("Ada")
        self.ban(player=int(ada.last("welcome")["player"]), reason="spam")
        self.ban(address="198.51.100.0/24")
        self.world.crash()
        self.world.start()
        self.assertRefused(self.player("Other", key=ada.key).take(), "banned", "spam")
        self.assertEqual(self.hello("Bo"), "welcome")
        self.come_from("198.51.100.7")
        self.assertEqual(self.knock(), ["banned"])

    def test_a_ban_runs_out(self):
        end = self.bans.now() + 600
        self.ban(address="192.0.2.2", expires=end)
        self.assertRefused(self.connect().take(), "banned", "10 min")
        self.bans.now = lambda: end
        self.assertEqual(self.knock(), [])


class DrainTests(AdmissionCase):
    def test_every_way_of_starting_a_match_is_refused(self):
        ada, bo = self.room("tictactoe", "Ada", "Bo")
        bo.say("ready")
        self.world.server.rooms.draining = True
        cy = self.player("Cy")
        for peer, kind in ((cy, "quick"), (cy, "create"), (ada, "ready"), (ada, "start")):
            self.assertRefused(peer.say(kind, game="tictactoe"), "draining", "maintenance")
        self.world.server.rooms.draining = False
        ada.say("ready")
        self.assertEqual(ada.room["phase"], "playing")

    def test_a_room_that_was_about_to_start_does_not_and_is_told_why(self):
        [ada] = self.room("tictactoe", "Ada")
        ada.say("ready")
        quick = [self.player(name) for name in ("Bo", "Cy")]
        for peer in quick:
            peer.say("quick", game="nimmt")
        self.world.server.rooms.draining = True
        ada.say("add_bot")
        self.world.run(11)
        self.assertEqual(self.world.log.named("match.started"), [])
        for peer in (ada, *quick):
            self.assertEqual(peer.last("error")["code"], "draining")
            self.assertFalse(peer.room["seats"][peer.room["seat"]]["ready"])

    def test_a_match_finishes_and_has_no_rematch(self):
        ada, _ = self.match("pong", "Ada", "Bo", options={"points": 1})
        self.world.server.rooms.draining = True
        self.world.run_until(lambda: self.world.log.named("match.over"), within=600)
        self.assertRefused(ada.say("ready"), "draining")


class OfferTests(AdmissionCase):
    def offer(self, *games, **defaults):
        self.world.server.games.enable(games, defaults)

    def test_the_operator_chooses_the_games_and_their_defaults(self):
        self.offer("pong", pong={"points": 3})
        ada = self.player("Ada")
        [game] = ada.last("welcome")["games"]
        self.assertEqual(game["options"][0]["default"], 3)
        self.assertRefused(ada.say("quick", game="nimmt"), "unknown_game", "are: pong.")
        for kind, options, points in (("quick", 0, 3), ("create", {}, 3), ("create", 7, 7)):
            ada.say(kind, game="pong", options={"points": options} if options else {})
            self.assertEqual(ada.room["options"], {"points": points})

    def test_a_withdrawn_game_keeps_its_match_and_takes_no_newcomers(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        self.offer("pong")
        games = self.player("Ada", key=ada.key).last("welcome")["games"]
        self.assertEqual([game["name"] for game in games], ["pong", "tictactoe"])
        self.assertRefused(self.player("Eve").say("watch", room=ada.code), "unknown_game")

    def test_bots_are_limited_over_all_rooms(self):
        self.build(limits=Limits(bots=2))
        [ada], [bo] = self.room("nimmt", "Ada"), self.room("nimmt", "Bo")
        ada.say("add_bot"), ada.say("add_bot")
        self.assertRefused(bo.say("add_bot"), "server_full", "2 bots")
        ada.say("leave")
        self.assertEqual(types(bo.say("add_bot")), ["room"])


class LogFieldTests(AdmissionCase):
    def test_a_line_about_a_player_in_a_match_says_who_from_where_and_which(self):
        ada, bo, cy = self.match("nimmt", "Ada", "Bo", "Cy")
        ada.hang_up()
        self.world.run(46)
        self.player("Ada", key=ada.key)
        cy.say("leave")
        for name in ("seat.stand_in", "turn.timed_out", "seat.reclaimed", "match.forfeited"):
            fields = self.world.log.named(name)[0]
            self.assertLessEqual({"player", "name"}, fields.keys(), name)
            about = (fields["address"], fields["room"], fields["match"])
            self.assertEqual(about, ("192.0.2.2", bo.code, 1), name)


class HelperTests(SynchronousTestCase):
    def test_a_forwarded_address_is_believed_only_as_far_as_named_proxies_vouch_for_it(self):
        proxies = [ip_network("10.0.0.0/8")]
        for peer, header, client in [
            ("192.0.2.1", ["203.0.113.9"], "192.0.2.1"),
            ("10.0.0.1", [], "10.0.0.1"),
            ("10.0.0.1", ["6.6.6.6, 203.0.113.9"], "203.0.113.9"),
            ("10.0.0.1", ["6.6.6.6", "203.0.113.9 , 10.0.0.2"], "203.0.113.9"),
            ("10.0.0.1", ["::ffff:203.0.113.9"], "203.0.113.9"),
            ("10.0.0.1", ['6.6.6.6, x" admin=true'], "10.0.0.1"),
        ]:
            self.assertEqual(behind_proxies(peer, header, proxies), client)

    def test_budgets_forget_who_owes_nothing_and_never_outgrow_their_bound(self):
        self.patch(rate_limit, "MAX_KEYS", 1000)
        limits = rate_limit.KeyedRateLimit()
        for second in range(3000):
            limits.take(second, second, 1, 1)
        self.assertLessEqual(len(limits), rate_limit.MIN_KEYS)
        for key in range(3000):
            limits.take(key, 5000, 1, 1)
        self.assertLessEqual(len(limits), 1000)
        self.assertTrue(limits.take(2999, 5000, 1, 1))
