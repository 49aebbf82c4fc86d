"""Screens, and the lobby's list of who is here."""

from tests.groups.support import GroupCase
from tests.support import types


def names(peer):
    return [(each["name"], each.get("game")) for each in peer.last("people")["people"]]


class ScreenTests(GroupCase):
    def test_it_sees_what_a_spectator_does_unseen_and_without_the_chat(self):
        ada, _ = self.match("nimmt", "Ada", "Bo")
        eve, screen = self.spectator(ada.code), self.player("Ada", screen=True)
        ada.say("lock")
        screen.say("watch", room=ada.code)
        ada.say("chat", text="Psst")
        self.assertEqual((screen.state["view"], screen.all("chat")), (eve.state["view"], []))
        self.assertEqual((ada.room["spectators"], len(ada.room["members"])), (1, 3))
        self.assertEqual((screen.key, len(self.store._store.players)), ("", 3))
        for kind in ("join", "chat", "transfer"):
            self.assertRefused(screen.say(kind, room=ada.code, text="Hi"), "hello_first", "screen")

    def test_it_does_not_inherit_the_room(self):
        [ada], screen = self.room("nimmt", "Ada"), self.player("Wall", screen=True)
        screen.say("watch", room=ada.code)
        ada.say("leave")
        self.assertRefused(screen.take(), "room_closed")

    def test_it_does_not_keep_a_tournament_open(self):
        ada, screen = self.player("Ada"), self.player("Wall", screen=True)
        code = self.ask(ada, "create", game="pong", tournament="league")["code"]
        self.assertEqual(self.ask(screen, "watch", room=code)["type"], "tournament")
        ada.hang_up()
        self.world.run(901)
        self.assertTrue(screen.last("tournament")["closed"])

    def test_it_needs_the_password(self):
        self.world.server.admission.password = "sesame"
        self.assertRefused(self.player("Wall", screen=True).take(), "bad_password")
        self.assertEqual(
            types(self.player("W", screen=True, password="sesame").take()), ["welcome"]
        )


class PeopleTests(GroupCase):
    def test_the_lobby_is_kept_current_and_a_room_is_left_in_peace(self):
        bo = self.player("bo")
        bo.say("who")
        [ada] = self.room("pong", "Ada")
        self.player("Wall", screen=True), self.player("Robot", bot=True)
        self.world.run(2)
        self.assertEqual(names(bo), [("Ada", "pong"), ("bo", None)])
        bo.say("watch", room=ada.code)
        self.player("Cy")
        self.world.run(5)
        self.assertNotIn("people", types(bo.take()))
        bo.say("leave")
        self.assertEqual(len(names(bo)), 3)

    def test_a_crowd_is_counted_and_costs_nothing_while_it_is_idle(self):
        self.world.server.limits.listed_people = 5
        peers = [self.player(f"P{n}") for n in range(60)]
        for peer in peers:
            peer.post("who")
        peers.pop().hang_up()
        self.world.run(3)
        self.assertEqual({(len(names(p)), p.last("people")["total"]) for p in peers}, {(5, 59)})
        heard = sum(len(peer.raw) for peer in peers)
        self.world.run(60)
        self.assertEqual(sum(len(peer.raw) for peer in peers), heard)
