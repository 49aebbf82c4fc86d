from tests.support import ServerCase, types
from twistedgames.server.limits import Limits


def names(room):
    return [seat["name"] for seat in room["seats"]]


class QuickMatchTests(ServerCase):
    def quick(self, game, name):
        peer = self.player(name)
        peer.say("quick", game=game)
        return peer

    def test_a_full_room_starts_and_the_next_player_gets_another(self):
        ada, bo, cy = (self.quick(" Pong ", name) for name in ("Ada", "Bo", "Cy"))
        self.assertEqual([room["phase"] for room in bo.all("room")], ["waiting", "playing"])
        self.assertEqual(ada.code, bo.code)
        self.assertEqual((cy.room["phase"], names(cy.room)), ("waiting", ["Cy"]))

    def test_it_starts_ten_seconds_after_there_are_enough(self):
        ada = self.quick("nimmt", "Ada")
        self.world.run(30)
        self.quick("nimmt", "Bo")
        self.assertEqual(ada.room["starts_in"], 10)
        self.world.run(5)
        self.quick("nimmt", "Cy")
        self.world.run(4.9)
        self.assertEqual(ada.room["phase"], "waiting")
        self.world.run(0.2)
        self.assertEqual((ada.room["phase"], len(ada.room["seats"])), ("playing", 3))

    def test_the_countdown_stops_when_there_are_too_few_again(self):
        ada, bo = self.quick("nimmt", "Ada"), self.quick("nimmt", "Bo")
        bo.say("leave")
        self.world.run(30)
        self.assertEqual((ada.room["phase"], ada.room["starts_in"]), ("waiting", None))

    def test_it_takes_the_oldest_public_room_that_has_someone_in_it(self):
        self.room("nimmt", "Private", private=True)
        self.room("nimmt", "Gone")[0].hang_up()
        [old], _ = self.room("nimmt", "Old"), self.room("nimmt", "New")
        self.assertEqual(self.quick("nimmt", "Ada").code, old.code)

    def test_whoever_comes_back_meets_the_player_who_asked_meanwhile(self):
        ada = self.quick("pong", "Ada")
        ada.hang_up()
        bo = self.quick("pong", "Bo")
        ada = self.player("Ada", key=ada.key)
        self.world.run()
        self.assertEqual((ada.room["phase"], names(ada.room)), ("playing", ["Ada", "Bo"]))
        self.assertEqual(list(self.world.store.rooms), [bo.code])

    def test_whoever_comes_back_to_a_room_of_their_own_making_keeps_it(self):
        [ada] = self.room("pong", "Ada")
        ada.say("ready")
        ada.hang_up()
        self.quick("pong", "Bo")
        again = self.player("Ada", key=ada.key)
        self.world.run()
        self.assertEqual((again.code, names(again.room)), (ada.code, ["Ada", "Bo"]))

    def test_an_idle_host_cannot_keep_a_stranger_waiting_for_ever(self):
        [idler] = self.room("pong", "Idler")
        ada = self.quick("pong", "Ada")
        self.world.run(89)
        self.assertEqual(names(ada.room), ["Idler", "Ada"])
        self.world.run(2)
        self.quick("pong", "Bo")
        self.assertEqual((names(ada.room), ada.room["phase"]), (["Ada", "Bo"], "playing"))
        self.assertIn("not ready", idler.last("notice")["text"])

    def test_friends_may_take_their_time(self):
        ada, bo = self.room("pong", "Ada", "Bo")
        bo.say("ready")
        self.world.run(600)
        self.assertEqual(names(ada.room), ["Ada", "Bo"])

    def test_asking_twice_keeps_the_seat(self):
        ada = self.quick("pong", "Ada")
        code = ada.code
        [room] = ada.say("quick", game="pong")
        self.assertEqual((room["room"], names(room)), (code, ["Ada"]))


