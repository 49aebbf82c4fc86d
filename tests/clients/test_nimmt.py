import re

from twisted.trial.unittest import SynchronousTestCase

from tests.clients.driver import WindowCase
from twistedgames.engine.match import Match
from twistedgames.games import nimmt
from twistedgames_clients.scenes.nimmt import layout
from twistedgames_clients.scenes.nimmt.animation import TurnAnimation


def answer(client):
    view = client.match.view
    client.match.act({"card": view.hand[-1]} if view.choosing == "card" else {"row": 0})


def turns(seats):
    """The views before and after each step of a deal."""
    match = Match(nimmt.game, seats, nimmt.NimmtOptions(max_deals=1), bytes(16))
    while match.waiting:
        before = match.view(None)
        for seat in match.waiting:
            hand = match.view(seat).hand
            match.answer(seat, nimmt.Choice(row=1) if before.revealed else nimmt.Choice(hand[0]))
        yield before, match.view(None)


def told(animation, now):
    """Each moment until the animation rests, and when that was."""
    moments = []
    while animation.moment:
        if not moments or moments[-1] is not animation.moment:
            moments.append(animation.moment)
        now += 0.02
        animation.advance(now)
    return moments, now


class PacingTests(SynchronousTestCase):
    def test_each_turn_is_told_card_by_card_from_the_old_table_to_the_new(self):
        animation, now = TurnAnimation(), 0
        for before, after in turns(10):
            animation.add(before, after, now)
            began = now
            moments, now = told(animation, now)
            if after.last != before.last:
                placed = [moment.placing.card for moment in moments if moment.placing]
                self.assertEqual(placed, sorted(play.card for play in after.last.plays))
                self.assertEqual(moments[0].heads, before.heads)
                self.assertEqual((moments[-1].rows, moments[-1].heads), (after.rows, after.heads))
                self.assertTrue(5 < now - began < 9, now - began)

    def test_a_backlog_is_hurried_but_all_told(self):
        animation = TurnAnimation()
        for before, after in turns(4):
            animation.add(before, after, 0)
        moments, seconds = told(animation, 0)
        self.assertEqual(sum(bool(moment.placing) for moment in moments), 40)
        self.assertLess(seconds, sum(moment.seconds for moment in moments) / 2)


class SceneTests(WindowCase):
    def test_a_click_plays_that_card_and_the_reveal_can_be_followed(self):
        ada, bo = self.duel("nimmt")
        card = ada.view.hand[9]
        ada.click_pixel(ada.on_stage(layout.hand_box(9, 10).centre))
        self.assertIn("Waiting for Bo", ada.text)
        other = bo.match.view.hand[-1]
        answer(bo)
        lines = []
        for _ in range(20):
            ada.wait(0.2)
            lines += re.findall(r"(\w+) plays (\d+)", ada.text)
        order = sorted([("Ada", str(card)), ("Bo", str(other))], key=lambda play: int(play[1]))
        self.assertEqual(list(dict.fromkeys(lines)), order)
        self.assertRegex(ada.text, r"Choose a card: the \d+ (would follow|is below)")

    def test_the_true_end_is_stated(self):
        for options, end in (
            ({}, "Ends at 66 heads"),
            ({"max_deals": 1}, "Ends after this deal"),
            ({"max_heads": 20, "max_deals": 3}, "Ends at 20 heads, or after deal 3"),
        ):
            ada, _ = self.duel("nimmt", options=options)
            self.assertIn(end, ada.text)

    def test_enter_plays_the_card_that_was_pointed_at_last(self):
        ada, _ = self.duel("nimmt")
        ada.press("right", "right")
        ada.point_at(layout.hand_box(7, 10).centre)
        ada.press("left", "return")
        self.assertEqual(ada.client.match.answer["card"], ada.view.hand[6])

    def test_a_deal_by_keyboard_whose_results_wait_for_the_last_reveal(self):
        ada, bo = self.duel("nimmt", options={"max_deals": 1})
        rows_taken = 0
        while not ada.client.match.over:
            if ada.tracker.scene.busy:
                hand = ada.view.hand
                ada.press("return")
                self.assertEqual((ada.view.hand, ada.client.match.answer), (hand, None))
            if ada.view.chooser == 0:
                self.assertIn("choose a row to take", ada.text)
                ada.press("down", "down", "return")
                self.assertEqual(ada.view.last.plays[0].row, 2)
                rows_taken += 1
            else:
                ada.press("return")
                answer(bo)
                ada.wait()
        self.assertGreater(rows_taken, 0)
        ada.wait(2.5, 5)
        self.assertEqual(ada.screen, "PlayScreen")
        ada.until(lambda: ada.screen == "ResultsScreen")
