"""How long players wait, and what they lose, when a node or the database fails.

    python -m benchmarks.cluster [--rooms N] [FAULT ...]

Each fault gets a fresh cluster of three daemons. Each node has N rooms of pong and N of 6 nimmt!,
with two of the real client in each. The fault strikes the first node, or the database.
"""

import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from statistics import median
from typing import Any

from twisted.internet.defer import gatherResults
from twisted.internet.task import deferLater, react
from twisted.internet.threads import deferToThread

from benchmarks.cluster_rig import cluster, database, machine_load
from tests.processes import Daemon
from twistedgames.catalog import Catalog
from twistedgames.client import Client, Event, Status
from twistedgames.client.network import Internet
from twistedgames.daemon.admin import messages
from twistedgames.daemon.admin.caller import call
from twistedgames.testing.cluster.postgres import Postgres
from twistedgames.wire.address import Address
from twistedgames.wire.replies import Error, MatchOver, State
from twistedgames.wire.requests import Create, Join, Ready

FAULTS = ("kill", "freeze", "drain", "restart", "outage")
FREEZE_SECONDS = OUTAGE_SECONDS = 12
WATCH_SECONDS = 12
THINK_SECONDS = 0.1
# Longer than a lease, so that the nodes may evict one another.
WARM_SECONDS = 5


class Player:
    def __init__(self, reactor: Any, address: Address, game: str) -> None:
        self.game = game
        self.pause = 0.0
        self.lost = self.errors = self.step = 0
        self.moved_at = reactor.seconds()
        self._reactor = reactor
        self._due: Any = None
        # With no catalog it predicts nothing, so one process can play for many.
        self.client = Client(Internet(reactor), address, "Player", catalog=Catalog(), udp=False)
        self.client.subscribe(self._heard)
        self.client.start()

    def _heard(self, event: Event) -> None:
        match, now = self.client.match, self._reactor.seconds()
        if isinstance(event, Error):
            self.errors += 1
        elif isinstance(event, MatchOver):
            self.step = 0
            self.client.send(Ready())
        elif isinstance(event, State) and match is not None:
            self.lost = max(self.lost, self.step - event.step)
            if event.step > self.step:
                self.pause, self.moved_at = max(self.pause, now - self.moved_at), now
            self.step = event.step
            if match.realtime and event.step % 6 < 2:
                match.steer({"target": match.view["ball"][0]})
            elif match.ask is not None and not (self._due and self._due.active()):
                self._due = self._reactor.callLater(THINK_SECONDS, self._answer)

    def _answer(self) -> None:
        if (match := self.client.match) is not None and match.ask is not None:
            view = match.view
            match.act({"card": view["hand"][0]} if view["choosing"] == "card" else {"row": 0})


async def until(reactor: Any, done: Callable[[], object]) -> None:
    deadline = reactor.seconds() + 60
    while not done():
        if reactor.seconds() > deadline:
            raise SystemExit("the rooms could not be set up")
        await deferLater(reactor, 0.05)


async def seat(reactor: Any, nodes: list[Address], rooms: int) -> list[Player]:
    places = [(node, game) for node in nodes for game in ("pong", "nimmt") for _ in range(rooms)]
    pairs = [(Player(reactor, *place), Player(reactor, *place)) for place in places]
    players = [player for pair in pairs for player in pair]
    await until(reactor, lambda: all(each.client.status is Status.ONLINE for each in players))
    for host, _ in pairs:
        host.client.send(Create(host.game))
    await until(reactor, lambda: all(host.client.room for host, _ in pairs))
    for host, guest in pairs:
        assert host.client.room is not None
        guest.client.send(Join(host.client.room.room))
    await until(reactor, lambda: all(each.client.room for each in players))
    for player in players:
        player.client.send(Ready())
    await until(reactor, lambda: all(each.step for each in players))
    return players


async def strike(reactor: Any, fault: str, victim: Daemon, server: Postgres) -> None:
    if sys.platform != "linux":
        raise SystemExit("this needs Linux")
    if fault == "kill":
        victim.process.kill()
    elif fault == "freeze":
        victim.process.send_signal(signal.SIGSTOP)
        await deferLater(reactor, FREEZE_SECONDS)
        victim.process.send_signal(signal.SIGCONT)
    elif fault == "drain":
        await deferToThread(call, victim.state_dir, messages.Drain())
    else:
        began = reactor.seconds()
        await deferToThread(server.stop)
        await deferLater(reactor, OUTAGE_SECONDS * (fault == "outage"))
        await deferToThread(server.start)
        print(f"({fault}: the database was away for {reactor.seconds() - began:.1f} s)")


async def measure(reactor: Any, fault: str, rooms: int, server: Postgres) -> None:
    with cluster(server.new_database()) as daemons:
        nodes = [Address.parse(daemon.address) for daemon in daemons]
        players = await seat(reactor, nodes, rooms)
        await deferLater(reactor, WARM_SECONDS)
        for player in players:
            player.pause = player.errors = 0
        codes = [player.client.room and player.client.room.room for player in players]
        first, whole = nodes[0], fault in ("restart", "outage")
        struck = [each for each in players if whole or each.client.node == first]
        await strike(reactor, fault, daemons[0], server)
        await deferLater(reactor, WATCH_SECONDS)
        now = reactor.seconds()
        for player in players:
            player.pause = max(player.pause, now - player.moved_at)
        print(f"{fault}: {len(struck)} of {len(players)} players struck; {machine_load()}")
        for game in ("pong", "nimmt"):
            report(game, [each for each in struck if each.game == game])
        if not whole:
            report("others", [each for each in players if each not in struck])
        after = [player.client.room and player.client.room.room for player in players]
        logs = "".join(daemon.output for daemon in daemons)
        print(
            f"  {sum(a != b for a, b in zip(codes, after, strict=True))} players lost their room,",
            f"{sum(each.errors for each in players)} errors, {logs.count('node.evicted')} evicted,",
            f"{logs.count('Traceback')} tracebacks",
            flush=True,
        )
        await gatherResults([player.client.stop() for player in players])


def report(who: str, players: list[Player]) -> None:
    if pauses := [player.pause for player in players]:
        print(
            f"  {who:6}  pause: median {median(pauses):.2f} s, longest {max(pauses):.2f} s;",
            f"most steps lost: {max(player.lost for player in players)}",
        )


async def main(reactor: Any, options: Namespace) -> None:
    with database() as server:
        for fault in options.faults or FAULTS:
            await measure(reactor, fault, options.rooms, server)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=10, help="of each game, on each node")
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"of {', '.join(FAULTS)}")
    given = parser.parse_args()
    if not set(given.faults) <= set(FAULTS):
        parser.error(f"the faults are {', '.join(FAULTS)}")
    react(main, [given])