class RoomTests(ServerCase):
    def test_it_starts_when_enough_are_seated_and_all_are_ready(self):
        [ada] = self.room("nimmt", "Ada")
        ada.say("ready")
        bo = self.player("Bo")
        bo.say("join", room=f" {ada.code.lower()} ")
        self.world.run(30)
        self.assertEqual(ada.room["phase"], "waiting")
        self.assertEqual(types(bo.say("ready")), ["room", "room", "state"])

    def test_bad_requests_change_nothing(self):
        ada, bo = self.room("pong", "Ada", "Bo")
        [cy] = self.room("nimmt", "Cy")
        before = ada.room, cy.room
        for kind, fields, code, saying in [
            ("quick", {"game": "chess"}, "unknown_game", "chess"),
            ("join", {"room": "ZZZZ"}, "unknown_room", "ZZZZ"),
            ("join", {"room": ada.code}, "room_full", ada.code),
            ("create", {"game": "pong", "options": {"speed": 1}}, "unknown_option", "speed"),
            ("create", {"game": "pong", "options": {"points": 100}}, "bad_option", "Points to win"),
            ("configure", {"options": {"max_heads": "a"}}, "bad_option", "Heads that end"),
            ("add_bot", {"level": "godlike"}, "unknown_level", "easy, hard"),
            ("remove_bot", {"seat": 0}, "no_bot", ""),
            ("start", {}, "too_few", "2"),
            ("watch", {"room": cy.code}, "too_few", ""),
            ("act", {"ask": 1, "action": {}}, "no_match", ""),
        ]:
            self.assertRefused(cy.say(kind, **fields), code, saying)
        self.assertRefused(bo.say("add_bot"), "room_full")
        self.assertRefused(self.player("Di").say("ready"), "no_room")
        self.assertEqual((ada.room, cy.room), before)

    def test_only_the_host_sets_options_and_the_others_must_agree_again(self):
        ada, bo = self.room("pong", "Ada", "Bo", options={"points": 3})
        self.assertRefused(bo.say("configure", options={"points": 9}), "not_host")
        bo.say("ready")
        ada.say("configure", options={"points": 9})
        self.assertEqual(bo.room["options"], {"points": 9})
        self.assertFalse(bo.room["seats"][1]["ready"])

    def test_a_bot_on_the_protocol_stays_ready_when_the_options_change(self):
        [ada] = self.room("pong", "Ada")
        bot = self.player("Bot", bot=True)
        bot.say("join", room=ada.code)
        bot.say("ready")
        ada.say("configure", options={"points": 9})
        ada.say("ready")
        self.assertEqual(bot.room["phase"], "playing")

    def test_the_host_role_passes_on_and_the_empty_room_goes(self):
        ada, bo = self.room("nimmt", "Ada", "Bo")
        ada.say("add_bot")
        eve = self.spectator(ada.code)
        self.assertEqual(types(ada.say("leave")), ["rooms"])
        self.assertEqual((bo.room["host"], bo.room["seat"]), (0, 0))
        self.assertEqual(types(bo.say("configure", options={"max_heads": 9})), ["room"])
        bo.say("leave")
        self.assertEqual((names(eve.room), eve.room["host"]), (["Easy bot", "Eve"], 1))
        self.assertEqual(eve.say("leave")[0]["rooms"], [])
        self.assertEqual(self.world.store.rooms, {})

    def test_bots_come_and_go(self):
        [ada] = self.room("nimmt", "Ada")
        for level in (None, "HARD", "easy"):
            ada.say("add_bot", level=level)
        self.assertEqual(names(ada.room), ["Ada", "Easy bot", "Hard bot", "Easy bot 2"])
        ada.say("remove_bot", seat=2)
        ada.say("remove_bot")
        self.assertEqual(names(ada.room), ["Ada", "Easy bot"])

    def test_the_host_can_start_without_an_idler_who_then_watches(self):
        ada, idler, cy = self.room("nimmt", "Ada", "Idler", "Cy")
        cy.say("ready")
        ada.say("start")
        self.assertEqual((names(ada.room), cy.room["seat"]), (["Ada", "Cy"], 1))
        self.assertEqual((idler.room["seat"], idler.state["view"]["hand"]), (None, []))

    def test_a_dropped_player_keeps_a_seat_for_a_minute(self):
        ada, bo = self.room("pong", "Ada", "Bo")
        bo.hang_up()
        self.world.run(59)
        self.assertFalse(ada.room["seats"][1]["connected"])
        bo = self.player("Bo", key=bo.key)
        self.world.run(59)
        self.assertEqual(bo.room["seat"], 1)
        bo.hang_up()
        self.world.run(61)
        self.assertEqual(names(ada.room), ["Ada"])

    def test_nobody_changes_rooms_or_takes_a_seat_in_mid_match(self):
        ada, _ = self.match("nimmt", "Ada", "Bo")
        self.assertRefused(ada.say("quick", game="pong"), "in_match")
        self.assertRefused(ada.say("create", game="pong"), "in_match")
        self.assertRefused(ada.say("add_bot"), "in_match")
        self.assertRefused(self.player("Cy").say("join", room=ada.code), "in_match", "watch")

    def test_a_spectator_cannot_play_but_can_take_a_free_seat(self):
        [ada] = self.room("pong", "Ada")
        eve = self.spectator(ada.code)
        self.assertEqual((eve.room["seat"], ada.room["spectators"]), (None, 1))
        self.assertRefused(eve.say("ready"), "no_seat")
        eve.say("join", room=ada.code)
        self.assertEqual((eve.room["seat"], ada.room["spectators"]), (1, 0))

    def test_rooms_and_spectators_are_limited(self):
        self.build(limits=Limits(rooms=1, spectators=1))
        [ada] = self.room("pong", "Ada")
        self.spectator(ada.code)
        bo = self.player("Bo")
        self.assertRefused(bo.say("watch", room=ada.code), "room_full")
        self.assertRefused(bo.say("create", game="pong"), "server_full")

    def test_chat_reaches_the_room_alone_as_clean_text_at_a_limited_rate(self):
        ada, bo = self.room("pong", "Ada", "Bo")
        eve, outsider = self.spectator(ada.code), self.player("Cy")
        ada.say("chat", text="γειά\x1b\nσου")
        for peer in (ada, bo, eve):
            self.assertEqual(
                peer.last("chat"),
                {"type": "chat", "name": "Ada", "text": "γειά σου", "member": "1"},
            )
        self.assertIsNone(outsider.last("chat"))
        self.assertRefused(ada.say("chat", text="x" * 501), "bad_text", "500")
        for _ in range(20):
            ada.say("chat", text="spam")
        self.assertEqual((len(bo.all("chat")), ada.last("error")["code"]), (10, "too_fast"))


