from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.daemon.tree import InOrder, Part


class InOrderTests(SynchronousTestCase):
    def setUp(self):
        self.done = []

    def part(self, name, start=lambda: None, stop=lambda: None):
        def noting(word, act):
            return lambda: self.done.append(f"{word} {name}") or act()

        return Part(name, noting("start", start), noting("stop", stop))

    def test_each_waits_for_the_one_before_it_both_ways(self):
        started, stopped = Deferred(), Deferred()
        inner = InOrder("inner", [self.part("b", stop=lambda: stopped)])
        tree = InOrder("tree", [self.part("a", start=lambda: started), inner])
        starting = tree.startService()
        self.assertEqual(self.done, ["start a"])
        started.callback(None)
        self.successResultOf(starting)
        stopping = tree.stopService()
        self.assertEqual(self.done, ["start a", "start b", "stop b"])
        stopped.callback(None)
        self.successResultOf(stopping)
        self.assertEqual(self.done[-1], "stop a")

    def test_a_failure_ends_the_start_but_not_the_stop_and_is_reported(self):
        broken = self.part("b", start=lambda: 1 / 0, stop=lambda: [][0])
        tree = InOrder("tree", [self.part("a"), broken, self.part("c")])
        self.failureResultOf(tree.startService(), ZeroDivisionError)
        self.failureResultOf(tree.stopService(), IndexError)
        self.assertEqual(self.done, ["start a", "start b", "stop b", "stop a"])
