"""Whichever of a game's hooks fails, and however, only its own room ends."""

import sys

from attrs import evolve

from tests.support import ServerCase
from tests.testing.broken_games import Race, Sprint, sound, with_rules
from twistedgames.api import Ask, Over
from twistedgames.games import tictactoe


def raises(*arguments):
    raise RuntimeError("a bug")


def exits(*arguments):
    sys.exit(1)


def later(base, hook, fault):
    """The game, with a hook that works for the first step."""

    def method(rules, *arguments):
        return fault() if rules.steps else getattr(base, hook)(rules, *arguments)

    return with_rules(base, **{hook: method})


class GameFaultTests(ServerCase):
    def assertOnlyItsRoomEnds(self, game, *, leave=False):
        self.build(games=[game, tictactoe.game])
        neighbour, _ = self.match("tictactoe", "Cy", "Di")
        [ada] = self.room("race", "Ada")
        ada.say("add_bot")
        ada.say("ready")
        for seq in range(4):
            if (state := ada.state) and state["ask"]:
                ada.act(by=1)
            elif state and "acks" in state:
                ada.say("input", seq=seq, action={"by": 1 + seq % 2})
            self.world.run(0.1)
        if leave:
            ada.say("leave")
        self.assertEqual(list(self.world.server.rooms), [neighbour.code])
        [failed] = [event for event in self.world.log if "log_failure" in event]
        self.assertEqual(failed["event_name"], "game.failed")
        self.world.log.remove(failed)
        self.assertEqual(leave, "game_failed" not in [error["code"] for error in ada.all("error")])
        neighbour.act(row=0, col=0)
        self.assertEqual(neighbour.state["step"], 1)
        self.assertEqual(ada.say("create", game="tictactoe")[0]["type"], "room")

    def test_start(self):
        for fault in (raises, exits):
            self.assertOnlyItsRoomEnds(evolve(sound, start=fault))

    def test_the_rules_in_turns_and_in_real_time(self):
        for base in (Race, Sprint):
            for hook in ("pending", "check", "step", "view"):
                for fault in (raises, exits):
                    self.assertOnlyItsRoomEnds(later(base, hook, fault))

    def test_a_bot_in_turns_and_in_real_time(self):
        for base in (Race, Sprint):
            for fault in (raises, exits):
                self.assertOnlyItsRoomEnds(evolve(with_rules(base), bots={"easy": fault}))

    def test_scores(self):
        for fault in (raises, exits):
            self.assertOnlyItsRoomEnds(evolve(sound, scores=fault), leave=True)

    def test_a_view_that_cannot_be_sent(self):
        for base in (Race, Sprint):
            self.assertOnlyItsRoomEnds(later(base, "view", object))

    def test_a_pending_that_makes_no_sense(self):
        for base in (Race, Sprint):
            for nonsense in (None, Ask(()), Ask((5,)), Over((1,), (1,))):
                self.assertOnlyItsRoomEnds(later(base, "pending", lambda it=nonsense: it))
