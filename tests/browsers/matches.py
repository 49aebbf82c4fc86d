"""Whole matches in Firefox and WebKitGTK, against a TCP client and a real daemon."""

from selenium.webdriver import ActionChains, Keys

from tests.browsers import webdriver
from tests.e2e.harness import Daemon, Socket


class Matches:
    def start(self, game, **options):
        self.press("New room", f"[data-game={game}]")
        for name, value in options.items():
            field = self.find(f"[name=field-{name}]")
            field.send_keys(Keys.END, Keys.BACKSPACE * 5, str(value))
        self.press("Create")
        friend = Socket(self, self.daemon.port)
        friend.hello("Bo")
        friend.send("join", room=self.find(".share .code").text)
        friend.send("ready")
        self.expect_text(".seats", "Bo")
        self.photograph(f"{game}-room")
        self.press("Ready")
        return friend

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def test_tictactoe_by_mouse_and_keys_with_chat_a_reload_and_back(self):
        friend = self.start("tictactoe")

        def reply(step, row, col):
            ask = friend.until("state", step=step)["ask"]
            friend.send("act", ask=ask, action={"row": row, "col": col})
            self.until(lambda: self.count(".square.open") == 8 - step)

        self.click(".square.open")
        reply(1, 1, 0)
        self.keys(Keys.ENTER, "best of 3", Keys.ENTER, Keys.ESCAPE)
        self.expect_text(".log", "Ada best of 3")
        self.keys("8")
        reply(3, 1, 1)
        self.reload()
        self.expect_text(".log", "Ada best of 3")
        self.photograph("tictactoe")
        self.click(".square.open")
        self.expect_text(".results h2", "You win!")
        self.photograph("results")
        self.driver.back()
        self.find(".lobby")
        self.photograph("lobby")

    def test_a_deal_of_6_nimmt_against_a_bot(self):
        self.press("New room", "[data-game=nimmt]")
        deals = self.find("[name=field-max_deals]")
        deals.send_keys("0")
        self.expect_text("dialog .fault", "Most deals must be")
        deals.send_keys(Keys.BACKSPACE, "1")
        self.press("Create")
        self.press("+ Easy bot")
        self.press("Ready")
        self.find(".hand .card:enabled")
        self.photograph("nimmt")

        def play():
            if self.count(".nimmt button:enabled"):
                self.keys(Keys.ARROW_RIGHT)
            self.keys(Keys.SPACE)
            return self.count(".results")

        self.until(play)
        self.assertEqual(self.count(".results tbody tr"), 2)

    def test_pong_by_keys_and_mouse_to_the_last_point(self):
        friend = self.start("pong", points=2)
        court = self.find("canvas")
        ActionChains(self.driver).key_down("a").perform()
        while friend.until("state")["view"]["paddles"][0] != 50:
            pass
        ActionChains(self.driver).key_up("a").perform()
        self.photograph("pong")
        edge = court.size["width"] // 2 - 2
        ActionChains(self.driver).move_to_element_with_offset(court, edge, 0).perform()
        while friend.until("state")["view"]["paddles"][0] != 750:
            pass
        results = friend.until("over")["results"]
        self.assertEqual(max(result["score"] for result in results), 2)
        self.expect_text(".results h2", "You win!" if results[0]["rank"] == 1 else "Bo wins")

    def test_the_page_is_back_in_its_seat_after_a_restart(self):
        self.press("With bots", "[data-game=tictactoe]")
        self.click(".square.open")
        self.until(lambda: self.count(".square.open") == 7)
        self.daemon.stop()
        self.find(".offline")
        Daemon(self, "--web-port", self.web_port, state_dir=self.daemon.state_dir)
        self.until(lambda: not self.count(".offline"))
        self.click(".square.open")
        self.until(lambda: self.count(".square.open") == 5)


class FirefoxTests(Matches, webdriver.WebDriverCase):
    launch = staticmethod(webdriver.firefox)


class WebKitTests(Matches, webdriver.WebDriverCase):
    launch = staticmethod(webdriver.webkit)
