"""What the page shows of the match: all that is hidden, and what each seat is told."""

from collections.abc import Callable
from functools import partial
from typing import Any

import attrs
import msgspec

from twistedgames.api import Ask
from twistedgames.dev.room import DevRoom
from twistedgames.dev.session import DevSession
from twistedgames.engine.match import AnyMatch

MAX_FIELD = 100_000


def report(session: DevSession, room: DevRoom) -> dict[str, Any]:
    game, match = session.game, room.match
    facts = {
        "title": game.title if game else "",
        "levels": list(game.bots) if game else [],
        "paused": session.paused or session.fault is not None,
        "fault": session.fault,
        "misfit": None if room.moved else session.misfit,
        "last_step": session.last_step,
        "step": match.step if match else 0,
        "seats": [],
    }
    if match is None:
        return facts
    seats = [
        {
            "seat": seat,
            "name": name,
            "level": room.levels.get(name),
            "here": room.has_frame(name),
            "view": _text(partial(match.view, seat)),
        }
        for seat, name in enumerate(room.names)
        if name
    ]
    inputs = match.held if match.ticking else match.sealed
    return facts | {
        "seats": seats,
        "over": match.result is not None,
        "pending": _pending(match),
        "state": _text(lambda: _state(match.rules)),
        "inputs": _text(lambda: {f"seat {seat}": action for seat, action in inputs.items()}),
        "spectator": _text(partial(match.view, None)),
    }


def _pending(match: AnyMatch) -> str:
    if (over := match.result) is not None:
        return f"Over: ranks {list(over.ranks)}, scores {list(over.scores)}"
    if not isinstance(match.pending, Ask):
        return "Real time"
    limit = "" if match.pending.seconds is None else f", for up to {match.pending.seconds:g} s"
    return f"Waiting for seats {match.waiting}{limit}"


def _state(rules: object) -> object:
    """Without checkpoints, the rules may be of any class, and hold more than they declare."""
    declared = attrs.asdict(rules, recurse=False) if attrs.has(type(rules)) else {}  # type: ignore[arg-type]
    return declared | getattr(rules, "__dict__", {}) or rules


def _text(get: Callable[[], object]) -> str:
    """A field a line. Whatever is no plain data appears as its `repr`."""
    try:
        whole = get()
        plain = msgspec.to_builtins(whole, enc_hook=repr, builtin_types=[bytes])
        if declared := getattr(whole, "__match_args__", None):
            plain = {name: plain[name] for name in declared if name in plain} | plain
        fields = plain.items() if isinstance(plain, dict) else [("value", plain)]
        return "\n".join(_cut(f"{name}: {value!r}") for name, value in fields)
    except BaseException as error:
        return f"It cannot be shown: {error!r}"


def _cut(text: str) -> str:
    return text if len(text) <= MAX_FIELD else f"{text[:MAX_FIELD]}… ({len(text):,} characters)"
