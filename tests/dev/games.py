"""Games as text, for an author to edit."""

_TOP = """
from typing import Annotated
from attrs import define, frozen
from twistedgames.api import *

@frozen
class Add:
    n: Annotated[int, Meta(ge=1, le=3)]

@frozen
class Tip:
    coins: int

@frozen
class Options:
    goal: int = 500

@frozen
class View:
    total: int
    tips: int

@define
class Rules:
    secret: int
    goal: int
    total: int = 0
    tips: int = 0
    turn: int = 0

    def pending(self):
        return Over.by_score([1, 0]) if self.total >= self.goal else PENDING

    def check(self, seat, action):
        pass

    def step(self, actions):
        self.total += sum(action.n for action in actions.values())
        self.turn = 1 - self.turn

    def on_command(self, seat, tip, ms):
        self.tips += tip.coins

    def view(self, seat):
        return View(self.total, self.tips)

game = Game(
    name="adding",
    version=1,
    title="Adding",
    seats=range(2, 4),
    options=Options,
    action=Add,
    command=Tip,
    view=View,
    start=lambda seats, options, rng: Rules(rng.below(10**9), options.goal),
    bots={"easy": lambda view, seat, random: Add(1)},
)
"""

TURNS = _TOP.replace("PENDING", "Ask((self.turn,))")
TIMED = _TOP.replace("PENDING", "Ask((0, 1), seconds=10)")
REALTIME = _TOP.replace("PENDING", "TICK")


def edit(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1, old
    path.write_text(text.replace(old, new))


def line_of(path, words):
    return next(n for n, line in enumerate(path.read_text().splitlines(), 1) if words in line)
