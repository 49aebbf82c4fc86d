"""Fills rooms with players, and keeps them playing."""

import gc
from collections.abc import Callable
from selectors import DefaultSelector
from time import perf_counter, process_time, sleep

from attrs import frozen

from twistedgames.bench.games import GAMES
from twistedgames.bench.meter import BUSY, Meter, Report, spread
from twistedgames.bench.player import Player
from twistedgames.bench.streams import Lines, WebSocketFrames
from twistedgames.wire.address import Address
from twistedgames.wire.requests import PROTOCOL, Create, Hello, Join, Leave, Ready, Watch

SEATS_AT_ONCE = 20
# Filling gives up when no room has started for this long.
STUCK_SECONDS = 10
# Long enough for a game's opening countdown, in which a step costs less.
WARM_UP_SECONDS = 3
TURN_SECONDS = 0.001


@frozen(kw_only=True)
class Plan:
    server: Address
    rooms: int
    seconds: float
    transport: str
    game: str = "pong"
    spectators: int = 0
    password: str | None = None
    options: dict[str, object] | None = None
    """For each room, beside those that make a match last."""


class Load:
    def __init__(self, plan: Plan, progress: Callable[[str], None]) -> None:
        self._plan = plan
        self._game = GAMES[plan.game]
        self._progress = progress
        self._selector = DefaultSelector()
        self._meter = Meter()
        self._rooms: list[list[Player]] = []
        self._players: list[Player] = []
        self._owed = 0.0
        self._next = 0
        self._turned_at = perf_counter()
        self._fill_seconds = 0.0

    def fill(self) -> int:
        """Returns how many rooms are playing. It stops at the first refusal."""
        plan, began = self._plan, perf_counter()
        starting: list[list[Player]] = []
        moved_at, at_once = began, max(1, SEATS_AT_ONCE // self._game.seats)
        while starting or (len(self._rooms) < plan.rooms and not self._meter.refusals):
            while len(starting) < at_once and len(self._rooms) < plan.rooms:
                if self._meter.refusals:
                    break
                starting.append(self._open_room())
            self._turn()
            still = [room for room in starting if not _settled(room)]
            if len(still) < len(starting):
                moved_at = perf_counter()
                self._progress(f"filling: {len(self._rooms) - len(still)} of {plan.rooms} rooms")
            elif perf_counter() - moved_at > STUCK_SECONDS:
                self._meter.refusals[f"no match started for {STUCK_SECONDS} seconds"] += 1
                break
            starting = still
        self._fill_seconds = perf_counter() - began
        return sum(room[0].playing for room in self._rooms)

    def warm_up(self) -> None:
        gc.collect()
        gc.freeze()
        self._run(WARM_UP_SECONDS, "warming up")

    def measure(self) -> Report:
        plan, game, meter = self._plan, self._game, self._meter
        meter.restart()
        for player in self._players:
            player.states = 0
        began, cpu = perf_counter(), process_time()
        self._run(plan.seconds, "measuring")
        seconds = perf_counter() - began
        cpu = (process_time() - cpu) / seconds
        enough = 0.95 * seconds * game.states_per_second - 1
        clients = sum(player.states > 0 for player in self._players)
        seated = sum(room[0].states > 0 for room in self._rooms) * game.seats
        each = max(1, clients) * seconds
        inputs = meter.inputs / max(1, seated) / seconds
        return Report(
            game=plan.game,
            transport=plan.transport,
            rooms=plan.rooms,
            rooms_held=sum(all(p.states >= enough for p in room) for room in self._rooms),
            clients=clients,
            fill_seconds=round(self._fill_seconds, 1),
            seconds=round(seconds, 2),
            states_per_second=round(meter.states / seconds),
            states_per_client_second=round(meter.states / each, 2),
            inputs_per_client_second=round(inputs, 2),
            share_by_udp=round(meter.by_lane / max(1, meter.states), 3),
            lateness_ms=spread(meter.gaps, less=1 / game.states_per_second),
            latency_ms=spread(meter.latencies),
            bytes_to_client_per_second=round(meter.bytes_in / each),
            bytes_from_client_per_second=round(meter.bytes_out / each),
            generator_cpu=round(cpu, 2),
            generator_limited=cpu > BUSY or 0 < inputs < 0.95 * game.inputs_per_second,
            refusals=dict(meter.refusals),
        )

    @property
    def refusals(self) -> list[str]:
        return list(self._meter.refusals)

    def close(self) -> None:
        """Leave, so that the daemon keeps no room waiting for us."""
        for player in self._players:
            player.send(Leave())
        for player in self._players:
            player.playing = False
        self._run(0.5, "leaving")
        for player in self._players:
            player.close()
        self._selector.close()

    def _open_room(self) -> list[Player]:
        seats, options = self._game.seats, self._game.options | (self._plan.options or {})

        def invite(code: str) -> None:
            for guest in room[1:seats]:
                guest.send(Join(code))
            for spectator in room[seats:]:
                spectator.send(Watch(code))
            arrived(code)

        def arrived(code: str) -> None:
            absent.pop()
            if not absent:
                for player in room[:seats]:
                    player.send(Ready())

        absent = list(range(seats + self._plan.spectators))
        room = [self._connect(arrived if number else invite) for number in absent]
        room[0].send(Create(self._plan.game, options, private=True))
        self._rooms.append(room)
        return room

    def _connect(self, entered: Callable[[str], None]) -> Player:
        plan = self._plan
        framing = WebSocketFrames(plan.server) if plan.transport == "ws" else Lines()
        player = Player(self._selector, plan.server, framing, self._game, self._meter, entered)
        self._players.append(player)
        name = f"Bench {len(self._players)}"
        lane = plan.transport == "udp"
        player.send(
            Hello(
                PROTOCOL,
                name,
                None,
                plan.password,
                bot=True,
                lane=lane,
                local=True,
                differences=True,
            )
        )
        return player

    def _run(self, seconds: float, doing: str) -> None:
        end, shown = perf_counter() + seconds, None
        while (left := end - perf_counter()) > 0:
            if shown != (shown := int(left) + 1):
                self._progress(f"{doing}: {shown} s to go")
            self._turn()

    def _turn(self) -> None:
        """Inputs are spread evenly over time, as those of unsynchronised players would be."""
        now, players = perf_counter(), self._players
        owed = self._owed + (now - self._turned_at) * self._game.states_per_second * len(players)
        due, self._owed = divmod(min(owed, len(players)), 1)
        self._turned_at = now
        for index in range(self._next, self._next + int(due)):
            players[index % len(players)].play(now)
        self._next = (self._next + int(due)) % max(1, len(players))
        # Windows cannot select on nothing.
        for key, _ in self._selector.select(0) if self._selector.get_map() else ():
            key.data()
        sleep(max(0, now + TURN_SECONDS - perf_counter()))


def _settled(room: list[Player]) -> bool:
    return all(player.playing for player in room) or any(player.failed for player in room)
