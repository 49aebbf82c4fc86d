"""`twistedgames check`: the conformance check for a game."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator

from twistedgames.cli.games import find_game
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.survey import Survey
from twistedgames.wire.datagrams import MAX_DATAGRAM, encode_state


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="an installed game's name, or a .py file")
    parser.add_argument("--seats", type=int, metavar="N", help="only this seat count")
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--matches",
        type=_count,
        metavar="N",
        help="at each seat count (default: 50, or as few as 4 long ones)",
    )
    which.add_argument("--seed", type=int, metavar="N", help="only the match of this seed")


def run(options: Namespace) -> int:
    _, game = find_game(options.game)
    if options.seats is not None and options.seats not in game.seats:
        allowed = f"{game.seats[0]} to {game.seats[-1]}"
        raise SystemExit(f"twistedgames: {game.name} has {allowed} seats, not {options.seats}")
    seeds = range(options.matches) if options.matches else None
    if options.seed is not None:
        seeds = range(options.seed, options.seed + 1)
    print(f"Checking {game.name}, version {game.version}", flush=True)
    survey = Survey(game, options.game)
    try:
        survey.run(options.seats and [options.seats], seeds, _progress)
    except CheckFailed as failure:
        print(f"\n{failure}")
        return 1
    print("", *_findings(survey), "", f"{game.name} passes.", sep="\n")
    return 0


def _progress(seats: int, matches: int, steps: int) -> None:
    played = f"{matches} match{'es' * (matches > 1)}, {steps:,} steps"
    print(f"  {seats} seat{'s' * (seats > 1)}: {played}", flush=True)


def _findings(survey: Survey) -> Iterator[str]:
    game = survey.game
    moves = ", ".join(f"{level} in {count:,}" for level, count in survey.bot_moves.items())
    details = {
        Check.API: ", ".join(f"{count:,} {what}" for what, count in sorted(survey.counts.items())),
        Check.BOTS: f"{moves} positions",
        Check.TICK: f"{survey.seconds / max(survey.steps, 1) * 1e6:.0f} microseconds on average",
        Check.PREDICT: f"{survey.predictions.judged:,} predictions",
    }
    skipped = {}
    if not survey.predictions.judged:
        skipped[Check.PREDICT] = "it never changed a view" if game.predict else "it has no predict"
    if game.disguise is None:
        skipped[Check.SECRETS] = "all share one view" if game.shared_view else "it has no disguise"
    if not game.checkpoints:
        unchecked = [Check.CHECKPOINTS, Check.PURE, *[Check.SECRETS] * bool(game.disguise)]
        skipped |= dict.fromkeys(unchecked, "it cannot be checked without checkpoints")
    if survey.unfinished:
        skipped[Check.ENDS] = f"{survey.unfinished} were left running, as drop-in matches may be"
    for check in Check:
        detail = skipped.get(check) or details.get(check)
        yield f"  {'--' if check in skipped else 'ok'}  {check.value}" + f" ({detail})" * bool(
            detail
        )
    room = MAX_DATAGRAM - len(encode_state(0, 0, [0] * game.seats[-1], b"")) - game.drop_in
    if survey.largest_packed_view > room:
        yield (
            f"\nA view took {survey.largest_packed_view:,} bytes. One of over {room:,} fits no "
            "datagram, and goes by TCP, where a lost packet holds up the next."
        )


def _count(text: str) -> int:
    if not (text.strip().isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"{text!r} is not a number from 1")
    return int(text)
