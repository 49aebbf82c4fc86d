"""What the author can do to the match: reload, pause, step, go back and start again."""

from collections.abc import Callable, Iterator
from typing import Any

from twisted.internet.interfaces import IDelayedCall

from twistedgames.api import STEPS_PER_SECOND, AnyGame
from twistedgames.dev.faults import Fault, fault_of
from twistedgames.dev.recording import PlainMatch, Raised, play
from twistedgames.dev.room import DevRoom
from twistedgames.engine.inputs import Arrival
from twistedgames.server.server import SEED_BYTES, Server


class DevSession:
    def __init__(
        self,
        server: Server,
        room: DevRoom,
        on_fault: Callable[[Fault], None],
        *,
        seats: int | None = None,
        bots: int = 0,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.game: AnyGame | None = None
        self.paused = False
        self.fault: Fault | None = None
        """The match stands still while there is one."""
        self.misfit: str | None = None
        self._server, self._room, self._on_fault = server, room, on_fault
        self._seats, self._bots, self._options = seats, bots, options or {}
        self._recording = PlainMatch([], {}, b"")
        """It may go further than the room's match, until something new is played there."""
        self._until: int | None = None
        """The step that the author went back to."""
        self._whole = True
        self._retreats: Iterator[int] = iter(())
        self._call: IDelayedCall | None = None

    @property
    def last_step(self) -> int:
        match = self._room.match
        return match.step if match and self._room.moved else self._recording.steps

    def reload(self, game: AnyGame) -> None:
        self._keep()
        before, self.game = self.game, game
        if before and before.name == game.name and len(self._recording.players) in game.seats:
            self._show(new_scene=False)
        else:
            self.restart()

    def restart(self) -> None:
        """With another seed."""
        if (game := self.game) is None:
            return
        wanted = self._seats or max(2, game.teams or 0, self._bots + 1)
        count = min(max(wanted, game.seats[0]), game.seats[-1])
        names, levels = [f"Player {n + 1}" for n in range(count)], self._room.levels
        if not self._recording.players:
            levels |= dict.fromkeys(names[max(1, count - self._bots) :], next(iter(game.bots)))
        players = [Arrival(name, bot=name in levels) for name in names]
        seed = self._server.entropy.randbytes(SEED_BYTES)
        self._recording, self._until = PlainMatch(players, self._options, seed), None
        self._show()

    def pause(self) -> None:
        self._cancel()
        self.paused = True
        self._room.pause(True)

    def play(self) -> None:
        self._cancel()
        self.paused = False
        if self.fault is None:
            self._room.pause(False)
        else:
            self._keep()
            self._show()

    def go_to(self, step: int) -> None:
        """To its start."""
        self._keep()
        onwards = self._room.match is not None and step == self._room.match.step + 1
        self.paused, self._until = True, max(0, min(step, self._recording.steps))
        self._show(new_scene=not onwards)

    def step(self) -> None:
        """As it went before, if it has been played. Otherwise the match runs until it has."""
        if (match := self._room.match) is None:
            return
        if match.step < self.last_step and not self.misfit:
            self.go_to(match.step + 1)
        elif match.result is None and self.fault is None:
            self.pause()
            self._room.pause(False)
            self._stop_at(match.step + 1)

    def seat(self, name: str, level: str | None) -> None:
        """Give a player's seat to a bot, or back. A match needs one person to run at all."""
        self._keep()
        levels, names = self._room.levels, self._room.names
        if level is None:
            levels.pop(name, None)
        elif name in names and any(each and each not in (name, *levels) for each in names):
            levels[name] = level
        self._show()

    def rematched(self, code: str) -> None:
        self.paused, self.fault, self.misfit = False, None, None
        self._room.follow(code)

    def broken(self, error: BaseException) -> None:
        """The game's files do not load. Its last rules stay on show."""
        self._cancel()
        self._blame(error)
        self._room.pause(True)

    def failed(self, error: BaseException) -> None:
        """The game raised in its room, which is about to close. Keep the input that did it."""
        self._cancel()
        match = self._room.match
        assert match is not None
        self._room.clear()
        if match.journal or self._room.moved or self.fault is None:
            self._keep(surely=bool(match.journal))
            self._blame(error)
            self._retreats = _retreats(match.step)
        self._call = self._server.clock.callLater(0, self._retreat)

    def _keep(self, *, surely: bool = False) -> None:
        room = self._room
        room.pause(True)
        if surely or room.moved or (room.match is not None and self._whole):
            self._recording, self._until = room.recording(), None

    def _show(self, *, new_scene: bool = True) -> None:
        self._cancel()
        self.fault = None
        self._open(self._until, new_scene=new_scene)

    def _retreat(self) -> None:
        """Show the last position that can be shown, if there is one."""
        if (step := next(self._retreats, None)) is not None:
            self._open(step, new_scene=True)

    def _open(self, until: int | None, *, new_scene: bool) -> None:
        if self.game is None:
            return
        self._whole = False
        try:
            played = play(self.game, self._recording, until)
        except Raised as raised:
            if self.fault is None:
                assert raised.__cause__ is not None
                self._blame(raised.__cause__)
                self._retreats = _retreats(raised.step)
            self._room.clear()
            self._retreat()
            return
        self.misfit, self._whole = played.misfit, until is None and not played.misfit
        paused = self.paused or self.fault is not None
        self._room.open(played, self._recording.seed, paused=paused, new_scene=new_scene)

    def _stop_at(self, step: int) -> None:
        match = self._room.match
        assert match is not None
        if match.step < step and match.result is None:
            self._call = self._server.clock.callLater(0.5 / STEPS_PER_SECOND, self._stop_at, step)
        elif match.step > step:
            self.go_to(step)  # A late tick plays several.
        else:
            self.pause()

    def _blame(self, error: BaseException) -> None:
        self.fault = fault_of(error)
        self._on_fault(self.fault)

    def _cancel(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()


def _retreats(step: int) -> Iterator[int]:
    """A view that raises is noticed up to two steps late."""
    return iter(dict.fromkeys(max(0, each) for each in (step, step - 1, step - 2, 0)))
