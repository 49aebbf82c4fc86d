"""Laser tag: a top-down shooter for two teams of two."""

from lasertag import bots
from lasertag.rules import Fire, LaserTag, Options, Run, Tally, View, predict, scores
from twistedgames.api import Game

game = Game(
    name="lasertag",
    version=1,
    title="Laser tag",
    summary="Two against two. Run with the keys, and aim with the mouse.",
    how_to_play=(
        "Hit a rival three times to tag them out, and your team scores a point.\n"
        "Pillars stop beams, and team-mates do not. Your battery holds three shots, and recharges."
    ),
    seats=range(2, 5),
    teams=2,
    options=Options,
    action=Run,
    command=Fire,
    view=View,
    profile=Tally,
    start=lambda seats, options, rng: LaserTag(options.points, options.seconds),
    bots={"easy": bots.easy, "hard": bots.hard},
    predict=predict,
    scores=scores,
    shared_view=True,
    lag_compensation=True,
    share_source=True,
)
