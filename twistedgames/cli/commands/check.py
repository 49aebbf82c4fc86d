"""`twistedgames check`: the conformance check for a game."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from traceback import format_exception

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.cli.games import find_game
from twistedgames.cli.numbers import number
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.survey import Survey
from twistedgames.wire.datagrams import MAX_DATAGRAM, encode_state
from twistedgames_clients.runners.finder import scene_of
from twistedgames_clients.runners.headless import allow_key_constants
from twistedgames_clients.ui.draw_list import NeedsPygame

# With Python's start, and the work that is under way when it runs out, that keeps within 30.
SECONDS = 20
# How often to say where it is: on a terminal, and in a file.
REDRAW_SECONDS, LINE_SECONDS = 0.1, 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="an installed game's name, or a .py file")
    parser.add_argument("--seats", type=int, metavar="N", help="only this seat count")
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--matches",
        type=number,
        metavar="N",
        help="at each seat count (default: 50, or as few as 4 long ones)",
    )
    which.add_argument("--seed", type=int, metavar="N", help="only the match of this seed")
    parser.add_argument(
        "--seconds",
        type=number,
        metavar="N",
        help=f"stop after about this long (default: {SECONDS}; with --matches or --seed, never)",
    )


def run(options: Namespace) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    allow_key_constants()
    catalog, game = find_game(options.game)
    if options.seats is not None and options.seats not in game.seats:
        allowed = f"{game.seats[0]} to {game.seats[-1]}"
        raise SystemExit(f"twistedgames: {game.name} has {allowed} seats, not {options.seats}")
    seeds = range(options.matches) if options.matches else None
    if options.seed is not None:
        seeds = range(options.seed, options.seed + 1)
    print(f"Checking {game.name}, version {game.version}", flush=True)
    seconds, progress = options.seconds or (None if seeds else SECONDS), _Progress()
    try:
        scene, unusable = _scene(catalog, game)
        survey = Survey(game, options.game, scene=scene)
        survey.scenes.skipped = unusable or survey.scenes.skipped
        seats = options.seats and [options.seats]
        survey.run(seats, seeds, progress.done, seconds=seconds, working=progress.working)
    except CheckFailed as failure:
        print(f"\n{failure}")
        return 1
    print("", *_findings(survey), *_cuts(survey, seconds), "", f"{game.name} passes.", sep="\n")
    return 0


def _scene(catalog: Catalog, game: AnyGame) -> tuple[object, str | None]:
    """Its class, or why that cannot be had here."""
    try:
        return scene_of(game.name, catalog.module_of(game)), None
    except NeedsPygame as error:
        return None, f"only the pygame client can draw it: {error}"
    except Exception as error:
        trace = "".join(format_exception(error, limit=-1)[1:])
        advice = "Clients would show the plain view. Mend the line above."
        raise CheckFailed(Check.SCENE, f"The scene cannot be loaded.\n{trace}", advice) from None


class _Progress:
    def __init__(self) -> None:
        self._terminal = sys.stdout.isatty()
        self._said = time.monotonic()

    def working(self, seats: int, seed: int, step: int) -> None:
        if time.monotonic() - self._said > (REDRAW_SECONDS if self._terminal else LINE_SECONDS):
            self._say(seats, f"playing seed {seed}, at step {step:,}", stays=False)

    def done(self, seats: int, matches: int, steps: int) -> None:
        self._say(seats, f"{_matches(matches)}, {steps:,} steps", stays=True)

    def _say(self, seats: int, news: str, *, stays: bool) -> None:
        line, self._said = f"  {seats} seat{'s' * (seats > 1)}: {news}", time.monotonic()
        if self._terminal:
            print(f"\r{line:50}", end="\n" * stays, flush=True)
        else:
            print(line, flush=True)


def _matches(count: int) -> str:
    return f"{count} match{'es' * (count != 1)}"


def _cuts(survey: Survey, seconds: float | None) -> list[str]:
    cuts, played = [], len(survey.played)
    if survey.cut_short:
        longest = max(survey.cut_short, key=lambda match: match.steps)
        again = f"--seats {longest.seats} --seed {longest.number}"
        cuts += [
            f"{len(survey.cut_short)} of {_matches(played)} stopped before the end, the longest at "
            f"step {longest.steps:,}. To play that on: {again}"
        ]
    if survey.left_out:
        cuts += [f"Fewer matches than usual with {', '.join(map(str, survey.left_out))} seats"]
    if survey.replayed_afresh < played:
        cuts += [f"A fresh process replayed {survey.replayed_afresh} of {_matches(played)}"]
    heading = f"\nCut short to take about {seconds} s (--seconds gives it longer):"
    return [heading, *(f"  {cut}" for cut in cuts)] if cuts else []


def _findings(survey: Survey) -> Iterator[str]:
    game = survey.game
    moves = ", ".join(f"{level} in {count:,}" for level, count in survey.bot_moves.items())
    details = {
        Check.API: ", ".join(f"{count:,} {what}" for what, count in sorted(survey.counts.items())),
        Check.BOTS: f"{moves} positions",
        Check.TICK: f"{survey.seconds / max(survey.steps, 1) * 1e6:.0f} microseconds on average",
        Check.PREDICT: f"{survey.predictions.judged:,} predictions",
        Check.SCENE: f"{survey.scenes.frames:,} frames",
    }
    skipped = {Check.SCENE: survey.scenes.skipped} if survey.scenes.skipped else {}
    if cut := len(survey.cut_short):
        ended = len(survey.played) - cut - survey.unfinished
        details[Check.ENDS] = f"{ended} did, and there was no time for {cut}"
        if not ended:
            skipped[Check.ENDS] = "none did in the time that there was"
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
        mark = "--" if check in skipped else "ok"
        yield f"  {mark}  {check.value}" + f" ({detail})" * bool(detail)
    room = MAX_DATAGRAM - len(encode_state(0, 0, [0] * game.seats[-1], b"")) - game.drop_in
    if survey.largest_packed_view > room:
        yield (
            f"\nA view took {survey.largest_packed_view:,} bytes. One of over {room:,} fits no "
            "datagram. Our clients are sent only what changed, which may fit. Whatever does not "
            "goes by TCP, where a lost packet holds up the next."
        )
