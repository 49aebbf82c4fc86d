"""`--classic`, as people type it."""

from twisted.trial.unittest import SynchronousTestCase

from twistedgames.classic import chosen_ports
from twistedgames.daemon.config.flags import Options


def ports(*choices):
    options = Options()
    options.parseOptions([f"--classic={choice}" for choice in choices])
    return chosen_ports(options.settings.classic)


class ChoiceTests(SynchronousTestCase):
    def test_doors_are_shut_unless_named(self):
        self.assertEqual(ports(), {})
        self.assertEqual(ports(" Pong ", "pong", "nimmt: 6000"), {"pong": 5555, "nimmt": 6000})

    def test_a_given_port_wins_over_all(self):
        expected = {"pong": 6000, "shooter": 8088, "nimmt": 65534, "tictactoe": 8081}
        self.assertEqual(ports("all", "pong:6000"), expected)
        self.assertEqual(ports("pong:6000", "all"), expected)

    def test_a_bad_choice_is_quoted_beside_the_good_ones(self):
        for choice in ("bricks", "pong:", "pong:70000", "all:5555"):
            error = self.assertRaises(SystemExit, ports, choice)
            self.assertRegex(str(error), f"--classic takes .*tictactoe.*{choice}")
