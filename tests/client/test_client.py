from tests.client.support import ClientCase
from twistedgames.catalog import Catalog
from twistedgames.client import Status
from twistedgames.client.bot import Autopilot
from twistedgames.games.tictactoe import game as tictactoe
from twistedgames.testing import World
from twistedgames.wire.replies import MatchOver
from twistedgames.wire.requests import Leave, ListRooms, Watch


def pull_cable(client):
    near = client._dialer.stream.transport
    near.silent = near.peer.silent = True


class ClientTests(ClientCase):
    def test_it_keeps_trying_a_daemon_that_is_not_there_yet(self):
        world = World()
        world.crash()
        ada = world.client("Ada")
        self.assertEqual(
            (ada.status, ada.trouble), (Status.UNREACHABLE, "nothing is listening there")
        )
        self.assertFalse(ada.send(ListRooms()))
        world.start()
        world.run(3)
        self.assertEqual(ada.status, Status.ONLINE)

    def test_it_notices_a_silent_line_and_is_back_before_a_bot_takes_its_seat(self):
        ada, bo = self.play("tictactoe", "Ada", "Bo")
        statuses = self.heard(ada, Status)
        pull_cable(ada)
        self.world.run(12)
        self.assertEqual(statuses, [Status.RECONNECTING, Status.ONLINE])
        ada.match.act({"row": 1, "col": 1})
        self.world.run()
        self.assertEqual(bo.match.view.board[1][1], 0)

    def test_an_idle_client_notices_too(self):
        world = World()
        ada = world.client("Ada")
        statuses = self.heard(ada, Status)
        world.run(600)
        pull_cable(ada)
        world.run(45)
        self.assertEqual(statuses, [Status.RECONNECTING, Status.ONLINE])

    def test_once_replaced_it_stays_away(self):
        world = World()
        old = world.client("Ada")
        new = world.client("Ada", key=old.key)
        world.run(30)
        self.assertEqual((old.status, new.status), (Status.CLOSED, Status.ONLINE))

    def test_it_follows_a_daemon_that_comes_back_at_an_earlier_step(self):
        ada, _ = self.play("pong", "Ada", "Bo")
        self.world.run(1.4)
        before = ada.match.step
        self.world.crash()
        self.world.start()
        self.world.run(1)
        self.assertLess(ada.match.step, before)
        self.world.run(5)
        self.assertGreater(ada.match.step, before)
        self.assertEqual(ada.quality.transport, "udp")

    def test_a_game_that_is_not_installed_here_is_plain_data(self):
        ada, _ = self.play("pong", "Ada", "Bo")
        eve = self.world.client("Eve", catalog=Catalog())
        eve.send(Watch(ada.room.room))
        self.world.run(2)
        self.assertEqual((eve.match.frame()["score"], eve.match.step), ([0, 0], ada.match.step))

    def test_leaving_forgets_the_room(self):
        ada, bo = self.play("tictactoe", "Ada", "Bo")
        ada.send(Leave())
        self.world.run()
        self.assertEqual((ada.room, ada.match, bo.match.over.seat), (None, None, 1))

    def test_autopilots_play_match_after_match(self):
        [ada] = self.play("bricks", "Ada")
        results = self.heard(ada, MatchOver)
        Autopilot(ada, ada.match.game.bots["easy"])
        self.world.run_until(lambda: results and ada.match and not ada.match.over, within=900)
        self.assertGreater(results[0].results[0].score, 0)

    def test_an_autopilot_answers_turns(self):
        ada, bo = self.play("tictactoe", "Ada", "Bo")
        Autopilot(bo, tictactoe.bots["hard"])
        ada.match.act({"row": 0, "col": 0})
        self.world.run()
        self.assertEqual(ada.match.view.board[1][1], 1)
