from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import finish, start
from twistedgames.api import Ask, Illegal
from twistedgames.engine.inputs import Arrival
from twistedgames.engine.match import tell
from twistedgames.games.quiz import Pick, QuizOptions, Standing, game
from twistedgames.games.quiz.sheet import built_in

SHEET = "Is {1} <b>bold</b>?,{0},no,maybe,A\nSecond?,yes,no,B\nThird?,yes,no,A\n"


def wait(match):
    return match.elapse(match.deadline_ms)


def asking(seats, **options):
    match = start(game, seats, **{"questions": SHEET, **options})
    wait(match)
    return match


def answer(match, seat, choice, ms):
    match.elapse(ms)
    return match.answer(seat, Pick(choice))


class QuizTests(SynchronousTestCase):
    def test_a_question_is_read_asked_answered_and_followed_by_the_standings(self):
        match, seen = start(game, 2, questions=SHEET, count=1, seconds=9, pause=7), []
        while match.result is None:
            view = match.view(None)
            seen.append((view.phase, match.pending, len(view.choices), view.right))
            wait(match)
        self.assertEqual(
            seen,
            [
                ("reading", Ask((), 3), 0, None),
                ("asking", Ask((0, 1), 9), 3, None),
                ("answer", Ask((), 7), 3, 0),
                ("standings", Ask((), 8), 3, 0),
            ],
        )
        self.assertEqual(match.view(0).phase, "standings")

    def test_a_right_answer_scores_from_1000_down_to_half(self):
        match = asking(5)
        for seat, choice, ms in ((2, 0, 0), (3, 1, 10), (1, 0, 5000), (0, 0, 19_999)):
            answer(match, seat, choice, ms)
        self.assertEqual(wait(match), ["Question 1: the answer is A. 3 of 5 had it, {2} first"])
        view = match.view(3)
        table = [(each.seat, each.rank, each.score) for each in view.top]
        self.assertEqual(table, [(2, 1, 1000), (1, 2, 875), (0, 3, 501), (3, 4, 0), (4, 4, 0)])
        self.assertEqual((view.picked, view.pick, match.view(4).pick), ((3, 1, 0), 1, None))

    def test_a_view_has_the_top_seven_and_ones_own_place(self):
        match = asking(64)
        for seat in range(64):
            answer(match, seat, 0, 100 * seat)
        view = match.view(40)
        self.assertEqual([each.seat for each in view.top], list(range(7)))
        self.assertEqual((view.own, view.playing), (Standing(40, 41, 900, 900, 1), 64))

    def test_a_streak_ends_with_a_wrong_answer(self):
        match, streaks = asking(1), []
        for choice in (0, 1, 1):
            answer(match, 0, choice, 0)
            streaks.append(match.view(0).own.streak)
            for _ in range(3):
                match.result or wait(match)
        self.assertEqual((streaks, match.result.scores), ([1, 2, 0], (2000,)))

    def test_a_questions_own_time_replaces_the_rooms(self):
        match = asking(1, questions="Question,A,B,Correct,Seconds\nWell?,yes,no,A,60")
        answer(match, 0, 0, 30_000)
        self.assertEqual(match.view(0).own.score, 750)

    def test_a_choice_that_is_not_there_is_refused(self):
        self.assertRaises(Illegal, asking(1).answer, 0, Pick(3))

    def test_a_latecomer_gets_the_open_question_and_not_a_leavers_score(self):
        match = asking(2)
        answer(match, 0, 0, 0)
        answer(match, 1, 0, 0)
        for _ in range(3):
            wait(match)
        match.leave(0)
        match.join(Arrival("Late"))
        answer(match, 1, 0, 100)
        answer(match, 0, 1, 10_000)
        self.assertEqual(match.view(0).own, Standing(0, 2, 750, 750, 1))

    def test_nobody_waits_for_a_presenter(self):
        match = asking(2)
        answer(match, 1, 0, 0)
        match.command(0, "present")
        view = match.view(0)
        self.assertEqual((view.phase, view.presenting, view.own), ("answer", True, None))
        self.assertEqual([each.seat for each in view.top], [1])

    def test_a_presenter_has_no_place(self):
        match = asking(3)
        match.command(1, "present")
        while match.result is None:
            wait(match)
        self.assertEqual(match.result.ranks, (1, 0, 1))

    def test_answers_and_standings_wait_for_a_leader_who_presents(self):
        match, seen = asking(2), []
        match.command(0, "present")
        for _ in range(4):
            match.command(0, "next")
            seen.append((match.view(1).phase, match.pending.seconds))
        self.assertEqual(
            seen, [("answer", 300), ("standings", 300), ("reading", 3), ("asking", 20)]
        )

    def test_nobody_else_sets_the_pace_not_even_in_the_leaders_seat(self):
        match = asking(2)
        match.leave(0)
        match.join(Arrival("Late"))
        for seat in (0, 1):
            match.command(seat, "present")
            self.assertRaises(Illegal, match.command, seat, "next")
        wait(match)
        self.assertEqual(match.pending, Ask((), 5))

    def test_a_leader_who_plays_cannot_cut_the_others_short(self):
        match = asking(2)
        answer(match, 0, 0, 0)
        self.assertRaises(Illegal, match.command, 0, "next")
        answer(match, 1, 0, 0)
        match.command(0, "next")
        self.assertEqual(match.view(1).phase, "standings")

    def test_the_hosts_text_is_in_views_as_it_was_and_in_no_story(self):
        match = asking(2)
        view = match.view(None)
        self.assertEqual((view.question, view.choices[0]), ("Is {1} <b>bold</b>?", "{0}"))
        told = tell(answer(match, 0, 0, 0) or wait(match)[0], ["Ada", "Bo"])
        self.assertEqual(told, "Question 1: the answer is A. 1 of 2 had it, Ada first")

    def test_a_file_is_asked_whole_and_in_order_unless_shuffled(self):
        sheet = "".join(f"Number {n}?,yes,no,A\n" for n in range(25))
        plain, mixed = (start(game, questions=sheet, shuffle=on).rules.deck for on in (False, True))
        self.assertEqual([each.text for each in plain], [f"Number {n}?" for n in range(25)])
        self.assertNotEqual(mixed, plain)
        self.assertEqual(set(mixed), set(plain))

    def test_ten_of_the_sixty_built_in_questions_are_drawn(self):
        one, other = (set(start(game, seed=seed).rules.deck) for seed in (1, 2))
        self.assertEqual((len(one), len({each.text for each in built_in()})), (10, 60))
        self.assertNotEqual(one, other)
        self.assertLess(max(Counter(each.right for each in built_in()).values()), 18)

    def test_a_bad_file_refuses_the_options(self):
        self.assertRaises(Illegal, QuizOptions, questions="Well?,yes,no,C")


class BotTests(SynchronousTestCase):
    def test_a_bot_is_scored_as_if_it_took_half_the_time(self):
        match = asking(1)
        match.join(Arrival("Bot", bot=True))
        answer(match, 1, 0, 0)
        answer(match, 0, 0, 9000)
        self.assertEqual([each.score for each in match.view(0).top], [775, 750])

    def test_hard_knows_most_of_the_built_in_questions_and_easy_about_half(self):
        match = start(game, 2, count=60)
        finish(match, ["easy", "hard"])
        easy, hard = (score // 1000 for score in match.result.scores)
        self.assertIn(easy, range(20, 38))
        self.assertIn(hard, range(48, 60))
