"""Asking bots, and holding them to the rules."""

from collections.abc import Callable
from random import Random
from typing import Any

import msgspec

from twistedgames.api import AnyGame, Ask, Illegal, Tick
from twistedgames.engine.bot_choice import MAX_BOT_COMMANDS, is_command
from twistedgames.server.limits import Limits
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.position import Position, send
from twistedgames.testing.conformance.timing import TICK_SECONDS, TRIES, Timer
from twistedgames.testing.conformance.values import brief


def legal_move(position: Position, rules: Any, level: str, seat: int, random: Random) -> Any:
    game = position.game
    view = rules.view(None if game.shared_view else seat)
    # In real time a bot gets the very view that the rules made, and could spoil them through it.
    action = position.ask(rules, f"The {level} bot", lambda: game.bots[level](view, seat, random))
    chose = f"The {level} bot in seat {seat} chose {brief(action)}"
    commands = is_command(game, action)
    try:
        if send(action, kind := game.command if commands else game.action) != action:
            raise TypeError(f"expected {brief(kind)}")
    except (TypeError, msgspec.ValidationError) as error:
        advice = "Return an instance of the game's action type, with each field within its bounds."
        raise CheckFailed(Check.BOTS, f"{chose}, which is no action: {error}", advice) from None
    # Whether a command is legal shows only when it is applied.
    if not commands and (objection := position.objection(rules, seat, action)) is not None:
        raise refused(chose, "check", objection, view)
    return action


def refused(chose: str, hook: str, objection: str, view: object) -> CheckFailed:
    return CheckFailed(
        Check.BOTS,
        f"{chose}, and {hook} refuses it: {objection}\nIts view: {brief(view)}",
        f"Have the bot choose among those that {hook} allows. If its view does not show which "
        "those are, add that to the view: players need it too.",
    )


def examine(position: Position, level: str, seat: int, seed: int, timer: Timer) -> None:
    """Have a bot choose in a copy of a position."""
    rules, game = position.restore(), position.game
    realtime = isinstance(rules.pending(), Tick)
    view, bot = rules.view(None if game.shared_view else seat), game.bots[level]
    began = timer()
    choice = legal_move(position, rules, level, seat, Random(seed))
    spent = timer() - began
    limit = TICK_SECONDS if realtime else Limits().bot_seconds
    again = (_time(timer, lambda: bot(view, seat, Random(seed))) for _ in range(TRIES))
    if spent > limit and (not realtime or min(again) > limit):
        raise CheckFailed(
            Check.TICK if realtime else Check.BOTS,
            f"The {level} bot thought for {spent:.3f} s, and the limit is {limit:.3g} s.",
            "A real-time bot runs inside the tick: follow a simple rule, and do not search."
            if realtime
            else "Bound its search by depth or by the number of positions.",
        )
    _follow_commands(game, rules, level, seat, choice)


def endless_commands(bot: str) -> CheckFailed:
    problem = f"{bot} returned over {MAX_BOT_COMMANDS} commands in an untimed ask, and no action."
    advice = "Show in the view that its command was taken, so that it goes on to answer."
    return CheckFailed(Check.BOTS, problem, advice)


def _follow_commands(game: AnyGame, rules: Any, level: str, seat: int, choice: object) -> None:
    """Apply a bot's command, and in a turn ask again, as a room would."""
    random, viewer = Random(0), None if game.shared_view else seat
    for _ in range(MAX_BOT_COMMANDS + 1):
        if not is_command(game, choice):
            return
        view = rules.view(viewer)
        try:
            rules.on_command(seat, choice, 0, *[view] * game.lag_compensation)
        except Illegal as error:
            chose = f"The {level} bot in seat {seat} chose {brief(choice)}"
            raise refused(chose, "on_command", str(error), view) from None
        ask = rules.pending()
        if not isinstance(ask, Ask) or seat not in ask.seats or ask.seconds == 0:
            return
        choice = game.bots[level](rules.view(viewer), seat, random)
    if rules.pending().seconds is None:
        raise endless_commands(f"The {level} bot")


def _time(timer: Timer, work: Callable[[], object]) -> float:
    began = timer()
    work()
    return timer() - began
