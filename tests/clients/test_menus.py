import msgspec
import pygame
import segno

from tests.clients.driver import SERVER, WindowCase
from twistedgames.client import Address
from twistedgames.client.finder import Found
from twistedgames.wire.requests import AddBot, Create, Join, Quick, Say
from twistedgames_clients.ui import theme

WEB = "http://192.0.2.9:7480/"


def qr_code(link):
    return list(segno.make_qr(link).matrix_iter(border=3))


def qr_code_on_screen():
    paper = pygame.mask.from_threshold(pygame.display.get_surface(), (255, 255, 255), (1, 1, 1))
    area = max(paper.get_bounding_rects(), key=lambda rect: rect.w * rect.h)
    border = next(n for n in range(area.w) if not paper.get_at((area.x + n, area.y + n)))
    places = range(0, area.w, border // 3)
    return [tuple(1 - paper.get_at((area.x + x, area.y + y)) for x in places) for y in places]


class ArrivalTests(WindowCase):
    def test_a_newcomer_gives_a_name_and_an_address(self):
        ada = self.open()
        ada.press("return")
        self.assertEqual(ada.screen, "NameScreen")
        ada.type("  Ada   L ")
        ada.press("return")
        ada.type("Server.test")
        ada.press("return")
        self.assertEqual((ada.screen, ada.client.name), ("LobbyScreen", "Ada L"))

    def test_the_command_line_waits_for_a_name(self):
        ada = self.open("TicTacToe", *SERVER)
        ada.type("Ada")
        ada.click("Continue")
        self.assertEqual((ada.screen, ada.client.room.game), ("RoomScreen", "tictactoe"))

    def test_a_bad_address_is_explained(self):
        ada = self.open("--name", "Ada")
        ada.type("attic:99999")
        ada.press("return")
        self.assertIn("port from 1 to 65535", ada.text)
        self.assertIsNone(ada.app.connector.connection)

    def test_a_server_that_was_found_is_one_click_away(self):
        ada = self.open("--name", "Ada")
        facts = {"players": 7, "ping": 0.012, "password": False, "version": "1", "id": "x"}
        ada.finder.servers = [Found(address=self.world.address, name="attic", **facts)]
        self.assertIn("attic server.test:7420 7 players 12 ms", ada.text)
        self.assertTrue(ada.finder.searching)
        ada.click("server server.test:7420")
        self.assertEqual(ada.screen, "LobbyScreen")
        self.assertFalse(ada.finder.searching)

    def test_the_next_start_offers_the_last_server_and_is_the_same_player(self):
        first = self.online()
        player = first.client.welcome.player
        first.close()
        self.world.run(2)
        again = self.open()
        again.click("recent server.test:7420")
        self.assertEqual((again.client.name, again.client.welcome.player), ("Ada", player))

    def test_a_server_is_known_under_a_new_address(self):
        ada = self.online()
        player = ada.client.welcome.player
        for address in (Address("other.test"), self.world.address):
            ada.app.connector.connect(address)
            ada.wait()
            self.assertEqual(ada.client.welcome.player, player)

    def test_two_windows_are_two_players(self):
        first, second = self.online(), self.online()
        self.assertNotEqual(first.client.welcome.player, second.client.welcome.player)
        self.assertEqual(first.screen, "LobbyScreen")

    def test_a_new_name_keeps_the_identity(self):
        ada = self.online()
        player = ada.client.welcome.player
        ada.click("Change name")
        ada.type(" L")
        ada.press("return")
        self.assertEqual((ada.client.name, ada.client.welcome.player), ("Ada L", player))

    def test_a_host_is_told_what_to_give_out_and_is_asked_before_stopping(self):
        ada = self.open("--name", "Ada")
        ada.click("Host a game")
        self.assertIn("In this app 192.0.2.1:7420", ada.text)
        ada.press("escape")
        self.assertTrue(ada.daemon.running)
        ada.click("Stop it")
        self.assertEqual((ada.screen, ada.daemon.running), ("ServersScreen", False))

    def test_a_host_sees_the_link_its_qr_code_and_the_admin_command(self):
        ada = self.open("--name", "Ada", "--host")
        ada.client.welcome = msgspec.structs.replace(ada.client.welcome, web=WEB)
        ada.wait(0.3)
        self.assertIn("In a browser 192.0.2.9:7480 In this app 192.0.2.9:7420", ada.text)
        self.assertEqual(qr_code_on_screen(), qr_code(WEB))
        ada.click("Details")
        self.assertIn("twistedgames admin status", ada.text)

    def test_closing_the_window_on_guests_asks_first(self):
        ada = self.open("--name", "Ada", "--host", "tictactoe")
        ada.daemon.has_guests = True
        for _ in range(2):
            ada.post(pygame.QUIT)
            ada.wait()
        self.other("Bo", Quick("tictactoe"))
        self.assertIn("Stop your server?", ada.text)
        ada.press("return")
        self.assertEqual((ada.screen, ada.closed), ("PlayScreen", False))
        ada.post(pygame.QUIT)
        ada.click("Stop it")
        self.assertEqual((ada.closed, ada.daemon.running), (True, False))

    def test_a_host_who_is_alone_is_not_asked(self):
        ada = self.open("--name", "Ada", "--host")
        ada.post(pygame.QUIT)
        ada.wait()
        self.assertTrue(ada.closed)

    def test_a_server_that_cannot_start_says_why(self):
        ada = self.open("--name", "Ada")
        ada.daemon.trouble = "port 7420 is in use"
        ada.click("Host a game")
        self.assertIn("The server did not start: port 7420 is in use", ada.text)

    def test_room_and_watch_flags(self):
        code = self.other("Bo", Create("nimmt")).room.room
        self.assertEqual(self.online("--room", code.lower()).client.room.seat, 1)
        for flags in (("--room", code), ("nimmt",)):
            room = self.online(*flags, "--watch", name="Eve").client.room
            self.assertEqual((room.room, room.seat), (code, None))


class LobbyTests(WindowCase):
    def test_the_list_follows_the_rooms(self):
        ada = self.online()
        self.assertIn("No rooms yet", ada.text)
        code = self.other("Bo", Create("pong")).room.room
        ada.wait(1)
        self.assertIn(f"{code} Pong Bo 1 / 2 Waiting", ada.text)
        ada.click(f"Join {code}")
        self.assertEqual(ada.client.room.seat, 1)

    def test_arrows_reach_the_end_of_a_long_list(self):
        codes = [self.other(f"P{n}", Create("pong")).room.room for n in range(8)]
        ada = self.online()
        self.assertNotIn(codes[-1], ada.text)
        ada.tab_to(f"Join {codes[0]}")
        ada.press(*["down"] * 7, "return")
        self.assertEqual(ada.client.room.room, codes[-1])

    def test_quick_match_by_keyboard(self):
        bo = self.other("Bo", Quick("tictactoe"))
        ada = self.online()
        ada.press("left", "return")
        self.assertEqual((ada.screen, ada.client.room.room), ("PlayScreen", bo.room.room))

    def test_a_private_room_with_options(self):
        ada = self.online()
        for name in ("Pong", "Create room", "Points to win +", "Visibility +", "Create"):
            ada.click(name)
        self.assertEqual((ada.client.room.options, ada.client.room.private), ({"points": 6}, True))

    def test_a_code_in_any_case_and_a_wrong_one(self):
        code = self.other("Bo", Create("pong", private=True)).room.room
        ada = self.online()
        ada.click("code")
        ada.type("zzzz")
        ada.press("return")
        self.assertIn("There is no room 'ZZZZ'", ada.text)
        ada.press("u", mod=pygame.KMOD_CTRL)
        ada.type(code.lower())
        ada.press("return")
        self.assertEqual(ada.client.room.room, code)

    def test_a_long_welcome_message_can_be_read_whole(self):
        ada = self.online()
        motd = "Pizza is at eight. " * 20 + "\nBring a fork."
        ada.client.welcome = msgspec.structs.replace(ada.client.welcome, motd=motd)
        self.assertIn("Pizza is at eight.", ada.text)
        ada.click("Read all")
        self.assertIn("Bring a fork.", ada.text)


class RoomTests(WindowCase):
    def test_bots_come_and_go(self):
        ada = self.host("nimmt")
        for name in ("Add easy bot", "Add hard bot", "Remove 1"):
            ada.click(name)
        self.assertEqual([seat.level for seat in ada.client.room.seats], [None, "hard"])

    def test_options_step_and_stop_at_their_bounds(self):
        ada = self.host("nimmt")
        ada.tab_to("Most deals")
        seen = []
        for key in ("left", "right", "right", "left", "left"):
            ada.press(key)
            seen.append(ada.client.room.options["max_deals"])
        self.assertEqual(seen, [None, 1, 2, 1, None])

    def test_a_guest_sees_the_options_but_cannot_change_them_or_start(self):
        bo = self.other("Bo", Create("pong", {"points": 11}))
        ada = self.online("--room", bo.room.room)
        self.assertIn("Points to win 11", ada.text)
        self.assertEqual(
            [ada.app.controls.find(n) for n in ("Points to win", "Start now")], [None] * 2
        )

    def test_the_host_starts_without_whoever_is_not_ready(self):
        ada = self.host("nimmt")
        slow = self.other("Bo", Join(ada.client.room.room), AddBot())
        ada.click("Start now")
        self.assertEqual((ada.screen, slow.room.seat), ("PlayScreen", None))

    def test_a_namesakes_chat_has_its_own_name_and_colour(self):
        ada = self.host("nimmt")
        self.other("Ada", Join(ada.client.room.room), Say("it is me"))
        self.assertIn("Ada (2) it is me", ada.text)
        self.assertEqual(self.inks["Ada (2)"], theme.seat_colour(1))

    def test_chat_in_any_script(self):
        ada = self.host("nimmt")
        bo = self.other("李明", Join(ada.client.room.room), Say("مرحبا 大家好"))
        heard = []
        bo.subscribe(heard.append)
        ada.click("chat")
        ada.type("नमस्ते\x00")
        ada.press("return")
        self.assertIn("李明 مرحبا 大家好 Ada नमस्ते", ada.text)
        self.assertEqual([(line.name, line.text) for line in heard], [("Ada", "नमस्ते")])

    def test_the_link_is_on_screen_as_a_qr_code(self):
        ada = self.host("pong")
        ada.client.welcome = msgspec.structs.replace(ada.client.welcome, web=WEB)
        ada.wait()
        self.assertEqual(qr_code_on_screen(), qr_code(f"{WEB}#{ada.client.room.room}"))
