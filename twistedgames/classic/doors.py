"""The classic doors by name."""

from itertools import count

from twisted.internet.protocol import Factory, Protocol

from twistedgames.classic.nimmt.door import NimmtDoor
from twistedgames.classic.nimmt.table_queue import TableQueue
from twistedgames.classic.pong import PongDoor
from twistedgames.classic.shooter import ShooterDoor, Squadrons
from twistedgames.classic.tictactoe import TicTacToeDoor
from twistedgames.server.server import Server


class DoorFactory(Factory):
    """It numbers its clients, most of which have no name."""

    noisy = False

    def __init__(self, server: Server) -> None:
        self.server = server
        self.numbers = count(1)


class PongFactory(DoorFactory):
    def buildProtocol(self, addr: object) -> Protocol:
        return PongDoor(self.server, next(self.numbers))


class TicTacToeFactory(DoorFactory):
    def buildProtocol(self, addr: object) -> Protocol:
        return TicTacToeDoor(self.server, next(self.numbers))


class NimmtFactory(DoorFactory):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._queue = TableQueue()

    def buildProtocol(self, addr: object) -> Protocol:
        return NimmtDoor(self.server, self.numbers, self._queue, self.server.name)


class ShooterFactory(DoorFactory):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._squadrons = Squadrons()

    def buildProtocol(self, addr: object) -> Protocol:
        return ShooterDoor(self.server, next(self.numbers), self._squadrons)


FACTORIES: dict[str, type[DoorFactory]] = {
    "pong": PongFactory,
    "shooter": ShooterFactory,
    "nimmt": NimmtFactory,
    "tictactoe": TicTacToeFactory,
}
