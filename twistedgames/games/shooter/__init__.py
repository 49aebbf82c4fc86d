"""The shooter: up to four planes hold off waves of enemies that fall ever faster."""

from twistedgames.api import Game
from twistedgames.games.shooter import bots
from twistedgames.games.shooter.rules import Shooter, ShooterOptions, scores
from twistedgames.games.shooter.sky import ShooterView, predict
from twistedgames.games.steering import Steer

__all__ = ["Shooter", "ShooterOptions", "ShooterView", "Steer", "game"]

game = Game(
    name="shooter",
    version=1,
    title="Shooter",
    summary="Fly together, and shoot the enemies down before they land.",
    how_to_play=(
        "Move your plane with the left and right arrows, the mouse or a finger. It fires by "
        "itself, so get under an enemy before it lands.\n"
        "You are one team, with one score. Each enemy that lands costs the team a life. Every "
        "15 seconds a new wave falls faster and scores more."
    ),
    seats=range(1, 5),
    options=ShooterOptions,
    action=Steer,
    view=ShooterView,
    start=Shooter.start,
    bots={"easy": bots.easy, "hard": bots.hard},
    predict=predict,
    scores=scores,
    cooperative=True,
    shared_view=True,
)
