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
