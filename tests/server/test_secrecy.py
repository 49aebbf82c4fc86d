"""Hidden cards stay hidden, byte for byte."""

from attrs import evolve

from tests.support import ServerCase
from twistedgames.api import Rng
from twistedgames.games import nimmt


def rigged(swap):
    """The same deal every time, except that the other seats' hands may be exchanged."""

    def start(seats, options, rng):
        rules = nimmt.game.start(seats, options, Rng(b"the same deal"))
        if swap:
            rules.hands[1], rules.hands[2] = rules.hands[2], rules.hands[1]
        return rules

    return evolve(nimmt.game, start=start)


class SecrecyTests(ServerCase):
    def until_the_reveal(self, *, swap):
        self.build(games=[rigged(swap)])
        ada, bo, cy = self.match("nimmt", "Ada", "Bo", "Cy")
        early = self.spectator(ada.code)
        bo.act(card=bo.state["view"]["hand"][0])
        # Trying every card must not tell whose hand it is in.
        for card in set(range(1, 105)) - set(ada.state["view"]["hand"]):
            ada.act(card=card)
        cy.act(card=cy.state["view"]["hand"][0])
        ada.hang_up()
        back, late = self.player("Ada", key=ada.key), self.spectator(ada.code)
        self.world.run(1)
        heard = [list(peer.raw) for peer in (ada, back, early, late)]
        log = self.world.log.lines
        back.act(card=back.state["view"]["hand"][0])
        return heard, log, late.state

    def test_nothing_that_others_receive_depends_on_a_hidden_hand(self):
        heard, log, revealed = self.until_the_reveal(swap=False)
        heard_swapped, log_swapped, revealed_swapped = self.until_the_reveal(swap=True)
        self.assertEqual(heard, heard_swapped)
        self.assertEqual(log, log_swapped)
        self.assertNotEqual(revealed, revealed_swapped)

    def test_keys_and_seeds_reach_no_log_and_no_other_player(self):
        ada, bo = self.match("nimmt", "Ada", "Bo")
        self.player("Ada", key=ada.key).say("leave")
        seed = self.world.store.matches[1].new.seed
        told = "\n".join(self.world.log.lines) + b"".join(bo.raw).decode()
        for secret in (ada.key, seed.hex(), repr(seed)):
            self.assertNotIn(secret, told)