class RoomListTests(ServerCase):
    def test_it_is_kept_current_in_one_message_for_many_changes(self):
        reader = self.player("Reader")
        reader.say("list")
        [ada], _ = self.room("nimmt", "Ada"), self.room("pong", "Bo", private=True)
        ada.say("add_bot")
        self.world.run(1)
        [update] = reader.take()
        [room] = update["rooms"]
        self.assertEqual((room["room"], room["phase"], room["players"]), (ada.code, "waiting", 2))
        self.world.run(60)
        self.assertEqual(reader.take(), [])

    def test_it_stops_for_someone_who_enters_a_room(self):
        reader = self.player("Reader")
        reader.say("list")
        reader.say("create", game="pong")
        self.room("pong", "Ada")
        self.world.run(1)
        self.assertEqual(reader.take(), [])

    def test_a_crowd_of_readers_all_hear_in_the_end(self):
        readers = [self.player(f"Reader {number}") for number in range(55)]
        for reader in readers:
            reader.say("list")
        self.room("pong", "Ada")
        self.world.run(1)
        self.assertEqual({reader.last("rooms")["total"] for reader in readers}, {1})

    def test_the_cap_keeps_the_rooms_with_a_free_seat(self):
        self.build(limits=Limits(listed_rooms=1))
        self.match("tictactoe", "Ada", "Bo")
        [cy] = self.room("pong", "Cy")
        [listed] = self.player("Reader").say("list")
        self.assertEqual(
            ([room["room"] for room in listed["rooms"]], listed["total"]), ([cy.code], 2)
        )
