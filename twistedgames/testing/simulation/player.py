"""A restless person at the real client."""

from collections.abc import Callable
from random import Random
from typing import Any

from twistedgames.client import Client, Event, Status
from twistedgames.testing.simulation import piggy_bank
from twistedgames.testing.simulation.faulty_network import FaultyNetwork
from twistedgames.testing.simulation.ledger import Ledger
from twistedgames.testing.simulation.message_check import MessageCheck
from twistedgames.testing.simulation.verdict import Verdict
from twistedgames.testing.world import World
from twistedgames.wire import codec
from twistedgames.wire import requests as r
from twistedgames.wire.replies import GameInfo, RoomInfo, State

# What a player does next, and how readily, by where they are.
_IN_LOBBY = {"quick": 2, "create": 4, "join": 10, "watch": 2, "list": 1, "leave": 0.3}
_IN_ROOM = {"ready": 10, "unready": 0.5, "add_bot": 2, "remove_bot": 0.5, "start": 1, "chat": 1}
_IN_ROOM |= {"configure": 0.5, "leave": 1, "join": 1, "watch": 0.5, "quick": 0.3, "create": 0.3}
_IN_MATCH = {"nothing": 30, "chat": 2, "stale_move": 2, "replay": 1, "leave": 0.6, "join": 0.5}
_IN_MATCH |= {"ready": 0.5, "quick": 0.3, "watch": 0.3}
_AS_HOST = {"kick": 0.4, "mute": 0.2, "lock": 0.2, "pass_host": 0.5}
_IN_ROOM |= _AS_HOST | {"change_game": 1.5}
_IN_MATCH |= _AS_HOST | {"pause": 0.5, "resume": 2}
_IN_TOURNAMENT = {"nothing": 20, "begin": 4, "join": 2, "watch": 1, "withdraw": 0.3, "leave": 0.2}
_IN_TOURNAMENT |= {"correct": 1, "replay_match": 1, "cancel": 0.1}
_MISHAPS = ("stall", "reset", "cut", "stop_reading", "go_away", "second_device")


