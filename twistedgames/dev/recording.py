"""A match as plain data, which outlasts the classes that it was played with."""

from collections.abc import Sequence
from traceback import walk_tb
from typing import Any

import msgspec
from attrs import frozen
from msgspec import msgpack
from msgspec.structs import replace

from twistedgames.api import AnyGame, Illegal
from twistedgames.engine import journal
from twistedgames.engine.inputs import Arrival, EventEntry
from twistedgames.engine.match import AnyMatch, Match
from twistedgames.engine.replay import Diverged, Replay
from twistedgames.wire.errors import Refusal
from twistedgames.wire.options import change_options


@frozen
class PlainMatch:
    players: Sequence[Arrival]
    """At the start."""
    options: dict[str, Any]
    """Only those that were chosen, so that an edit to a default takes effect."""
    seed: bytes
    steps: int = 0
    entries: Sequence[EventEntry[Any]] = ()


@frozen
class Played:
    match: AnyMatch
    options: object
    misfit: str | None
    """Why it stopped short, if the rules refused an input."""


class Raised(Exception):
    """The game raised the exception that caused this one, some time after `step` was reached."""

    def __init__(self, step: int) -> None:
        self.step = step


def play(game: AnyGame, recording: PlainMatch, until: int | None = None) -> Played:
    """Up to the start of a step, or else to the end; and only as far as the inputs fit."""
    reached = 0
    try:
        options, players = _options(game, recording), _players(game, recording)
        entries, steps, misfit = _typed(game, recording, until)
        match = Match(game, len(players), options, recording.seed, players)
        try:
            for _ in Replay(len(players), options, recording.seed, steps, entries).play(match):
                reached = match.step
        except Diverged:
            misfit = "It now goes another way."
        except (Illegal, msgspec.ValidationError) as refusal:
            if match.ticking and _raised_in(refusal, "tick"):
                raise
            misfit = f"The next one is refused: {refusal}"
        if misfit and match.result:
            misfit = "The match is over by then."
        journal.digest(match)  # As saving it will, outside any room.
    except BaseException as error:
        raise Raised(reached) from error
    return Played(match, options, misfit)


def _raised_in(error: BaseException, method: str) -> bool:
    return any(frame.f_code.co_name == method for frame, _ in walk_tb(error.__traceback__))


def _options(game: AnyGame, recording: PlainMatch) -> object:
    try:
        return change_options(game.options(), recording.options)
    except Refusal:
        return change_options(game.options(), {})


def _players(game: AnyGame, recording: PlainMatch) -> list[Arrival]:
    """The teams may be new, or fewer."""
    sides: Sequence[int | None] = range(game.teams) if game.teams else [None]
    if {player.team for player in recording.players} == set(sides):
        return list(recording.players)
    return [replace(each, team=sides[n % len(sides)]) for n, each in enumerate(recording.players)]


def _typed(
    game: AnyGame, recording: PlainMatch, until: int | None
) -> tuple[list[EventEntry[Any]], int, str | None]:
    """The entries with the game's own actions, the step that they lead to, and what ended them."""
    action: Any = game.action
    decode, entries = msgpack.Decoder(EventEntry[action]).decode, []
    for entry in recording.entries:
        if until is not None and entry.step >= until:
            break
        try:
            entries.append(decode(msgpack.encode(entry)))
        except (Illegal, msgspec.ValidationError) as error:
            cause = str(error).partition(" - at ")[0]
            return entries, entry.step, f"{entry.action} is no longer an action: {cause}"
    return entries, recording.steps if until is None else min(until, recording.steps), None
