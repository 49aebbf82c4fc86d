from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.server.timing.work_queue import WorkQueue


class WorkQueueTests(SynchronousTestCase):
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
