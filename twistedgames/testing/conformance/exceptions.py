"""A game's exception, cut down to the game's own lines, with its likeliest cause."""

import dataclasses
from pathlib import Path
from traceback import extract_tb, format_exception_only, format_list

import attrs

from twistedgames.api import Illegal
from twistedgames.engine import match, past_views
from twistedgames.engine.vetting import Unfit
from twistedgames.testing.conformance.failure import Check, CheckFailed

_SIGNATURES = (
    "The engine calls start(seats, options, rng), pending(), check(seat, action), step(actions), "
    "view(seat) and bot(view, seat, random); and if they exist, on_join(seat, player), "
    "on_leave(seat), profile(seat) and on_command(seat, command, ms), which with lag_compensation "
    "also gets the view that was seen."
)


def explain(error: BaseException) -> CheckFailed:
    if isinstance(error, Unfit):
        problem, _, advice = str(error).rpartition("\n")
        return CheckFailed(Check.API, problem, advice)
    frames = extract_tb(error.__traceback__)
    ours = [index for index, frame in enumerate(frames) if _is_engine(Path(frame.filename))]
    theirs = frames[ours[-1] + 1 :]
    trace = "".join([*format_list(theirs), *format_exception_only(error)])
    advice = _advice(error, theirs[0].name) if theirs else _SIGNATURES
    return CheckFailed(Check.API, f"The game raised an exception.\n{trace}", advice)


def explain_scene(error: BaseException, seat: int | None) -> CheckFailed:
    frames = extract_tb(error.__traceback__)
    called = [
        index for index, frame in enumerate(frames) if Path(frame.filename).stem == "headless"
    ]
    theirs = frames[called[-1] + 1 :] if called else frames[-1:]
    trace = "".join([*format_list(theirs), *format_exception_only(error)])
    return CheckFailed(
        Check.SCENE,
        f"For {'a spectator' if seat is None else f'seat {seat}'}, the scene raised.\n{trace}",
        "A scene that raises gives way to the plain view. It must draw every view, the last "
        "too, and for a spectator, whose self.match.seat is None.",
    )


def _is_engine(path: Path) -> bool:
    return path.parent == Path(__file__).parent or str(path) in (
        match.__file__,
        past_views.__file__,
    )


def _advice(error: BaseException, hook: str) -> str:
    match error, hook:
        case Illegal(), _:
            return "Only check and on_command may raise Illegal. Elsewhere it is too late."
        case attrs.exceptions.FrozenError() | dataclasses.FrozenInstanceError(), _:
            return "The rules change, so they are @define. Copy a frozen value with attrs.evolve."
        case LookupError() | ValueError(), "check" | "on_command":
            return (
                "A client may send any value of its type. Narrow it with Meta, as in "
                "Annotated[int, Meta(ge=0, le=6)], or raise Illegal."
            )
        case LookupError() | ValueError(), "step":
            return (
                "step gets any action that check lets through, so refuse the others there. In "
                "real time, a seat that has sent nothing yet is missing from actions, and so is "
                "one that was too slow for a timed ask."
            )
    return "An exception in a game closes its room. Mend the line above."
