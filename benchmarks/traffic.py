"""What a large view costs on the wire when four things in it move.

    python -m benchmarks.traffic

One client plays on the simulated network, with 60 steps, 30 states and 30 inputs a second.
"""

from collections.abc import Mapping

from attrs import define, frozen
from msgspec import json

from twistedgames.api import TICK, Game, NoOptions, Rng, Tick
from twistedgames.testing import Weather, World
from twistedgames.wire.requests import Create, Ready

SECONDS = 20
# IPv4 and UDP.
HEADERS = 28


@define
class Thing:
    name: str
    x: int
    y: int


@frozen
class Push:
    by: int


@define
class Town:
    things: list[Thing]

    @classmethod
    def start(cls, seats: int, options: NoOptions, rng: Rng) -> "Town":
        return cls([Thing(f"thing {n}", rng.below(4000), rng.below(4000)) for n in range(320)])

    def pending(self) -> Tick:
        return TICK

    def check(self, seat: int, action: Push) -> None:
        """Any push will do."""

    def step(self, actions: Mapping[int, Push]) -> None:
        for thing in self.things[40::80]:
            thing.x, thing.y = (thing.x + 3) % 4000, (thing.y + 2) % 4000

    def view(self, seat: int | None) -> "Town":
        return self


town = Game(
    name="town",
    version=1,
    title="Town",
    summary="Four things move.",
    seats=range(1, 2),
    options=NoOptions,
    action=Push,
    view=Town,
    start=Town.start,
    bots={"easy": lambda view, seat, random: Push(0)},
)


def measure(name: str, weather: Weather) -> None:
    world = World(games=[town])
    client = world.client("Ada")
    world.run_until(lambda: client.welcome)
    client.send(Create("town"))
    client.send(Ready())
    world.network.weather = weather
    world.run(2)
    assert client.match is not None
    world.network.udp.recording = True
    for frame in range(30 * SECONDS):
        client.match.steer(Push(frame))
        world.run(1 / 30)
        assert client.quality.transport == "udp"
    [socket] = world.network.udp.sockets
    down, up = (
        sum(HEADERS + len(data) for data in way) // SECONDS
        for way in (socket.received, socket.sent)
    )
    size = len(json.encode(client.match.view))
    print(f"{name}: a view of {size} bytes takes {down} down and {up} up a second, with headers")


if __name__ == "__main__":
    measure("no delay", Weather())
    measure("a round trip of 100 ms", Weather(delay=0.05))
