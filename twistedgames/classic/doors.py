"""The classic doors by name."""

from itertools import count

from twisted.internet.protocol import Factory

from twistedgames.classic.nimmt.door import NimmtDoor
from twistedgames.classic.nimmt.table_queue import TableQueue
from twistedgames.classic.pong import PongDoor
from twistedgames.classic.shooter import ShooterDoor, Squadrons
from twistedgames.classic.tictactoe import TicTacToeDoor
from twistedgames.server.server import Server


def door_factory(door: str, server: Server) -> Factory:
    """It numbers its clients, most of which have no name."""
    numbers, queue, squadrons = count(1), TableQueue(), Squadrons()
    protocols = {
        "pong": lambda: PongDoor(server, next(numbers)),
        "shooter": lambda: ShooterDoor(server, next(numbers), squadrons),
        "nimmt": lambda: NimmtDoor(server, numbers, queue, server.name),
        "tictactoe": lambda: TicTacToeDoor(server, next(numbers)),
    }
    factory: Factory = Factory.forProtocol(protocols[door])
    factory.noisy = False
    return factory
