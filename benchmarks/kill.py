"""kill -9 a real daemon again and again while every game is played, and count what is lost.

    python -m benchmarks.kill [--kills 50] [--rooms 3] [--seed 1]

The players are the headless client, which reconnects by itself. What each was last told before a
kill is held against what they are told first after it. One kill in five strikes during start-up.
"""

import os
import shutil
import sqlite3
import tempfile
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from typing import Any

from attrs import Factory, define
from twisted.internet.task import deferLater, react

from tests.processes import Daemon
from twistedgames import replay_file
from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.cli.asking import Asker
from twistedgames.cli.common import Failed
from twistedgames.client import Address, Client, Event, Internet, Status
from twistedgames.storage.sqlite import FILE_NAME
from twistedgames.wire import codec, replies, requests

CATALOG = Catalog.installed()
# Short matches, so that many kills fall near a start or a result.
OPTIONS: dict[str, dict[str, Any]] = {"pong": {"points": 2}, "nimmt": {"max_deals": 1}}
SEATS = {"nimmt": 4, "shooter": 2}


@define
class Findings:
    faults: list[str] = Factory(list)
    turns_checked: int = 0
    seconds_lost: list[float] = Factory(list)
    results: dict[int, list[replies.Result]] = Factory(dict)


class Player:
    def __init__(self, reactor: Any, port: int, game: AnyGame, name: str, found: Findings) -> None:
        self.client = Client(Internet(reactor), Address("127.0.0.1", port), name, catalog=CATALOG)
        self._reactor, self._game, self._found = reactor, game, found
        self._random = Random(name)
        self._state: replies.State | None = None
        self._sealed: set[int] = set()
        self._code: str | None = None
        self._seats: dict[int, int | None] = {}
        self._returning = False
        self._results: set[int] = set()
        self.client.subscribe(self._heard)
        self.client.start()

    def _heard(self, event: Event) -> None:
        match event:
            case replies.Welcome():
                self._returning = self._code is not None
                self._require(event.room or not self._returning, "lost their room")
            case replies.RoomInfo():
                self._room(event)
            case replies.State():
                if self._returning and self._state is not None:
                    self._compare(self._state, event)
                self._state, self._sealed, self._returning = event, set(), False
                self._play(event)
            case replies.Answered():
                self._sealed.add(event.seat)
            case replies.MatchOver():
                self._require(event.match not in self._results, "was told a result twice")
                self._results.add(event.match)
                self._found.results[event.match], self._state = event.results, None
                self.client.send(requests.Ready())

    def _room(self, room: replies.RoomInfo) -> None:
        self._require(self._code in (None, room.room), "has another room")
        self._code = room.room
        finished = room.stats.matches if room.stats else 0
        # Seats move round at a rematch, so each is held only to its own match.
        if room.phase in ("playing", "paused"):
            seat = self._seats.setdefault(finished, room.seat)
            self._require(seat == room.seat, "has another seat")
        self._require(finished >= len(self._results), "has a room that forgot a match")
        # A `ready` may have died with the daemon.
        if self._returning and self._state is None and room.phase in ("waiting", "over"):
            self._returning = False
            self.client.send(requests.Ready())

    def _compare(self, before: replies.State, after: replies.State) -> None:
        if before.acks is not None:
            lost = max(0, before.step - after.step) / self._game.steps_per_second
            self._found.seconds_lost.append(lost)
            self._require(lost <= 1, f"lost {lost:.2f} s")
            return
        self._found.turns_checked += 1
        self._require(after.step >= before.step, "lost a move")
        if after.step == before.step:
            owing = set(before.waiting or ()) - self._sealed
            self._require(bytes(after.view) == bytes(before.view), "has another view")
            self._require(set(after.waiting or ()) <= owing, "lost a sealed answer")
            self._require(before.answer in (None, after.answer), "has another sealed answer")

    def _play(self, state: replies.State) -> None:
        if (match := self.client.match) is None or match.seat is None or match.over:
            return
        bot = self._game.bots["easy"]
        if state.ask is not None:
            act = requests.Act(state.ask, codec.embed(bot(match.view, match.seat, self._random)))
            self._reactor.callLater(self._random.uniform(0, 0.3), self.client.send, act)
        elif match.realtime:
            match.steer(bot(match.view, match.seat, self._random))

    def _require(self, holds: object, otherwise: str) -> None:
        if not holds:
            self._found.faults.append(f"{self.client.name} {otherwise}")


async def until(reactor: Any, done: Callable[[], object]) -> None:
    deadline = reactor.seconds() + 60
    while not done():
        if reactor.seconds() > deadline:
            raise SystemExit("Nothing happened for a minute.")
        await deferLater(reactor, 0.02)