class Player:
    def __init__(
        self, name: str, world: World, ledger: Ledger, verdict: Verdict, random: Random
    ) -> None:
        self._restless = True
        self._name = name
        self._world = world
        self._ledger = ledger
        self._verdict = verdict
        self._random = random
        self._organises = random.choice([0, 0, 6])
        self._bad_luck = random.choice([0, 0.03, 0.1, 0.3])
        self._stalled_until = 0.0
        self._clients: list[Client] = []
        self._connect(None)
        self._live()

    @property
    def client(self) -> Client:
        return self._clients[-1]

    def calm_down(self) -> None:
        """From now on they only answer when asked, if they are there at all."""
        self._restless = False
        self._resume()

    def go_home(self) -> None:
        for client in self._clients:
            if client.status is not Status.CLOSED:
                client.send(r.Leave())
                client.stop()

    def _connect(self, key: str | None) -> None:
        world = self._world
        self._network = FaultyNetwork(world.network)
        client = Client(self._network, world.address, self._name, key=key, catalog=world.catalog)
        client.subscribe(MessageCheck(client, self._ledger, self._verdict).heard)
        client.subscribe(self._heard)
        self._clients.append(client)
        client.start()

    def _live(self) -> None:
        if not self._restless:
            return
        random = self._random
        if self.client.status is Status.CLOSED:
            if random.random() < 0.2:
                self._verdict.note("player.returns", self._name)
                self._connect(self.client.key)
        elif random.random() < self._bad_luck:
            self._suffer(random.choice(_MISHAPS))
        elif self.client.status is Status.ONLINE:
            room = self.client.room
            busy = room and room.seat is not None and room.phase in ("playing", "paused")
            outside = (
                _IN_TOURNAMENT
                if self.client.tournament
                else _IN_LOBBY | {"organise": self._organises}
            )
            deeds = _IN_MATCH if busy else _IN_ROOM if room else outside
            if (match := self.client.match) and match.game is piggy_bank.game:
                match.command(piggy_bank.Deposit(random.getrandbits(48)))
            [deed] = random.choices(list(deeds), list(deeds.values()))
            if deed != "nothing":
                self._send(self._request(deed))
        # Often the next deed does not wait for the answer to this one.
        self._world.clock.callLater(random.choice([0, 0.01, 1, 2]) * random.random(), self._live)

    def _suffer(self, mishap: str) -> None:
        self._verdict.note(f"player.{mishap}", self._name)
        seconds = self._random.expovariate(1 / 4)
        match mishap:
            case "stall":
                self._stalled_until = self._world.clock.seconds() + seconds
            case "reset":
                self._network.reset()
            case "cut":
                self._network.cut()
            case "stop_reading":
                self._network.stop_reading(seconds)
            case "go_away":
                self.client.stop()
            case "second_device":
                self._connect(self.client.key)

    def _request(self, deed: str) -> r.AnyRequest:
        client, random = self.client, self._random
        game = random.choice(list(client.games.values()))
        here = client.games[client.room.game] if client.room else game
        code = random.choice([*self._ledger.rooms] or ["NONE"])
        members = [each.member for each in client.room.members] if client.room else []
        requests: dict[str, Callable[[], r.AnyRequest]] = {
            "quick": lambda: r.Quick(game.name),
            "create": lambda: r.Create(game.name, self._options(game), random.random() < 0.3),
            "join": lambda: r.Join(code, queue=random.random() < 0.5),
            "watch": lambda: r.Watch(code),
            "list": r.ListRooms,
            "leave": r.Leave,
            "ready": r.Ready,
            "unready": lambda: r.Ready(False),
            "start": r.Start,
            "add_bot": r.AddBot,
            "remove_bot": r.RemoveBot,
            "configure": lambda: r.Configure(self._options(here)),
            "change_game": lambda: r.Configure(self._options(game), game.name),
            "kick": lambda: r.Kick(random.choice(members)),
            "mute": lambda: r.Mute(random.choice(members), random.random() < 0.5),
            "lock": lambda: r.Lock(random.random() < 0.5),
            "pass_host": lambda: r.PassHost(random.choice(members)),
            "pause": r.Pause,
            "resume": lambda: r.Pause(False),
            "chat": lambda: r.Say("Good luck!"),
            "replay": lambda: r.AskReplay(random.choice([0, *self._ledger.matches])),
            "stale_move": self._stale_move,
            "organise": lambda: r.Create(
                game.name, self._options(game), tournament=random.choice(["knockout", "league"])
            ),
            "begin": lambda: r.Start(tournament=True),
            "withdraw": r.Withdraw,
            "correct": self._correction,
            "replay_match": lambda: r.ReplayMatch(random.randint(1, 3)),
            "cancel": r.Cancel,
        }
        return requests[deed]()

    def _options(self, game: GameInfo) -> dict[str, Any]:
        """Low numbers, which in most games make short matches."""
        return {each.name: each.minimum for each in game.options if each.minimum is not None}

    def _correction(self) -> r.AnyRequest:
        if not (tournament := self.client.tournament) or not tournament.matches:
            return r.Ping()
        match = self._random.choice(tournament.matches)
        return r.Correct(match.number, [slot.member for slot in match.slots[::-1] if slot.member])

    def _stale_move(self) -> r.AnyRequest:
        """An answer to an ask that may be closed, answered already or not yet put."""
        match = self.client.match
        if match is None or match.over or match.ask is None:
            return r.Ping()
        return r.Act(match.ask + self._random.randint(-1, 1), codec.embed(self._choose()))

    def _heard(self, event: Event) -> None:
        match = self.client.match
        if isinstance(event, RoomInfo) and not self._restless:
            self._resume()
        if not isinstance(event, State) or match is None or match.seat is None:
            return
        stalled = max(0, self._stalled_until - self._world.clock.seconds())
        if match.ask is not None:
            pause = stalled + self._random.choice([0, 0.1, 1]) * self._random.random()
            self._world.clock.callLater(pause, self._answer)
        elif match.realtime and not stalled and self._random.random() < 0.2:
            match.steer(self._choose())

    def _resume(self) -> None:
        # An earlier device may have reconnected last, and have the seat.
        for client in self._clients:
            if (room := client.room) and room.on_hold and room.seat is not None:
                client.send(r.Pause(False))

    def _answer(self) -> None:
        match = self.client.match
        if match is not None and match.ask is not None and not match.over:
            self._send(r.Act(match.ask, codec.embed(self._choose())))

    def _choose(self) -> object:
        match = self.client.match
        assert match is not None and match.game is not None and match.seat is not None
        return next(iter(match.game.bots.values()))(match.view, match.seat, self._random)

    def _send(self, request: r.AnyRequest) -> None:
        if self.client.send(request):
            self._verdict.note("said", f"{self._name} {codec.encode(request).decode()}")
