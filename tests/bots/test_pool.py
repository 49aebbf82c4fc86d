"""The pool, with processes that a test answers for; and then with real ones."""

import os
import sys
import time
from collections import Counter
from types import SimpleNamespace

import psutil
from msgspec import Raw, msgpack
from twisted.internet import reactor
from twisted.internet.error import ProcessTerminated
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase, TestCase

from twistedgames.bots import pool, process
from twistedgames.bots.pool import BotFailed, BotPool
from twistedgames.bots.worker import Answer, Question
from twistedgames.games import tictactoe
from twistedgames.server.event_log import EventLog
from twistedgames.testing.clock import SteppingClock

GAME = tictactoe.game
MARK = tictactoe.Mark(1, 1)
START_SECONDS = 0.4


class Machine(SteppingClock):
    """A question's seat is the tenths of a second that it takes, or -1 for ever."""

    def __init__(self):
        super().__init__()
        self.alive = {}
        self.refusal = None
        self.speed = 1
        """How much of a processor each gets. None if it sleeps."""

    def spawnProcess(self, protocol, *command, env):
        if self.refusal:
            raise self.refusal

        def say(message):
            if protocol in self.alive:
                protocol.outReceived(len(message).to_bytes(4) + message)

        def write(data):
            self.end_last_asked = end
            if (tenths := msgpack.decode(data[4:], type=Question).seat) >= 0:
                answer = msgpack.encode(Answer(Raw(msgpack.encode(MARK))))
                self.callLater(tenths / 10 / (self.speed or 1), say, answer)

        def end():
            if self.alive.pop(protocol, None):
                protocol.processEnded(Failure(ProcessTerminated(signal=9)))

        self.alive[protocol] = end
        protocol.transport = SimpleNamespace(
            pid=1, write=write, signalProcess=lambda name: self.callLater(0, end)
        )
        self.callLater(START_SECONDS, say, b"")

    def process(self, pid):
        return SimpleNamespace(
            cpu_times=lambda: (self.seconds() * (self.speed or 0), 0),
            status=lambda: psutil.STATUS_RUNNING if self.speed else psutil.STATUS_SLEEPING,
        )


class PoolTests(SynchronousTestCase):
    def setUp(self):
        self.machine, self.log = Machine(), []
        self.patch(pool, "CORES", 2)
        self.patch(process.psutil, "Process", self.machine.process)
        self.pool = BotPool(self.machine, EventLog(self.log.append))

    def think(self, level, tenths):
        return self.pool.think(GAME, level, None, tenths)

    def assertAnswers(self, level, within):
        thought = self.think(level, 0)
        self.machine.run(within)
        self.assertEqual(self.successResultOf(thought), MARK)

    def test_busy_rooms_take_turns_and_another_bot_does_not_wait_for_them(self):
        turns = Counter()

        def play(_, room):
            turns[room] += 1
            self.think("hard", 2).addCallback(play, room)

        for room in range(200):
            play(None, room)
        self.machine.run(50)
        self.assertAnswers("easy", within=0.01)
        self.assertEqual(set(turns.values()), {3, 4})
        self.assertLessEqual(len(self.machine.alive), pool.CORES + 2)

    def test_hung_rooms_hold_up_neither_another_bot_nor_their_own(self):
        hung = [self.think("hard", -1) for _ in range(4)]
        self.machine.run(0.5)
        self.assertAnswers("easy", within=0.5)
        self.assertAnswers("hard", within=4)
        self.machine.run(20)
        for thought in hung:
            self.assertIn(
                "more than 20 seconds", str(self.failureResultOf(thought, BotFailed).value)
            )
        self.assertEqual(self.machine.getDelayedCalls(), [])

    def test_the_processes_are_limited_and_the_log_says_so_once(self):
        for _ in range(100):
            self.think("hard", -1)
        self.machine.run(19)
        self.assertEqual(len(self.machine.alive), self.pool.limits.bot_processes + 1)
        self.assertEqual([event["event_name"] for event in self.log], ["bots.crowded"])
        self.assertAnswers("easy", within=0.01)

    def test_a_slow_or_suspended_machine_blames_no_bot(self):
        self.machine.speed = 0.05
        thought = self.think("hard", 100)
        self.machine.run(10)
        self.machine.advance(150)
        self.machine.run(50)
        self.assertEqual(self.successResultOf(thought), MARK)

    def test_a_bot_that_sleeps_for_ever_fails_too(self):
        self.machine.speed = None
        thought = self.think("hard", -1)
        self.machine.run(21)
        self.failureResultOf(thought, BotFailed)

    def test_a_question_outlives_one_process_but_not_two(self):
        thought = self.think("hard", -1)
        for _ in range(2):
            self.assertNoResult(thought)
            self.machine.run(1)
            self.machine.end_last_asked()
        self.failureResultOf(thought, BotFailed)

    def test_a_process_that_cannot_start_fails_its_question_and_spoils_nothing(self):
        self.machine.refusal = OSError("Too many open files")
        self.assertIn("open files", str(self.failureResultOf(self.think("easy", 0)).value))
        self.assertIn("open files", str(self.failureResultOf(self.think("easy", 0)).value))
        self.machine.refusal = None
        self.assertAnswers("easy", within=1)
        self.machine.refusal = OSError("Too many open files")
        thoughts = [self.think("hard", 1) for _ in range(9)]
        self.machine.run(2)
        self.assertEqual([self.successResultOf(each) for each in thoughts], [MARK] * 9)
        stopping = self.pool.stop()
        self.machine.run(0)
        self.successResultOf(stopping)


class RealTests(TestCase):
    async def test_a_process_answers_and_is_stopped(self):
        bots = BotPool(reactor, EventLog(lambda event: None))
        self.addCleanup(bots.stop)
        view = tictactoe.TicTacToeView(((None,) * 3,) * 3, 0, None, ())
        self.assertIsInstance(await bots.think(GAME, "easy", view, 0), tictactoe.Mark)

    def test_what_a_process_computes_is_counted(self):
        ours = process.BotProcess(lambda *_: None)
        ours.transport = SimpleNamespace(pid=os.getpid(), write=len)
        ours.ask(b"")
        until = time.process_time() + 0.05
        while time.process_time() < until:
            pass
        ours.count_time(sys.maxsize)
        self.assertTrue(0.02 < ours.spent < 5, ours.spent)
