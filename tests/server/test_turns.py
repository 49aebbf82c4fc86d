from tests.support import ServerCase, types

ADA_WINS_SECOND = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 2), (1, 2)]


def first_wins(first, second):
    for col in range(2):
        first.act(row=0, col=col)
        second.act(row=1, col=col)
    second.take()
    return first.act(row=0, col=2)


def taken(peer):
    return sum(cell is not None for row in peer.state["view"]["board"] for cell in row)


class TurnTests(ServerCase):
    def test_a_match_from_first_ask_to_result(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        eve = self.spectator(ada.code)
        self.assertEqual([peer.state["ask"] for peer in (ada, bo, eve)], [1, None, None])
        self.assertEqual(types(first_wins(ada, bo)), ["state", "over", "room"])
        self.assertEqual([state["step"] for state in eve.all("state")], list(range(6)))
        results = [(result["name"], result["rank"]) for result in eve.last("over")["results"]]
        self.assertEqual((results, eve.room["phase"]), ([("Ada", 1), ("Bo", 2)], "over"))

    def test_bad_moves_are_named_and_leave_the_ask_open(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.act(row=0, col=0)
        centre = {"row": 1, "col": 1}
        self.assertRefused(ada.say("act", ask=1, action=centre), "late")
        self.assertRefused(ada.say("act", ask=2, action=centre), "not_asked", "not your turn")
        self.assertRefused(bo.say("act", ask=3, action=centre), "not_asked")
        self.assertRefused(bo.say("input", seq=1, action=centre), "not_asked", "act")
        self.assertRefused(bo.act(row=0, col=0), "illegal")
        self.assertRefused(bo.act(row=3, col=0), "bad_action", "Row")
        self.assertRefused(bo.act(row=1), "bad_action", "Col")
        self.assertEqual(types(bo.act(**centre)), ["state"])
        self.assertEqual(taken(ada), 2)

    def test_a_sealed_answer_is_final_and_others_learn_only_that_it_is_in(self):
        ada, bo = self.match("nimmt", "Ada", "Bo")
        first, second = ada.state["view"]["hand"][:2]
        bo.take()
        [state] = ada.act(card=first)
        self.assertEqual(
            (state["ask"], state["waiting"], state["answer"]["card"]), (None, [1], first)
        )
        self.assertEqual(bo.take(), [{"type": "answered", "step": 0, "seat": 0}])
        self.assertRefused(ada.say("act", ask=1, action={"card": second}), "repeated")

    def test_a_bot_answers_at_the_deadline_for_that_turn_only(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        self.assertEqual(bo.state["deadline"], 45)
        self.world.run(44)
        self.assertEqual((taken(bo), self.spectator(ada.code).state["deadline"]), (0, 1))
        self.world.run(2)
        self.assertEqual(taken(bo), 1)
        self.assertIn("time ran out", ada.last("notice")["text"])
        self.world.run(45 + 30)
        self.assertEqual((taken(bo), ada.state["ask"]), (2, 3))

    def test_a_match_against_the_daemons_bots_ends(self):
        [ada] = self.room("nimmt", "Ada", options={"max_deals": 1})
        ada.say("add_bot")
        ada.say("add_bot")
        ada.say("ready")
        while not ada.last("over"):
            view = ada.state["view"]
            ada.act(**({"row": 0} if view["choosing"] == "row" else {"card": view["hand"][0]}))
        scores = [result["score"] for result in ada.last("over")["results"]]
        self.assertEqual(scores, ada.state["view"]["heads"])

    def test_rematches_add_up(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        self.world.run(3)
        first_wins(ada, bo)
        ada.say("ready")
        self.assertEqual(ada.room["phase"], "over")
        bo.say("ready")
        self.assertEqual((taken(ada), ada.room["phase"]), (0, "playing"))
        self.world.run(4)
        ada.take()
        for peer, (row, col) in zip([bo, ada] * 3, ADA_WINS_SECOND, strict=True):
            peer.act(row=row, col=col)
        self.assertEqual([over["match"] for over in ada.all("over")], [1, 2])
        stats = ada.room["stats"]
        self.assertEqual([(p["wins"], p["defeats"]) for p in stats["players"]], [(2, 0), (0, 2)])
        self.assertEqual((stats["most_defeats"], stats["fewest_defeats"]), (["Bo"], ["Ada"]))
        self.assertEqual((stats["last_seconds"], stats["total_seconds"]), (4, 7))

    def test_someone_left_alone_after_a_match_is_found_by_quick_match(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        bo.say("leave")
        ada.say("ready")
        cy = self.player("Cy")
        cy.say("quick", game="tictactoe")
        self.assertEqual((cy.code, cy.room["phase"]), (ada.code, "playing"))


class AbsenceTests(ServerCase):
    def test_a_bot_stands_in_after_a_wait_and_hands_the_seat_back(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.hang_up()
        self.world.run(9)
        self.assertEqual((taken(bo), bo.room["seats"][0]["connected"]), (0, False))
        self.world.run(2)
        self.assertEqual((taken(bo), bo.room["seats"][0]["stand_in"]), (1, True))
        ada = self.player("Ada", key=ada.key)
        board = bo.state["view"]["board"]
        bo.act(row=0 if board[0][0] is None else 1, col=0)
        self.world.run(20)
        self.assertEqual((taken(ada), ada.state["ask"]), (2, 3))

    def test_whoever_comes_back_after_the_end_gets_the_last_position_and_the_result(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.act(row=1, col=1)
        ada.hang_up()
        bo.say("leave")
        for restart in (False, False, True):
            if restart:
                self.world.crash()
                self.world.start()
            again = self.player("Ada", key=ada.key)
            self.assertEqual(types(again.take()), ["welcome", "room", "state", "over"])
            self.assertEqual((taken(again), again.last("over")["seat"]), (1, 0))
        self.assertEqual(self.spectator(ada.code).last("over")["seat"], None)

    def test_a_deserted_match_is_kept_as_it_was_and_then_expires(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.hang_up()
        bo.hang_up()
        self.world.run(100)
        bo = self.player("Bo", key=bo.key)
        self.world.run(5)
        self.assertEqual(taken(bo), 0)
        bo.hang_up()
        self.world.run(121)
        self.assertEqual(types(self.player("Bo", key=bo.key).take()), ["welcome"])
        self.assertEqual(len(self.world.log.named("match.abandoned")), 1)

    def test_leaving_is_last_place_and_the_others_play_on(self):
        ada, bo, cy = self.match("nimmt", "Ada", "Bo", "Cy", options={"max_deals": 1})
        ada.say("leave")
        self.assertEqual((bo.room["phase"], bo.room["seats"][0]["left"]), ("playing", True))
        self.world.run(3600)
        result = bo.last("over")["results"][0]
        self.assertEqual((result["rank"], result["forfeit"]), (3, True))
        self.assertEqual((cy.last("over")["seat"], cy.room["seat"]), (2, 1))

    def test_leaving_bots_alone_ends_the_match_with_a_result(self):
        [ada] = self.room("nimmt", "Ada")
        ada.say("add_bot")
        ada.say("add_bot")
        ada.say("ready")
        eve = self.spectator(ada.code)
        eve.take()
        ada.say("leave")
        self.assertEqual(types(eve.take()), ["state", "over", "notice", "room"])
        self.assertEqual(eve.last("over")["results"][0]["rank"], 3)
        self.assertEqual(eve.room["seat"], eve.room["host"])
