"""What a result does to its players' standings. Every store runs this as it saves the result."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from attrs import evolve, frozen
from msgspec.structs import replace
from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from twistedgames.server.ports.store import Outcome, SavedSeat
from twistedgames.wire.replies import Result, Standing

# Among equals, this model never gives a better rank less. Plackett-Luce does, after a tie.
_MODEL = BradleyTerryFull()
NEWCOMER = 1000
_POINTS_PER_SKILL = 20
_MAX_SCORE = 2**53


@frozen
class SavedStanding:
    """One player's standing in one game."""

    name: str
    matches: int
    value: int
    """The rating as it is shown, or in a cooperative game the best score."""
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma


def settle(
    seats: Sequence[SavedSeat],
    outcome: Outcome,
    before: Mapping[int, SavedStanding],
    *,
    cooperative: bool,
) -> dict[int, SavedStanding]:
    """The standings that this match changes, by player."""
    people = {
        seat.player: result
        for seat, result in zip(seats, outcome.results, strict=True)
        if seat.player is not None and not seat.bot and not result.removed
    }
    if not cooperative:
        # People are rated against each other alone, so beating a bot is worth nothing.
        return _rate(people, before) if len(set(map(_side, people.values()))) > 1 else {}
    # In a drop-in game each score is the player's own, whoever else was there.
    if len(people) < len(seats) and outcome.seats is None:
        return {}
    return {
        player: _best(result, before.get(player))
        for player, result in people.items()
        # What a team scores after someone has left is not theirs.
        if not result.forfeit or len(seats) == 1
    }


def annotate(
    seats: Sequence[SavedSeat],
    outcome: Outcome,
    before: Mapping[int, SavedStanding],
    after: Mapping[int, SavedStanding],
) -> list[Result]:
    """The results, with what `settle` has made of each rating."""
    results = []
    for seat, result in zip(seats, outcome.results, strict=True):
        if seat.player is not None and seat.player in after:
            rating = after[seat.player].value
            was = before[seat.player].value if seat.player in before else NEWCOMER
            result = replace(result, rating=rating, rating_change=rating - was)
        results.append(result)
    return results


def rank(
    best_first: Iterable[tuple[int, SavedStanding]], viewer: int, skipped: int = 0, first: int = 1
) -> list[Standing]:
    """After `skipped` others, the `first` rank may be shared with some of those."""
    standings: list[Standing] = []
    for place, (player, saved) in enumerate(best_first, skipped + 1):
        if not standings:
            place = first
        elif standings[-1].value == saved.value:
            place = standings[-1].rank
        standings.append(Standing(place, saved.name, saved.value, saved.matches, player == viewer))
    return standings


def _rate(
    people: Mapping[int, Result], before: Mapping[int, SavedStanding]
) -> dict[int, SavedStanding]:
    standings = {player: before.get(player, SavedStanding("", 0, NEWCOMER)) for player in people}
    sides: dict[int, list[int]] = {}
    for player, result in people.items():
        sides.setdefault(_side(result), []).append(player)
    ranks = {side: min(people[player].rank for player in mates) for side, mates in sides.items()}

    def skills(ranks: Mapping[int, int]) -> dict[int, BradleyTerryFullRating]:
        teams = [
            [_MODEL.rating(standings[p].mu, standings[p].sigma) for p in mates]
            for mates in sides.values()
        ]
        rated = _MODEL.rate(teams, ranks=list(ranks.values()))
        return dict(zip(chain(*sides.values()), chain(*rated), strict=True))

    after = {}
    for player, skill in skills(ranks).items():
        result, was = people[player], standings[player]
        if result.rank != ranks[_side(result)]:
            # A leaver is rated as if their team had come where they did.
            skill = skills(ranks | {_side(result): result.rank})[player]
        # The ordinal is a cautious guess, so that one lucky match does not top the board.
        value = NEWCOMER + round(_POINTS_PER_SKILL * skill.ordinal())
        after[player] = SavedStanding(result.name, was.matches + 1, value, skill.mu, skill.sigma)
        if result.own_score is not None and value > was.value:
            # A stand-in's win is nobody's. Its loss counts, or dropping out would escape one.
            after[player] = evolve(was, name=result.name, matches=was.matches + 1)
    return after


def _side(result: Result) -> int:
    return result.seat if result.team is None else result.team


def _best(result: Result, before: SavedStanding | None) -> SavedStanding:
    score = max(
        -_MAX_SCORE, min(result.score if result.own_score is None else result.own_score, _MAX_SCORE)
    )
    if before is None:
        return SavedStanding(result.name, 1, score)
    return SavedStanding(result.name, before.matches + 1, max(score, before.value))
