from attrs import evolve

from tests.support import ServerCase, types
from tests.toys import Dials, dials
from twistedgames.server.limits import Limits


class CapacityTests(ServerCase):
    def setUp(self):
        test = self

        class Heavy(Dials):
            def step(self, actions):
                test.world.clock.rightNow += 0.007
                super().step(actions)

        self.build(games=[evolve(dials, start=Heavy.start)], limits=Limits(room_load=1))

    def test_past_its_capacity_it_starts_no_match_and_the_running_ones_keep_their_rate(self):
        [waiting] = self.room("dials", "Waiting")
        [ada] = self.match("dials", "Ada")
        self.world.run(2)
        [bo] = self.match("dials", "Bo")
        self.world.run(2)
        cy = self.player("Cy")
        refused = cy.say("quick", game="dials")
        self.assertRefused(refused, "server_full", "processor")
        self.assertIn("error", types(waiting.say("ready")))
        self.assertEqual(self.world.log.named("daemon.overloaded")[0]["matches"], 2)
        step = ada.state["step"]
        self.world.run(1)
        self.assertAlmostEqual(ada.state["step"] - step, 60, delta=2)
        bo.say("leave")
        self.world.run(1)
        self.assertEqual(types(cy.say("quick", game="dials")), ["room"])
