from collections import Counter
from random import Random

import msgspec
from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import finish, start, stories
from twistedgames.api import Ask, Illegal, Over
from twistedgames.games.nimmt import Choice, NimmtOptions, Play, bull_heads, game


def table(rows, *hands, **options):
    """Rules in the middle of a deal, which ends with these hands."""
    rules = start(game, len(hands), **options).rules
    rules.rows, rules.hands = [*rows], [[*hand] for hand in hands]
    rules.seen = sorted(card for row in rows for card in row)
    rules.turn = 11 - len(hands[0])
    return rules


def play(rules, *cards):
    return rules.step({seat: Choice(card=card) for seat, card in enumerate(cards)})


ROWS = [(80,), (20,), (40,), (60,)]


class DeckTests(SynchronousTestCase):
    def test_bull_heads(self):
        self.assertEqual([bull_heads(card) for card in (55, 11, 10, 5, 1)], [7, 5, 3, 2, 1])
        self.assertEqual(sum(map(bull_heads, range(1, 105))), 171)

    def test_ten_seats_use_the_whole_deck(self):
        match = start(game, 10)
        hands = [match.view(seat).hand for seat in range(10)]
        rows = match.view(None).rows
        self.assertEqual([len(cards) for cards in (*hands, *rows)], [10] * 10 + [1] * 4)
        self.assertEqual(sorted(sum((*hands, *rows), ())), list(range(1, 105)))
        self.assertEqual(match.pending, Ask(tuple(range(10))))


class TurnTests(SynchronousTestCase):
    def test_cards_go_in_rising_order_after_the_closest_lower_end(self):
        rules = table(ROWS, [45, 1], [41, 2], [104, 3])
        self.assertEqual(
            play(rules, 45, 41, 104),
            ["{1} plays 41 on row 3", "{0} plays 45 on row 3", "{2} plays 104 on row 1"],
        )
        view = rules.view(0)
        self.assertEqual(view.rows, ((80, 104), (20,), (40, 41, 45), (60,)))
        self.assertEqual((view.hand, view.heads, view.turn), ((1,), (0, 0, 0), 10))

    def test_a_sixth_card_takes_the_five(self):
        rules = table([(80,), (20, 21, 22, 23), (40,), (60,)], [26, 1], [25, 2])
        story = play(rules, 26, 25)
        self.assertEqual(story[1], "{0} plays 26 and takes row 2 (20 21 22 23 25): 12 heads")
        view = rules.view(None)
        self.assertEqual((view.rows[1], view.heads), ((26,), (12, 0)))
        self.assertEqual(view.last.plays[1], Play(0, 26, 1, (20, 21, 22, 23, 25), 12))

    def test_the_owner_of_a_card_below_every_row_is_asked_for_any_row(self):
        rules = table(ROWS, [7, 1], [5, 2])
        play(rules, 7, 5)
        self.assertEqual(rules.pending(), Ask((1,)))
        view = rules.view(None)
        self.assertEqual((view.choosing, view.chooser, view.revealed), ("row", 1, (7, 5)))
        rules.step({1: Choice(row=0)})
        view = rules.view(None)
        self.assertEqual((view.rows, view.heads), (((5, 7), (20,), (40,), (60,)), (0, 3)))
        self.assertEqual((view.choosing, view.chooser, view.revealed), ("card", None, ()))

    def test_illegal_choices_name_their_fault(self):
        def refusal(choice):
            return str(self.assertRaises(Illegal, rules.check, 1, choice))

        rules = table(ROWS, [7, 1], [5, 2])
        self.assertEqual(refusal(Choice(card=7)), "You do not hold the 7.")
        for choice in (Choice(), Choice(row=0), Choice(card=5, row=0)):
            self.assertIn("Choose a card", refusal(choice))
        play(rules, 7, 5)
        for choice in (Choice(), Choice(card=2), Choice(card=2, row=0)):
            self.assertIn("choose a row", refusal(choice))

    def test_types_bound_cards_rows_and_options(self):
        for kind, fields in [
            (Choice, {"card": 0}),
            (Choice, {"card": 105}),
            (Choice, {"row": 4}),
            (NimmtOptions, {"max_heads": 10_001}),
            (NimmtOptions, {"max_deals": 0}),
        ]:
            self.assertRaises(msgspec.ValidationError, msgspec.convert, fields, kind)


