"""How pong feels on a bad network: two headless clients on the seeded network in memory.

    python -m benchmarks.feel [--round-trip MS] [--loss PERCENT] [--jitter MS] [--minutes N]

Each client draws 60 frames a second, a little unevenly, and is played by someone who looks only
at those frames. One holds and releases keys. The other moves a mouse on every frame.
"""

from argparse import ArgumentParser
from random import Random
from statistics import quantiles

from attrs import Factory, define

from twistedgames.client import Client, Event
from twistedgames.games import aiming, court
from twistedgames.games.pong import PongView, Steer
from twistedgames.testing import Weather, World
from twistedgames.wire.replies import MatchOver, State
from twistedgames.wire.requests import Create, Join, Ready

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


class Player:
    def __init__(self, world: World, name: str, findings: Findings, *, keys: bool) -> None:
        self.client: Client = world.client(name)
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
        self.client.subscribe(self._heard)
        self._frame()

    def _frame(self) -> None:
        wobble = self._random.uniform(-FRAME_WOBBLE, FRAME_WOBBLE)
        self._clock.callLater(FRAME_SECONDS + wobble, self._frame)
        match = self.client.match
        if match is None or match.seat is None or not match.realtime:
            self._last = None
            return
        frame: PongView = match.frame()
        if self._last is not None:
            self._observe(self._last, frame, match.seat)
        self._last = frame
        self._play(frame, match.seat)
        step, predicted = match.predicted()
        self._believed[step] = predicted.paddles[match.seat]

    def _observe(self, last: PongView, frame: PongView, seat: int) -> None:
        findings = self._findings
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
            assert self.client.match is not None
            self._hit_at = self.client.match.predicted()[0], frame.score[1 - seat]
            # Often at the very edge, or just past it, where a late input would matter.
            self._aim = self._random.randint(-62, 62)
        elif frame.pause == 1:
            self._aim = self._random.randint(-62, 62)

    def _play(self, frame: PongView, seat: int) -> None:
        match = self.client.match
        assert match is not None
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
            match.steer(Steer(want + self._random.randint(-3, 3)))
            return
        key = 0 if abs(want - here) <= court.PADDLE_SPEED else 1 if want > here else -1
        if key != self._held:
            self._pressed_at = here if key else None
            self._held = key
            match.steer(Steer({-1: 0, 0: here, 1: court.WIDTH}[key]))

    def _heard(self, event: Event) -> None:
        match = self.client.match
        if isinstance(event, MatchOver):
            self._believed.clear()
            self._hit_at, self._held = None, 0
            self.client.send(Ready())
        elif isinstance(event, State) and match is not None and match.seat is not None:
            if (believed := self._believed.pop(match.step, None)) is not None:
                self._findings.corrections.append(abs(believed - match.view.paddles[match.seat]))
            # Half a second on, a ball that was missed has long been a point.
            if self._hit_at is not None and match.step > self._hit_at[0] + 30:
                self._findings.hits_denied += match.view.score[1 - match.seat] > self._hit_at[1]
                self._hit_at = None


def measure(weather: Weather, seconds: float, seed: int = 0) -> tuple[Findings, float]:
    """Also returns the UDP payload to one client, in bytes a second."""
    world, findings = World(seed=seed, weather=weather), Findings()
    world.network.udp.recording = True
    ada = Player(world, "Ada", findings, keys=True).client
    bo = Player(world, "Bo", findings, keys=False).client
    world.run_until(lambda: ada.welcome and bo.welcome)
    ada.send(Create("pong", {"points": 21}))
    world.run_until(lambda: ada.room)
    assert ada.room is not None
    bo.send(Join(ada.room.room))
    ada.send(Ready())
    bo.send(Ready())
    world.run_until(lambda: ada.match)
    world.run(seconds)
    arrived = sum(map(len, world.network.udp.sockets[0].received))
    return findings, arrived / (1 - weather.loss) / seconds


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--round-trip", type=float, default=150, metavar="MS")
    parser.add_argument("--jitter", type=float, default=20, metavar="MS", help="each way")
    parser.add_argument("--loss", type=float, default=5, metavar="PERCENT", help="each way")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    jitter = options.jitter / 1000
    delay = max(0, options.round_trip / 2000 - jitter / 2)
    weather = Weather(delay=delay, jitter=jitter, loss=options.loss / 100)
    found, payload = measure(weather, options.minutes * 60, options.seed)
    p99 = quantiles(found.corrections, n=100)[-1]
    print(f"key presses shown on the next frame  {found.presses_shown_at_once} of {found.presses}")
    print(f"own correction, 99th percentile      {p99:g} px (worst {max(found.corrections)})")
    print(f"frames on which the ball stalls      {found.stalled_frames / found.flying_frames:.3%}")
    print(f"hits seen and then denied            {found.hits_denied} of {found.hits_seen}")
    print(f"UDP payload to one client            {payload:.0f} bytes a second")


if __name__ == "__main__":
    main()
