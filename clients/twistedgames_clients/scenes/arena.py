"""The arena. A player's screen follows their blob, and a spectator's follows the leader."""

import math

from twistedgames.games.arena import ArenaView, Blob, Heading
from twistedgames.games.arena.world import FULL_TILT, Pellet, can_eat, radius
from twistedgames_clients.scene import STAGE, Box, Camera, Canvas, Point, Scene, Tone, keys, theme
from twistedgames_clients.scenes.effects import Sparks

_WAYS = {
    **dict.fromkeys((keys.A, keys.LEFT), (-1, 0)),
    **dict.fromkeys((keys.D, keys.RIGHT), (1, 0)),
    **dict.fromkeys((keys.W, keys.UP), (0, -1)),
    **dict.fromkeys((keys.S, keys.DOWN), (0, 1)),
}
# As wide as can be, so that the edge of what a player is sent stays off the stage.
_PLAYER_ZOOM = 0.87
_SPECTATOR_ZOOM = 0.6
_FULL_TILT_REACH = 70
# A pellet that the predicted blob has passed over is hidden until the server agrees.
_SWALLOWED_SECONDS = 0.7
_GRID, _PELLET = 200, 6
_MAP = Box(678, 478, 110, 110)
_HURRY_SECONDS = 10


class ArenaScene(Scene[ArenaView]):
    help = "Steer with the mouse, the arrows, or W, A, S and D. Eat whatever is smaller."

    def setup(self) -> None:
        self._pointer: Point | None = None
        self._swallowed: dict[Pellet, float] = {}
        self._sparks = Sparks()
        self._watched: Point | None = None
        self._drawn_at = self.now
        self._overview = False

    def point(self, at: Point, view: ArenaView) -> None:
        self._pointer = at

    def click(self, at: Point, view: ArenaView) -> None:
        self._pointer, self._overview = at, not self._overview

    def key(self, key: int, view: ArenaView) -> None:
        if key in _WAYS:
            self._pointer = None
        self._overview ^= key == keys.SPACE

    def changed(self, before: ArenaView, view: ArenaView) -> None:
        for seat, blob in view.blobs.items():
            if (was := before.blobs.get(seat)) and blob.safe and not was.safe:
                self._sparks.burst(self.now, (was.x, was.y), self.colour(seat), 120)
        was, own = self._own(before), self._own(view)
        if was and own and own.safe and not was.safe:
            self.play(Tone(330, 400, 80))
        elif was and own and own.mass > was.mass:
            feast = own.mass - was.mass > 10
            self.play(Tone(300, 220, 900) if feast else Tone(700, 35, 900, volume=0.25))

    def tally(self, seat: int, view: ArenaView) -> str:
        blob = view.blobs.get(seat)
        return str(dict(view.leaders).get(seat, blob.mass if blob else ""))

    def draw(self, canvas: Canvas, view: ArenaView) -> None:
        own = self._own(view)
        if own:
            self.match.steer(self._heading())
            self._swallow(view, own)
        camera = Camera((own.x, own.y), _PLAYER_ZOOM) if own else self._spectators_camera(view)
        self._draw_world(canvas, camera, view, own)
        self._draw_scoreboard(canvas, view, own)
        self._draw_map(canvas, view)
        minutes, seconds = divmod(view.seconds, 60)
        colour = theme.RED if view.seconds <= _HURRY_SECONDS else theme.TEXT
        canvas.text(
            f"{minutes}:{seconds:02}", (STAGE.cx, 30), 32, colour, bold=True, align="centre"
        )
        if view.eaten_by is not None:
            news = f"{self.match.names[view.eaten_by]} ate you"
            canvas.text(news, (STAGE.cx, 200), 32, theme.RED, bold=True, align="centre", width=400)
        if self.match.seat is None and self.match.code:
            canvas.qr_code(Box(12, 430, 124, 124), self.match.link)
            canvas.text(f"Join {self.match.code}", (12, 576), 24, theme.GOLD, bold=True)

    def _own(self, view: ArenaView) -> Blob | None:
        return None if self.match.seat is None else view.blobs.get(self.match.seat)

    def _heading(self) -> Heading:
        """In fives, so that a trembling hand sends little."""
        ways = {_WAYS[key] for key in self.held if key in _WAYS}
        if ways or self._pointer is None:
            return Heading(*(FULL_TILT * sum(way[axis] for way in ways) for axis in (0, 1)))
        dx, dy = self._pointer[0] - STAGE.cx, self._pointer[1] - STAGE.cy
        scale = FULL_TILT / 5 / max(_FULL_TILT_REACH, math.hypot(dx, dy))
        return Heading(5 * round(dx * scale), 5 * round(dy * scale))

    def _swallow(self, view: ArenaView, own: Blob) -> None:
        at, reach, lately = (own.x, own.y), radius(own.mass), self.now - _SWALLOWED_SECONDS
        self._swallowed = {each: when for each, when in self._swallowed.items() if when > lately}
        self._swallowed |= {each: self.now for each in view.pellets if math.dist(each, at) < reach}

    def _spectators_camera(self, view: ArenaView) -> Camera:
        world = Box(0, 0, view.size, view.size)
        leader = view.blobs.get(view.leaders[0][0]) if view.leaders else None
        if self._overview or leader is None:
            # At the left, beside the scoreboard.
            zoom = STAGE.h / view.size
            return Camera((STAGE.cx / zoom, world.cy), zoom)
        x, y = self._watched or (leader.x, leader.y)
        share, self._drawn_at = 1 - math.exp(2 * (self._drawn_at - self.now)), self.now
        self._watched = x + (leader.x - x) * share, y + (leader.y - y) * share
        return Camera(self._watched, _SPECTATOR_ZOOM).within(world)

    def _draw_world(self, stage: Canvas, camera: Camera, view: ArenaView, own: Blob | None) -> None:
        canvas, sight = stage.through(camera), camera.sight
        _draw_floor(stage, camera, view.size)
        for pellet in view.pellets:
            if sight.holds(pellet) and pellet not in self._swallowed:
                canvas.circle(pellet, _PELLET, theme.seat_colour(sum(pellet)))
        blobs = [
            (seat, blob)
            for seat, blob in sorted(view.blobs.items(), key=lambda item: item[1].mass)
            if sight.inset(-radius(blob.mass)).holds((blob.x, blob.y))
        ]
        for seat, blob in blobs:
            at, reach, colour = (blob.x, blob.y), radius(blob.mass), self.colour(seat)
            rim = theme.WHITE if blob is own else theme.mix(colour, theme.NIGHT, 0.3)
            if own and can_eat(blob.mass, own.mass):
                rim = theme.RED
            body = canvas.faded(0.45 if blob.safe else 1)
            body.circle(at, reach, colour)
            body.circle(at, reach, rim, line=4)
        for seat, blob in blobs:
            x, y = camera.to_stage((blob.x, blob.y + radius(blob.mass)))
            stage.text(
                self.match.names[seat], (x, y + 10), 14, bold=True, align="centre", width=140
            )
        self._sparks.draw(canvas, self.now)

    def _draw_scoreboard(self, canvas: Canvas, view: ArenaView, own: Blob | None) -> None:
        rows = [(rank, *leader) for rank, leader in enumerate(view.leaders, 1)]
        if own and self.match.seat is not None:
            rows = rows[:5] + [(view.rank, self.match.seat, own.mass)] * (view.rank > 5)
        size = 15 if own else 17
        pitch, left = 1.5 * size, 788 - 12 * size
        canvas.faded(0.75).rect(Box(left, 12, 12 * size, pitch * len(rows) + 12), theme.NIGHT, 10)
        for index, (rank, seat, mass) in enumerate(rows):
            y, mine = 18 + pitch * (index + 0.5), seat == self.match.seat
            canvas.text(str(rank), (left + 1.7 * size, y), size, theme.DIM, align="right")
            name, at = self.match.names[seat], (left + 2.2 * size, y)
            canvas.text(name, at, size, self.colour(seat), bold=mine, width=6.3 * size)
            canvas.text(str(mass), (780, y), size, bold=True, align="right")

    def _draw_map(self, canvas: Canvas, view: ArenaView) -> None:
        canvas.faded(0.75).rect(_MAP, theme.NIGHT, 6)
        canvas.rect(_MAP, theme.EDGE, 6, line=1)
        scale = _MAP.w / view.size
        for seat, blob in view.blobs.items():
            colour = theme.WHITE if seat == self.match.seat else self.colour(seat)
            at = _MAP.x + blob.x * scale, _MAP.y + blob.y * scale
            canvas.circle(at, 1.5 + radius(blob.mass) * scale, colour)

    @classmethod
    def poster(cls, canvas: Canvas) -> bool:
        for index in range(14):
            canvas.circle(
                (10 + index * 67 % 180, 10 + index * 43 % 100), 2.5, theme.seat_colour(index)
            )
        canvas.circle((78, 62), 36, theme.BLUE)
        canvas.circle((138, 48), 15, theme.ORANGE)
        return True


def _draw_floor(stage: Canvas, camera: Camera, size: int) -> None:
    """A grid that ends at the walls, so that one sees oneself move."""
    (left, top), (right, bottom) = camera.to_stage((0, 0)), camera.to_stage((size, size))
    for line in (*range(0, size, _GRID), size):
        x, y = camera.to_stage((line, line))
        colour, width = (theme.RAISED, 1) if 0 < line < size else (theme.DIM, 3)
        if 0 <= x <= STAGE.w:
            stage.rect(Box(x, max(top, 0), width, min(bottom, STAGE.h) - max(top, 0)), colour)
        if 0 <= y <= STAGE.h:
            stage.rect(Box(max(left, 0), y, min(right, STAGE.w) - max(left, 0), width), colour)
