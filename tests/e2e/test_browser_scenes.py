"""Scenes in real Chromium: the ports of `predict`, the timeline, and other people's games."""

from pathlib import Path
from random import Random

import msgspec
from playwright.sync_api import expect

from tests.e2e.chromium import BrowserCase, press
from tests.e2e.harness import scratch
from twistedgames.engine.match import Match
from twistedgames.games import arena, bricks, pong, shooter
from twistedgames.games.steering import Steer

SCENES = "./scenes/twistedgames.web.scenes"

FIRST_DIFFERENCE = """async ([script, text]) => {
  const { predict } = await import(script);
  for (const [view, seat, action, python] of JSON.parse(text)) {
    const before = JSON.stringify(view);
    const port = predict(view, seat, action);
    if (JSON.stringify([view, port]) !== `[${before},${JSON.stringify(python)}]`) {
      return { view, seat, action, python, port };
    }
  }
}"""

OUTSIDE_GAMES = """
from attrs import evolve
from twistedgames.games.tictactoe import game
bare, own, faulty = (evolve(game, name=name) for name in ("bare", "own", "faulty"))
"""
OUTSIDE_POINTS = """
[twistedgames.games]
bare = outside:bare
own = outside:own
faulty = outside:faulty
[twistedgames.web_scenes]
own = outside
faulty = outside
"""
OWN_SCENE = """export default (stage) => ({
  update(view) {
    const onclick = () => stage.act({ row: 1, col: 1 });
    stage.render(stage.h("button.centre", { onclick }, `${view.board[1][1]}`));
  },
});"""


def played(game, seats, steps):
    """Views from a seeded match between hard bots."""
    match, random = Match(game, seats, game.options(), b"pin"), Random(1)
    while match.ticking and match.step < steps:
        for seat in range(seats):
            match.hold(seat, game.bots["hard"](match.view(seat), seat, random))
        yield match.view(None)
        match.tick()


def anywhere(view, random):
    """The ball near a paddle, a wall or the bricks, at any speed."""
    x = random.randint(8, 791)
    speed = random.choice((300, 1000, 3000))
    return {
        **view,
        "ball": (x, random.choice((random.randint(9, 220), random.randint(530, 590)))),
        "velocity": (random.randint(-speed, speed), random.randint(-speed, speed)),
        "paddles": [min(750, max(50, x + random.randint(-62, 62))) for _ in view["paddles"]],
        "hits": 127,
    }


class PredictionTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.serve()
        self.page = self.device().new_page()
        self.page.goto(self.url)

    def test_the_ports_agree_with_the_python(self):
        random = Random(2)
        for game, seats, width in (
            (pong.game, 2, 800),
            (bricks.game, 1, 800),
            (shooter.game, 3, 1e4),
        ):
            views = list(played(game, seats, 2000))
            if game is not shooter.game:
                plain = msgspec.to_builtins(views)
                views += [msgspec.convert(anywhere(view, random), game.view) for view in plain]
            else:
                views += [msgspec.convert(low(view), game.view) for view in views[-20:]]
            cases = []
            for view in views:
                seat = random.choice((None, *range(seats)))
                action = random.choice((None, Steer(random.uniform(-0.1, 1.1) * width)))
                cases.append((view, seat, action, game.predict(view, seat, action)))
            arguments = [f"{SCENES}/{game.name}.js", msgspec.json.encode(cases).decode()]
            self.assertIsNone(self.page.evaluate(FIRST_DIFFERENCE, arguments), game.name)

    def test_the_arenas_port_agrees_at_any_size_and_at_the_walls(self):
        random, cases = Random(3), []
        for _ in range(500):
            blobs = {
                seat: arena.Blob(*random.choices(range(30), k=2), random.randint(16, 2000), -7, 3)
                for seat in (0, 5)
            }
            view = arena.ArenaView(blobs, random.randrange(9), 1, 2, None, [], 30, [])
            seat = random.choice((None, 0, 5))
            action = random.choice((None, arena.Heading(*random.choices(range(-100, 101), k=2))))
            cases.append((view, seat, action, arena.game.predict(view, seat, action)))
        arguments = [f"{SCENES}/arena.js", msgspec.json.encode(cases).decode()]
        self.assertIsNone(self.page.evaluate(FIRST_DIFFERENCE, arguments))

    def test_what_the_player_saw_is_what_the_daemon_played(self):
        start = msgspec.to_builtins(next(played(pong.game, 2, 1)))
        script = Path(__file__).with_name("timeline.js").read_text()
        for delay, jitter, hertz in (
            (1, 0, 60),
            (25, 10, 144),
            (75, 30, 60),
            (40, 10, 30),
            (195, 5, 60),
        ):
            seen = self.page.evaluate(script, [start, delay, jitter, hertz])
            self.assertGreater(seen.pop("inputs"), 300)
            self.assertEqual(seen, {"late": 0, "tooEarly": 0, "sluggish": 0, "jerks": 0}, delay)


def low(view):
    """The shooter's enemies about to land."""
    enemies = [enemy and (enemy[0], enemy[1] % 30) for enemy in view.enemies]
    return {**msgspec.to_builtins(view), "enemies": enemies}


class OutsideGameTests(BrowserCase):
    def test_with_no_scene_its_own_and_one_that_throws(self):
        folder = scratch(self)
        for name, text in {
            "outside/__init__.py": OUTSIDE_GAMES,
            "outside/own.js": OWN_SCENE,
            "outside/faulty.js": "export default () => ({ draw() { throw Error('oops'); } });",
            "outside-1.dist-info/METADATA": "Name: outside\nVersion: 1\n",
            "outside-1.dist-info/entry_points.txt": OUTSIDE_POINTS,
        }.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        self.serve(env={"PYTHONPATH": str(folder)})
        page = self.visit("Ada")

        def leave():
            page.keyboard.press("Escape")
            press(page, "Leave", "dialog")

        press(page, "With bots", "[data-game=bare]")
        press(page, "Row 0, Col 2")
        expect(page.locator(".plain .grid td").nth(2)).to_have_text("0")
        leave()

        press(page, "With bots", "[data-game=own]")
        press(page, "null")
        expect(page.locator(".centre")).to_have_text("0")
        leave()

        press(page, "With bots", "[data-game=faulty]")
        expect(page.locator(".plain .grid td")).to_have_count(9)
        self.assertEqual(self.complaints, ["oops"])
        self.complaints.clear()
