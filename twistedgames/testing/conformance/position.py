"""The checks that look at one moment of a match."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any, TypeVar

import msgspec
from attrs import evolve
from msgspec import msgpack

from twistedgames.api import AnyGame, Illegal
from twistedgames.engine.replay import Replay
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.values import brief, difference
from twistedgames.wire import codec
from twistedgames.wire.packing import packer

T = TypeVar("T")

MAX_VIEW_BYTES = 64 * 1024

_MATCH_THE_ANNOTATION = (
    "Make the value match its annotation: a tuple where it says tuple, a number within its "
    "bounds, None only where it is allowed."
)
_ONLY_LOOK = (
    "Change the state, and draw from the Rng, only in step and the on_ hooks. The rest is called "
    "at other times in a replay, so it must work on copies: sorted(x), not x.sort()."
)


class Position:
    """The rules' state as a checkpoint holds it. Making one checks that it restores."""

    def __init__(self, game: AnyGame, seats: list[int], step: int, rules: Any) -> None:
        self.game = game
        self.seats = seats
        """Those that are occupied."""
        self.step = step
        self._kind = type(rules)
        try:
            self._saved = msgpack.encode(rules)
            restored = self.restore()
        except (TypeError, NameError, OverflowError, msgspec.DecodeError) as error:
            raise CheckFailed(
                Check.CHECKPOINTS,
                f"{self._kind.__name__} cannot be saved and restored: {error}",
                "Make the rules an attrs class (@define) whose fields are annotated plain data. "
                + _MATCH_THE_ANNOTATION
                + " Rules that must hold other objects set checkpoints=False.",
            ) from None
        if restored != rules:
            path, was, now = difference("rules", rules, restored)
            problem = f"{path} is {was}, and comes back from a checkpoint as {now}."
            raise CheckFailed(Check.CHECKPOINTS, problem, _MATCH_THE_ANNOTATION)

    def restore(self) -> Any:
        """A copy that shares nothing with the match."""
        return msgpack.decode(self._saved, type=self._kind)

    def ask(self, rules: Any, what: str, question: Callable[[], T]) -> T:
        """Call something that may only look at the rules."""
        answer = question()
        self.require_unchanged(rules, what, _ONLY_LOOK)
        return answer

    def require_unchanged(self, rules: Any, what: str, advice: str) -> None:
        if msgpack.encode(rules) != self._saved:
            path, was, now = difference("rules", self.restore(), rules)
            raise CheckFailed(Check.PURE, f"{what} changed {path} from {was} to {now}.", advice)

    def views(self, rules: Any) -> dict[int | None, Any]:
        """Each viewer's, as a client would have it."""
        viewers = [None] if self.game.shared_view else [None, *self.seats]
        return {
            seat: _send_view(self.game, self.ask(rules, f"view({seat})", partial(rules.view, seat)))
            for seat in viewers
        }

    def objection(self, rules: Any, seat: int, action: object) -> str | None:
        """Why the rules refuse an action, if they do."""
        return self.ask(rules, "check", partial(_objection, rules, seat, action))

    def check_secrets(self, seat: int | None, tries: list[Any], random: Random) -> bool:
        """Returns whether there was anything to hide from this seat."""
        assert self.game.disguise is not None
        real, other = self.restore(), self.restore()
        self.game.disguise(other, seat, random)
        viewer = None if self.game.shared_view else seat
        who = "a spectator" if seat is None else f"seat {seat}"
        if (view := real.view(viewer)) != (disguised := other.view(viewer)):
            path, was, now = difference("view", view, disguised)
            raise CheckFailed(
                Check.SECRETS,
                f"For {who}, {path} is {was}. With only secrets changed, it is {now}.",
                f"Leave that out of view({viewer}). If {who} may know it, leave it alone in "
                "disguise.",
            )
        for action in tries if seat is not None else ():
            one, two = (_objection(each, seat or 0, action) or "yes" for each in (real, other))
            if one != two:
                raise CheckFailed(
                    Check.SECRETS,
                    f"When {who} tries {brief(action)}, check says {one!r}. With only secrets "
                    f"changed, it says {two!r}.",
                    "A refused action costs nothing, so a player can probe with them. Judge an "
                    "action, and word the refusal, only by what that seat may know.",
                )
        return bool(real != other)


class UnsavedPosition(Position):
    """In a game without checkpoints. It cannot tell whether the rules have changed."""

    def __init__(self, game: AnyGame, seats: list[int], so_far: Replay[Any, Any]) -> None:
        self.game = game
        self.seats = seats
        self.step = so_far.steps
        self._so_far = so_far
        self._entries = len(so_far.entries)

    def restore(self) -> Any:
        replay = evolve(self._so_far, entries=self._so_far.entries[: self._entries])
        match = replay.start(self.game)
        for _ in replay.play(match):
            pass
        return match.rules

    def require_unchanged(self, rules: Any, what: str, advice: str) -> None:
        pass


def send(value: object, kind: Any) -> Any:
    """The value as the daemon would get it. Raises `msgspec.ValidationError` or `TypeError`."""
    return msgspec.json.decode(codec.encode(value), type=kind)


def _objection(rules: Any, seat: int, action: object) -> str | None:
    try:
        verdict = rules.check(seat, action)
    except Illegal as error:
        return str(error) or "no"
    if verdict is not None:
        problem = f"check returned {brief(verdict)}, which the engine ignores."
        raise CheckFailed(Check.API, problem, 'To refuse an action, raise Illegal("why").')
    return None


def _send_view(game: AnyGame, view: object) -> Any:
    try:
        text = codec.encode(view)
        copies = [
            msgspec.json.decode(text, type=game.view),
            packer(game.view).unpack(packer(game.view).pack(view)),
        ]
    except (TypeError, OverflowError, AttributeError, msgspec.DecodeError, codec.Garbled) as error:
        problem = f"A view does not fit its type, {brief(game.view)}: {error}"
        raise CheckFailed(Check.WIRE, problem, _MATCH_THE_ANNOTATION) from None
    for copy in copies:
        if copy != view:
            path, was, now = difference("view", view, copy)
            problem = f"{path} is {was}, and reaches a client as {now}."
            raise CheckFailed(Check.WIRE, problem, _MATCH_THE_ANNOTATION)
    if len(text) > MAX_VIEW_BYTES:
        raise CheckFailed(
            Check.WIRE,
            f"A view takes {len(text):,} bytes, and the limit is {MAX_VIEW_BYTES:,}.",
            "In turns, a view is sent whole each time. Leave out history, and what never changes.",
        )
    return copies[0]