async def fill_room(
    reactor: Any, port: int, game: AnyGame, label: str, found: Findings
) -> list[Client]:
    names = [f"{game.name} {label}.{seat}" for seat in range(SEATS.get(game.name, game.seats[0]))]
    host, *guests = clients = [Player(reactor, port, game, name, found).client for name in names]
    await until(reactor, lambda: all(client.status is Status.ONLINE for client in clients))
    host.send(requests.Create(game.name, OPTIONS.get(game.name)))
    await until(reactor, lambda: host.room)
    assert host.room is not None
    for guest in guests:
        guest.send(requests.Join(host.room.room))
    await until(reactor, lambda: all(client.room for client in clients))
    for client in clients:
        client.send(requests.Ready())
    return clients


def integrity(state_dir: Path) -> str:
    """On a copy, so that the daemon finds the files as the kill left them."""
    with tempfile.TemporaryDirectory() as folder:
        for file in state_dir.glob(f"{FILE_NAME}*"):
            shutil.copy(file, folder)
        with closing(sqlite3.connect(Path(folder) / FILE_NAME)) as database:
            return str(database.execute("PRAGMA integrity_check").fetchone()[0])


async def audit(reactor: Any, port: int, found: Findings) -> int:
    """Every announced result is on record, every replay reproduces, every rating counted once."""
    asker = Asker(Internet(reactor), Address("127.0.0.1", port))
    page = await asker.ask(requests.AskHistory(), replies.History)
    records = list(page.matches)
    while page.more:
        page = await asker.ask(requests.AskHistory(before=records[-1].match), replies.History)
        records += page.matches
    stored = {record.match: record.results for record in records}
    found.faults += [
        f"match {n} is not as told" for n, r in found.results.items() if stored.get(n) != r
    ]
    for number in stored:
        parts = asker.parts(requests.AskReplay(number), replies.ReplayFile)
        try:
            replay_file.parse(b"".join([part.data async for part in parts]), CATALOG)
        except (Failed, replay_file.BadReplay) as error:
            found.faults.append(f"match {number} does not replay: {error}")
    played = Counter(result.name for results in stored.values() for result in results)
    for game in CATALOG:
        board = await asker.ask(requests.AskLeaderboard(game.name), replies.Leaderboard)
        wrong = [each.name for each in board.standings if each.matches != played[each.name]]
        found.faults += [f"{name}'s standing has another count of matches" for name in wrong]
    return len(stored)


async def run(reactor: Any, options: Namespace, running: ExitStack) -> None:
    random, found = Random(options.seed), Findings()
    loads: list[float] = []
    daemons = [running.enter_context(Daemon())]
    port, state_dir = daemons[0].port, daemons[0].state_dir
    clients = []
    for game in CATALOG:
        for room in range(options.rooms):
            clients += await fill_room(reactor, port, game, str(room), found)
    for kill in range(options.kills):
        if kill % 5 == 4:
            await deferLater(reactor, random.uniform(0.5, 2.5))
        else:
            await until(reactor, lambda: daemons[-1].ready)
            await deferLater(reactor, random.uniform(2, 10))
        daemons[-1].kill()
        if (verdict := integrity(state_dir)) != "ok":
            found.faults.append(f"kill {kill + 1} left the database damaged: {verdict}")
        loads += os.getloadavg()[:1] if hasattr(os, "getloadavg") else [0]
        daemons.append(running.enter_context(Daemon("--port", port, state_dir=state_dir)))
    await until(
        reactor, lambda: daemons[-1].ready and all(c.status is Status.ONLINE for c in clients)
    )
    await deferLater(reactor, 1)
    for client in clients:
        await client.stop()
    matches = await audit(reactor, port, found)
    log = [line.rstrip() for daemon in daemons for line in daemon.lines]
    found.faults += [line for line in log if "#error" in line or "#critical" in line]
    lost = sorted(found.seconds_lost)
    print(f"{options.kills} kills, {len(clients)} players, mean load {sum(loads) / len(loads):.1f}")
    print(f"{found.turns_checked} returns to a turn, {len(lost)} to a real-time match")
    print(f"real time lost: median {lost[len(lost) // 2]:.2f} s, most {lost[-1]:.2f} s")
    print(f"{matches} matches finished and replayed, {len(found.results)} of them announced")
    print("\n".join(found.faults) or "no faults")
    if found.faults:
        raise SystemExit(1)


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--rooms", type=int, default=3, help="for each game")
    parser.add_argument("--seed", type=int, default=1, help="of the moments to kill")
    options = parser.parse_args()
    with ExitStack() as running:
        react(run, (options, running))


if __name__ == "__main__":
    main()
