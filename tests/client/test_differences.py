"""Differences from end to end: what a client rebuilds is what the server showed."""

import json
from base64 import b64decode
from collections import Counter
from random import Random

from attrs import define, evolve
from msgspec import json as fast_json

from tests.client.support import ClientCase
from tests.support import ServerCase, types
from tests.wire.drifting import Drifting, Nudge, canonical, drifting, scenery
from twistedgames.engine.match import Match
from twistedgames.testing import Weather
from twistedgames.wire.replies import State
from twistedgames.wire.requests import Join, Leave, Watch
from twistedgames.wire.updates import (
    BRIEF_REPORT,
    MAX_BASELINES,
    REPORT_HEAD,
    decode_update,
    stamp,
)

STORM = Weather(delay=0.04, jitter=0.05, loss=0.15, duplication=0.1, reordering=0.2)
# IPv4 and UDP.
HEADERS = 28


def watched(**changes):
    """The game, and by step and seat the views that its rules have given, as JSON."""
    shown = {}

    @define
    class Watched(Drifting):
        steps: int = 0

        def step(self, actions):
            super().step(actions)
            self.steps += 1

        def view(self, seat):
            view = super().view(seat)
            shown.setdefault((self.steps, seat), []).append(fast_json.encode(view))
            return view

    def start(seats, size, rng):
        return Watched(rng, size.changes, scenery(size.things))

    return evolve(drifting, start=start, **changes), shown


class RebuildTests(ClientCase):
    def test_views_are_the_servers_through_loss_reordering_reconnection_and_recovery(self):
        for seed, things in enumerate((2, 90)):
            random, (game, shown), came = Random(seed), watched(), Counter()
            options = {"things": things}
            clients = self.play("drifting", "A", "B", options=options, games=[game], seed=seed)
            code, world = clients[0].room.room, self.world
            clients += [world.client("Stream", udp=False), world.client("Eve")]
            clients[2].send(Join(code))
            clients[3].send(Watch(code))
            wrong = []

            def check(event, client, shown=shown, came=came, wrong=wrong):
                if isinstance(event, State):
                    came[client.quality.transport] += 1
                    if canonical(event.view) not in shown[event.step, client.match.seat]:
                        wrong.append((client.name, event.step))

            for client in clients:
                client.subscribe(lambda event, client=client, check=check: check(event, client))
            world.network.weather, udp = STORM, world.network.udp
            for turn in range(12):
                udp.upstream_blocked, udp.downstream_blocked = random.choices((0, 0, 0, 1), k=2)
                if turn == 6:
                    world.crash()
                    world.start()
                elif turn % 3 == 1 and (stream := random.choice(clients[:3])._dialer.stream):
                    stream.abort("unplugged")
                world.run(random.uniform(0.3, 1.5))
            world.network.weather = Weather()
            udp.upstream_blocked = udp.downstream_blocked = False
            world.run(5)
            self.assertEqual(wrong, [], seed)
            self.assertGreater(min(came["udp"], came["tcp"]), 100)
            newest = max(step for step, _ in shown)
            for client, by in zip(clients[:3], ("udp", "udp", "tcp"), strict=True):
                self.assertEqual((client.match.step, client.quality.transport), (newest, by))

    def traffic(self, changes):
        """The size of the view as JSON, and bytes a second both ways once it has arrived."""
        options, game = {"things": 300, "changes": changes}, evolve(drifting, steps_per_second=60)
        [ada] = self.play("drifting", "Ada", options=options, games=[game])
        self.world.run(0.5)
        udp = self.world.network.udp
        udp.recording = True
        for frame in range(30):
            ada.match.steer(Nudge(frame))
            self.world.run(1 / 30)
        self.assertEqual(ada.quality.transport, "udp")
        self.assertGreater(len(fast_json.encode(ada.match.view)), 12_000)
        return udp.sockets[0].received, udp.sockets[0].sent

    def test_a_large_view_returns_to_the_lane_and_costs_what_changes(self):
        down, up = self.traffic(changes=4)
        self.assertLess(sum(HEADERS + len(data) for data in down + up), 8000)

    def test_a_view_that_stands_still_costs_seven_bytes(self):
        down, _ = self.traffic(changes=0)
        self.assertEqual(max(map(len, down)), 7)

    def test_a_client_without_the_game_gets_plain_data_by_the_lane(self):
        game, shown = watched()
        [ada] = self.play("drifting", "Ada", games=[game])
        eve = self.world.client("Eve", catalog=type(self.world.catalog)([]))
        eve.send(Watch(ada.room.room))
        self.world.run(1)
        self.assertEqual(eve.match.view, json.loads(shown[eve.match.step, None][0]))
        self.assertEqual(eve.quality.transport, "udp")

    def test_a_view_is_built_once_for_all_who_share_it(self):
        for shared, builds in ((True, 1), (False, 3)):
            game, shown = watched(shared_view=shared)
            ada, _ = self.play("drifting", "Ada", "Bo", games=[game])
            for wishes in ({}, {"udp": False}, {"differences": False}):
                self.world.client("Eve", **wishes).send(Watch(ada.room.room))
            self.world.run(1)
            self.assertEqual(
                sum(len(views) for key, views in shown.items() if key[0] == 15), builds
            )

    def test_a_shared_view_is_built_once_in_a_turn_too(self):
        players = self.play("tictactoe", "Ada", "Bo")
        self.world.client("Eve").send(Watch(players[0].room.room))
        self.world.run()
        built, view = [], Match.view
        self.patch(Match, "view", lambda match, seat: built.append(seat) or view(match, seat))
        next(each for each in players if each.match.ask).match.act({"row": 1, "col": 1})
        self.world.run()
        # The other is for the journal's digest.
        self.assertEqual((players[0].match.step, len(built)), (1, 2))

    def test_a_client_that_lacks_the_baseline_gets_a_whole_view(self):
        game, shown = watched()
        [ada] = self.play("drifting", "Ada", games=[game])
        self.world.run(1)
        ada._flow._updates._views.clear()
        self.world.run(0.5)
        self.assertEqual((ada.match.step, ada.quality.transport), (30, "udp"))
        self.assertEqual(fast_json.encode(ada.match.view), shown[30, 0][0])

    def test_a_view_that_cannot_be_packed_goes_as_json(self):
        def start(seats, size, rng):
            return Drifting(rng, 0, evolve(scenery(2), things={1: {"x": 5, "y": 0.5, "bag": []}}))

        [ada] = self.play("drifting", "Ada", games=[evolve(drifting, start=start)])
        self.world.run(1)
        self.assertEqual((ada.match.step, ada.match.view.things[1].x), (20, 5))

    def test_the_next_in_a_seat_learns_nothing_from_the_last(self):
        ada, bo = self.play("drifting", "Ada", "Bo", games=[drifting])
        self.world.run(1)
        secret, old = bo.match.view.secret, bo._flow._updates.newest
        bo.send(Leave())
        cy = self.world.client("Cy")
        cy.send(Join(ada.room.room))
        self.world.run(0.2)
        socket, token = self.world.network.udp.sockets[-1], bytes.fromhex(cy.welcome.lane)
        self.world.network.udp.recording = True
        socket.send(REPORT_HEAD.pack(BRIEF_REPORT, token, b"", 10**6, True, False, old))
        self.world.run(0.3)
        self.assertEqual((cy.match.seat, cy.match.step), (1, 30))
        self.assertNotEqual(cy.match.view.secret, secret)
        self.assertEqual(list(filter(None, map(decode_update, socket.received))), [])