class EndTests(SynchronousTestCase):
    def last_turn(self, heads, **options):
        rules = table(ROWS, [21], [41], [61], **options)
        rules.heads = heads
        play(rules, 21, 41, 61)
        return rules

    def test_below_the_limit_the_deck_is_dealt_again(self):
        view = self.last_turn([65, 0, 0]).view(0)
        self.assertEqual((view.deal, view.turn, len(view.hand)), (2, 1, 10))
        self.assertEqual(view.seen, tuple(sorted(sum(view.rows, ()))))
        self.assertEqual((view.last.deal, view.last.turn, view.last.rows), (1, 10, tuple(ROWS)))

    def test_at_the_limit_fewest_heads_wins_and_ties_share(self):
        self.assertEqual(self.last_turn([66, 9, 9]).pending(), Over((3, 1, 1), (66, 9, 9)))

    def test_the_deal_is_played_out_past_the_limit(self):
        match = start(game, 10, max_heads=1)
        finish(match, ["easy"] * 10)
        self.assertEqual((match.view(0).last.deal, match.view(0).last.turn), (1, 10))

    def test_max_deals_ends_it(self):
        match = start(game, max_heads=10_000, max_deals=3)
        story = finish(match, ["easy"] * 2)
        self.assertEqual(sum(" plays " in sentence for sentence in story), 60)
        self.assertEqual(story[-1].split(":")[0], "Heads after deal 3")


class ViewTests(SynchronousTestCase):
    def test_successive_views_tell_every_card_and_every_head(self):
        match = start(game, 5)
        turns = {}
        for _ in stories(match, ["easy"] * 5):
            view = match.view(None)
            if view.last and (view.last.deal, view.last.turn) not in turns:
                turns[view.last.deal, view.last.turn] = view.last
                rows = [*view.last.rows]
                for move in view.last.plays:
                    self.assertIn(move.took, [(), rows[move.row]])
                    rows[move.row] = (move.card,) if move.took else (*rows[move.row], move.card)
                if view.deal == view.last.deal:
                    self.assertEqual(tuple(rows), view.rows)
        self.assertEqual(len(turns), 10 * view.deal)
        heads = Counter()
        for turn in turns.values():
            heads.update({move.seat: move.heads for move in turn.plays})
        self.assertEqual(tuple(heads[seat] for seat in range(5)), match.result.scores)

    def test_seen_is_all_that_has_been_face_up(self):
        rules = table(ROWS, [7, 1], [5, 2])
        play(rules, 7, 5)
        rules.step({1: Choice(row=0)})
        self.assertEqual(rules.view(None).seen, (5, 7, 20, 40, 60, 80))

    def test_no_view_or_story_depends_on_a_hidden_card(self):
        one, other = table(ROWS, [7, 1], [5, 2]), table(ROWS, [7, 1], [5, 99])
        for actions in ({0: Choice(card=7), 1: Choice(card=5)}, {1: Choice(row=0)}):
            self.assertEqual(one.step(actions), other.step(actions))
            for seat in (0, None):
                self.assertEqual(one.view(seat), other.view(seat))
        self.assertNotEqual(one.view(1), other.view(1))


class BotTests(SynchronousTestCase):
    def test_both_take_a_cheap_row(self):
        rules = table([(50, 55), (61,), (66, 77), (88, 99)], [3, 100], [101, 102])
        play(rules, 3, 101)
        for bot in game.bots.values():
            self.assertEqual(bot(rules.view(0), 0, Random(0)), Choice(row=1))

    def test_hard_keeps_away_from_a_full_row(self):
        rules = table([(11, 22, 33, 44, 55), (5,), (70,), (90,)], [56, 71, 91], [1, 2, 3])
        self.assertNotEqual(game.bots["hard"](rules.view(0), 0, Random(0)).card, 56)

    def test_hard_pays_a_little_more_for_a_row_to_make_an_opponent_pay_a_lot(self):
        rules = table([(11, 22, 33, 44, 55), (60,), (71,), (90,)], [3], [62])
        play(rules, 3, 62)
        self.assertEqual(game.bots["hard"](rules.view(0), 0, Random(0)), Choice(row=1))

    def test_hard_plays_a_legal_deal_at_the_smallest_and_largest_table(self):
        for seats in (2, 10):
            match = start(game, seats, max_deals=1)
            finish(match, ["hard"] + ["easy"] * (seats - 1))
            self.assertEqual(match.view(0).hand, ())
