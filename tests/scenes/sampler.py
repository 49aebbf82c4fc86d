"""A game in one file, whose scene uses the whole API and tells the rules of each hook's call."""

from attrs import Factory, define, evolve, frozen

from twistedgames.api import TICK, Coordinate, Game, NoOptions, Over
from twistedgames_clients.scene import (
    Box,
    Button,
    Camera,
    Image,
    Scene,
    Sound,
    Stick,
    keys,
    theme,
)

FLAG = Image("art/flag.png")
BEEP = Sound("art/beep.wav")


@frozen
class Walk:
    way: int = 0


@frozen
class Note:
    text: str


@define
class Field:
    x: Coordinate = 1000
    notes: list[str] = Factory(list)

    def pending(self):
        return Over.by_score([1]) if "end" in self.notes else TICK

    def check(self, seat, action):
        pass

    def step(self, actions):
        self.x += sum(walk.way for walk in actions.values())

    def on_command(self, seat, note, ms):
        self.notes.append(note.text)

    def view(self, seat):
        return Field(self.x, list(self.notes))


game = Game(
    name="sampler",
    version=1,
    title="Sampler",
    seats=range(1, 2),
    options=NoOptions,
    action=Walk,
    command=Note,
    view=Field,
    start=lambda seats, options, rng: Field(),
    bots={"easy": lambda view, seat, random: Walk()},
    predict=lambda view, seat, walk: evolve(view, x=view.x + (walk.way if walk else 0)),
    share_source=True,
)


class Sampler(Scene):
    help = "Walk with the arrows."
    touch_controls = Stick(up=None, down=None), Button("Beep", keys.SPACE)

    def draw(self, canvas, view):
        self.match.steer(Walk((keys.RIGHT in self.held) - (keys.LEFT in self.held)))
        world = canvas.through(Camera((view.x, 0), zoom=2))
        world.image(FLAG, Box.around((1000, 0), 80, 40))
        world.image(FLAG, Box.around((1000, 80), 80, 40), flip=True)
        world.image(FLAG, Box.around((880, 0), 80, 40), angle=90)
        world.faded(0.5).image(FLAG, Box.around((1120, 0), 40, 40), part=Box(8, 0, 8, 8))
        canvas.gradient(Box(0, 0, 800, 60), theme.BLUE, theme.NIGHT)
        canvas.rect(Box(20, 80, 120, 80), theme.GOLD, 16)
        canvas.rect(Box(160, 80, 120, 80), theme.GREEN, 16, line=6)
        canvas.circle((350, 120), 50, theme.RED)
        canvas.circle((460, 120), 30, theme.WHITE, line=4)
        canvas.glow(Box(500, 60, 140, 140), theme.BLUE)
        canvas.shape((700, 120), [(-40, 40), (0, -40), (40, 40)], theme.GOLD)
        canvas.shape((60, 460), [(-40, 40), (0, -40), (40, 40)], theme.GREEN, line=8)
        canvas.line((130, 420), (260, 500), theme.RED, 8)
        canvas.faded(0.6).stamp(Box(560, 420, 80, 80), _badge, theme.BLUE)
        canvas.text("The sampler", (400, 560), 30, bold=True, align="centre")

    def key(self, key, view):
        self.match.command(Note(f"down {key}"))
        if key == keys.SPACE:
            self.play(BEEP)
        elif key == keys.N:
            self.text_prompt = "Your note"
        elif key == keys.R:
            raise RuntimeError("a bug in the scene")
        while key == keys.H:
            pass

    def key_released(self, key, view):
        self.match.command(Note(f"up {key}"))

    def click(self, at, view):
        self.match.command(Note(f"click {round(at[0], -1):.0f}"))

    def pointer_released(self, at, view):
        self.match.command(Note(f"lift {round(at[0], -1):.0f}"))

    def text_entered(self, text, view):
        self.text_prompt = None
        self.match.command(Note(text))

    def tally(self, seat, view):
        return f"{len(view.notes)} notes"


def _badge(canvas, colour):
    canvas.rect(Box.around((0, 0), 70, 70), colour, 8)
    canvas.circle((0, 0), 20, theme.WHITE)