class BadInputTests(ServerCase):
    games = (drifting,)

    def setUp(self):
        super().setUp()
        self.ada = self.player("Ada", differences=True, lane=True)
        self.ada.say("create", game="drifting", options={"things": 60, "changes": 1})
        self.ada.say("ready")
        self.world.run(0.2)

    def updates(self, seconds=0.1):
        self.world.run(seconds)
        messages = [each for each in self.ada.take() if each["type"] == "update"]
        return [decode_update(b64decode(each["data"])) for each in messages]

    def open_lane(self):
        """Returns a function that reports an update, and the list of datagrams that come."""
        heard, serials = [], iter(range(1, 10**6))
        socket = self.world.network.udp.open("192.0.2.2", self.world.address.port, heard.append)
        token, epoch = bytes.fromhex(self.ada.last("welcome")["lane"]), self.ada.state["epoch"]

        def report(step):
            proof, has = heard[0][1:] if heard else b"", stamp(epoch, step)
            socket.send(REPORT_HEAD.pack(BRIEF_REPORT, token, proof, next(serials), 1, 0, has))
            self.world.run()

        report(0)
        return report, heard

    def test_the_first_update_is_whole_and_the_rest_are_against_the_last(self):
        self.assertEqual([update.back for update in self.updates(0)], [0, 1, 1, 1])

    def test_a_client_that_does_not_ask_gets_none_of_it(self):
        eve = self.spectator(self.ada.code)
        self.world.run(0.2)
        self.assertEqual(types(eve.take()), ["state"] * 4)
        eve.send_bytes(b"[]")
        self.assertRefused(eve.take(), "bad_message")

    def test_a_report_of_what_was_never_sent_leads_to_a_whole_view(self):
        report, heard = self.open_lane()
        report(self.updates()[-1].step)
        self.assertEqual(self.updates(), [])
        report(decode_update(heard[-1]).step)
        self.assertEqual(self.updates(), [])
        report(5000)
        self.assertEqual([update.back for update in self.updates()], [0, 1])

    def test_a_client_that_never_moves_on_is_kept_few_baselines(self):
        report, heard = self.open_lane()
        step = self.updates()[-1].step
        for _ in range(3 * MAX_BASELINES):
            report(step)
            self.world.run(0.05)
        backs = [decode_update(data).back for data in heard[1:]]
        self.assertEqual(backs, list(range(1, len(backs) + 1)))
        self.assertLessEqual(len(backs), MAX_BASELINES)

    def test_a_client_that_keeps_asking_for_whole_views_is_limited(self):
        self.updates()
        wholes = 0
        for _ in range(100):
            self.ada.post("resync")
            wholes += len(self.updates(0.05))
        limits = self.world.limits
        self.assertApproximates(wholes, limits.whole_state_burst + 5, 1)
        self.assertEqual(self.updates(2)[-1].back, 1)

    def test_a_flood_of_inputs_leaves_the_last_and_does_not_fill_the_journal(self):
        held = []
        self.patch(Match, "hold", lambda match, seat, action: held.append(action.by))
        for seq in range(1, 51):
            self.ada.send_bytes(b'[[%d,null,{"by":%d}]]' % (seq, seq))
        self.assertEqual((self.updates()[-1].ack, held), (50, [1, 50]))

    def test_inputs_in_a_list_are_played_or_refused_like_any(self):
        for inputs, code in (
            (b'[[1,null,{"by":"far"}]]', "bad_action"),
            (b'[[2,9999,{"by":1}]]', "bad_step"),
            (b'[[3,null,{"by":1}]', "bad_message"),
            (b"[" * 5000, "bad_message"),
        ):
            self.ada.take()
            self.ada.send_bytes(inputs)
            self.assertRefused(self.ada.take(), code)
        self.ada.send_bytes(b'[[4,null,{"by":1}],[5,6,{"by":2}]]')
        self.assertEqual([update.ack for update in self.updates(0.15)], [4, 4, 5])
