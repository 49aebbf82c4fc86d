"""How pong feels on a bad network: two clients on the seeded network in memory.

    python -m benchmarks.feel [--client udp|tcp|browser] [--round-trip MS] [--loss PERCENT]
                              [--jitter MS] [--minutes N]

Each client draws 60 frames a second, a little unevenly, and is played by someone who looks only
at those frames. One holds and releases keys. The other moves a mouse on every frame.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from random import Random
from statistics import quantiles
from typing import Protocol

from attrs import Factory, define

from benchmarks.feel_browser import chromium
from twistedgames.client import Event
from twistedgames.games import aiming, court
from twistedgames.games.pong import PongView, Steer
from twistedgames.testing import Weather, World
from twistedgames.wire.replies import MatchOver, State
from twistedgames.wire.requests import AnyRequest, Create, Join, Ready

FRAME_SECONDS = 1 / 60
FRAME_WOBBLE = 0.002


@define
class Findings:
    presses: int = 0
    presses_shown_at_once: int = 0
    corrections: list[int] = Factory(list)
    flying_frames: int = 0
    stalled_frames: int = 0
    hits_seen: int = 0
    hits_denied: int = 0


class Screen(Protocol):
    """A client, as its player meets it."""

    on_state: Callable[[int, PongView], None]
    on_over: Callable[[], None]

    @property
    def online(self) -> bool: ...

    @property
    def room(self) -> str | None: ...

    def send(self, request: AnyRequest) -> None: ...

    def look(self) -> tuple[int, PongView, int, PongView] | None:
        """Draw a frame: the seat, the picture, its step, and the view that is expected there."""

    def hold(self, side: int, here: int) -> None:
        """Hold the key for a side, -1 or 1, or neither."""

    def point(self, x: int) -> None: ...


class HeadlessScreen:
    on_state: Callable[[int, PongView], None]
    on_over: Callable[[], None]

    def __init__(self, world: World, name: str, *, udp: bool) -> None:
        self._client = world.client(name, udp=udp)
        self._client.subscribe(self._heard)

    @property
    def online(self) -> bool:
        return self._client.welcome is not None

    @property
    def room(self) -> str | None:
        return self._client.room.room if self._client.room else None

    def send(self, request: AnyRequest) -> None:
        self._client.send(request)

    def look(self) -> tuple[int, PongView, int, PongView] | None:
        match = self._client.match
        if match is None or match.seat is None or not match.realtime:
            return None
        return match.seat, match.frame(), *match.predicted()

    def hold(self, side: int, here: int) -> None:
        self.point({-1: 0, 0: here, 1: court.WIDTH}[side])

    def point(self, x: int) -> None:
        assert self._client.match is not None
        self._client.match.steer(Steer(x))

    def _heard(self, event: Event) -> None:
        if isinstance(event, MatchOver):
            self.on_over()
        elif isinstance(event, State) and (match := self._client.match):
            self.on_state(match.step, match.view)


class Player:
    def __init__(
        self, world: World, screen: Screen, name: str, findings: Findings, *, keys: bool
    ) -> None:
        self._screen, self._seat = screen, 0
        self._clock = world.clock
        self._findings = findings
        self._keys = keys
        self._random = Random(f"{name} {world.clock.seconds()}")
        self._last: PongView | None = None
        self._held = 0
        self._pressed_at: int | None = None
        self._aim = 0
        self._hit_at: tuple[int, int] | None = None
        self._believed: dict[int, int] = {}
        screen.on_state, screen.on_over = self._heard_state, self._heard_end
        self._frame()

    def _frame(self) -> None:
        wobble = self._random.uniform(-FRAME_WOBBLE, FRAME_WOBBLE)
        self._clock.callLater(FRAME_SECONDS + wobble, self._frame)
        if (drawn := self._screen.look()) is None:
            self._last = None
            return
        self._seat, frame, step, expected = drawn
        if self._last is not None:
            self._observe(self._last, frame, step)
        self._last = frame
        self._play(frame, self._seat)
        self._believed[step] = expected.paddles[self._seat]

    def _observe(self, last: PongView, frame: PongView, step: int) -> None:
        findings, seat = self._findings, self._seat
        if self._pressed_at is not None:
            findings.presses += 1
            findings.presses_shown_at_once += (
                frame.paddles[seat] - self._pressed_at
            ) * self._held > 0
            self._pressed_at = None
        if not last.pause and not frame.pause and frame.velocity != (0, 0):
            findings.flying_frames += 1
            findings.stalled_frames += frame.ball == last.ball
        towards_me = 1 if seat == 0 else -1
        turned = last.velocity[1] * towards_me > 0 > frame.velocity[1] * towards_me
        at_my_end = (frame.ball[1] - court.CENTRE[1]) * towards_me > 0
        if turned and at_my_end and not frame.pause and self._hit_at is None:
            findings.hits_seen += 1
            self._hit_at = step, frame.score[1 - seat]
            # Often at the very edge, or just past it, where a late input would matter.
            self._aim = self._random.randint(-62, 62)
        elif frame.pause == 1:
            self._aim = self._random.randint(-62, 62)

    def _play(self, frame: PongView, seat: int) -> None:
        distance, here = aiming.distance(frame, seat), frame.paddles[seat]
        want = court.CENTRE[0]
        if distance is not None:
            # Setting off at the last moment keeps the paddle moving as the ball arrives.
            goal = aiming.landing(frame, seat) + self._aim
            steps_left = distance * 60 / max(1, abs(frame.velocity[1]))
            if steps_left <= abs(goal - want) / court.PADDLE_SPEED + 1:
                want = goal
        want = max(court.HALF_PADDLE, min(court.WIDTH - court.HALF_PADDLE, want))
        if not self._keys:
            self._screen.point(want + self._random.randint(-3, 3))
            return
        key = 0 if abs(want - here) <= court.PADDLE_SPEED else 1 if want > here else -1
        if key != self._held:
            self._pressed_at = here if key else None
            self._held = key
            self._screen.hold(key, here)

    def _heard_end(self) -> None:
        self._believed.clear()
        self._hit_at, self._held = None, 0
        self._screen.send(Ready())

    def _heard_state(self, step: int, view: PongView) -> None:
        if (believed := self._believed.pop(step, None)) is not None:
            self._findings.corrections.append(abs(believed - view.paddles[self._seat]))
        # Half a second on, a ball that was missed has long been a point.
        if self._hit_at is not None and step > self._hit_at[0] + 30:
            self._findings.hits_denied += view.score[1 - self._seat] > self._hit_at[1]
            self._hit_at = None


def measure(world: World, open_screen: Callable[[str], Screen], seconds: float) -> Findings:
    findings = Findings()
    ada, bo = open_screen("Ada"), open_screen("Bo")
    Player(world, ada, "Ada", findings, keys=True)
    Player(world, bo, "Bo", findings, keys=False)
    world.run_until(lambda: ada.online and bo.online)
    ada.send(Create("pong", {"points": 21}))
    world.run_until(lambda: ada.room)
    assert ada.room is not None
    bo.send(Join(ada.room))
    ada.send(Ready())
    bo.send(Ready())
    world.run_until(lambda: findings.corrections)
    world.run(seconds)
    return findings


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--client", choices=("udp", "tcp", "browser"), default="udp")
    parser.add_argument("--round-trip", type=float, default=150, metavar="MS")
    parser.add_argument("--jitter", type=float, default=20, metavar="MS", help="each way")
    parser.add_argument("--loss", type=float, default=5, metavar="PERCENT", help="each way")
    parser.add_argument("--minutes", type=float, help="30, or 3 for the browser, which is slow")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    jitter = options.jitter / 1000
    delay = max(0, options.round_trip / 2000 - jitter / 2)
    weather = Weather(delay=delay, jitter=jitter, loss=options.loss / 100)
    world = World(seed=options.seed, weather=weather)
    seconds = 60 * (options.minutes or (3 if options.client == "browser" else 30))
    world.network.udp.recording = udp = options.client == "udp"
    headless = nullcontext(partial(HeadlessScreen, world, udp=udp))
    with chromium(world) if options.client == "browser" else headless as open_screen:
        found = measure(world, open_screen, seconds)
    p99 = quantiles(found.corrections, n=100)[-1]
    print(f"key presses shown on the next frame  {found.presses_shown_at_once} of {found.presses}")
    print(f"own correction, 99th percentile      {p99:g} px (worst {max(found.corrections)})")
    print(f"frames on which the ball stalls      {found.stalled_frames / found.flying_frames:.3%}")
    print(f"hits seen and then denied            {found.hits_denied} of {found.hits_seen}")
    if udp:
        payload = (
            sum(map(len, world.network.udp.sockets[0].received)) / (1 - weather.loss) / seconds
        )
        print(f"UDP payload to one client            {payload:.0f} bytes a second")


if __name__ == "__main__":
    main()
