"""A tournament's entrants, best first."""

from collections.abc import Sequence

from attrs import define

from twistedgames.server.ports.store import SavedTournament
from twistedgames.server.tournament.progress import Progress
from twistedgames.wire.replies import Entrant

POINTS_FOR_BEATING = 2
POINTS_FOR_A_TIE = 1


@define
class _Totals:
    points: int = 0
    played: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    reached: tuple[float, float] = (0, 0)
    """In a knockout: the last round, and how well they did in it."""
    has_more: bool = False


def standings(saved: SavedTournament, matches: Sequence[Progress]) -> list[Entrant]:
    totals = [_Totals() for _ in saved.entrants]
    largest = max((len(match.slots) for match in matches), default=2)
    for match in matches:
        for seed in match.entrants:
            _add(totals[seed], seed, match, largest)
    keys = [
        (each.points, each.wins) if saved.format == "league" else each.reached for each in totals
    ]
    order = sorted(range(len(totals)), key=lambda seed: keys[seed], reverse=True)
    first = 1 + _all_stayed_away(saved, matches)
    ranks = {keys[seed]: place for place, seed in reversed(list(enumerate(order, first)))}
    result = []
    for seed in order:
        entrant, own, rank = saved.entrants[seed], totals[seed], ranks[keys[seed]]
        out = saved.format == "knockout" and saved.started and not own.has_more and rank > 1
        record = (own.points, own.played, own.wins, own.draws, own.losses)
        who = (str(entrant.player), entrant.name, rank, seed + 1)
        result.append(Entrant(*who, *record, out or entrant.withdrawn, entrant.withdrawn))
    return result


def _all_stayed_away(saved: SavedTournament, matches: Sequence[Progress]) -> bool:
    """From the final, or from the whole league. Then nobody comes first."""
    deciding = matches[-1:] if saved.format == "knockout" else matches
    return bool(deciding) and all(match.ranks == {} for match in deciding)


def _add(own: _Totals, seed: int, match: Progress, largest: int) -> None:
    fixture, ranks = match.fixture, match.ranks
    stage = fixture.round - 0.5 * fixture.third_place
    if ranks is None:
        own.reached, own.has_more = (stage, 0), True
        return
    last = len(match.slots) + 1
    # A tie stands, except for first place: there is one champion.
    place = ranks.get(seed, last)
    own.reached = (
        stage,
        -place - 0.5 * (place == 1 and seed != match.finisher(1) and not fixture.advance),
    )
    if not (rivals := [ranks.get(other, last) for other in match.entrants if other != seed]):
        return
    rank = ranks.get(seed, last)
    beaten, tied = sum(each > rank for each in rivals), rivals.count(rank) * (seed in ranks)
    # Scaled, so that a smaller table is worth as much as a full one.
    points = POINTS_FOR_BEATING * beaten + POINTS_FOR_A_TIE * tied
    own.points += round(points * (largest - 1) / len(rivals))
    own.played += 1
    own.wins += rank == 1 and not tied
    own.draws += rank == 1 and bool(tied)
    own.losses += rank > 1
