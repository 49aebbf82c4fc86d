from types import SimpleNamespace

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.daemon import fairness
from twistedgames.server.timing.work_queue import WorkQueue


class FairnessTests(SynchronousTestCase):
    def test_a_timer_gets_in_between_a_crowd_that_is_served_in_order(self):
        clock, done = Clock(), []
        queue = WorkQueue(clock)

        def work(number):
            clock.rightNow += 0.001
            done.append(number)

        for number in range(100):
            queue.add(lambda number=number: work(number))
        clock.callLater(0.016, done.append, "tick")
        clock.advance(0)
        self.assertLessEqual(done.index("tick"), 25)
        self.assertEqual([each for each in done if each != "tick"], list(range(100)))

    def test_a_turn_of_the_reactor_ends_though_sockets_stay_ready(self):
        clock = Clock()
        self.patch(fairness, "perf_counter", clock.seconds)
        epoll = SimpleNamespace(register=None, modify=None, unregister=None)
        epoll.poll = lambda timeout, most: [(3, 1)] * most
        turn = [clock.advance(0.0001) for _ in fairness._FewAtOnce(epoll).poll(1, 10_000)]
        self.assertIn(len(turn), range(40, 49))
