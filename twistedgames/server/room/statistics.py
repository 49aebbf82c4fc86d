"""A room's statistics and running score, over its rematches and changes of game."""

from collections.abc import Sequence

from msgspec.structs import replace

from twistedgames.server.ports.store import Outcome, PlayerTotals, SavedStatistics
from twistedgames.server.room.seating import Seat
from twistedgames.wire.replies import PlayerStats, Result, Score, Stats

MAX_RECORDS = 100
# The same in every game, so that one with many seats does not outweigh the others.
POINTS_BY_RANK = {1: 3, 2: 2, 3: 1}
POINTS_FOR_A_TIE = 1


def add_match(totals: SavedStatistics, seats: Sequence[Seat], outcome: Outcome) -> SavedStatistics:
    """A win is first place and a defeat is last place, unless the game says who won.

    When all tie, there is neither. A win that a stand-in finished is nobody's.
    """
    earlier = {record.who: record for record in totals.records}
    places = _places(outcome.results)
    last_place = max(places.values())
    records = []
    for result in sorted(outcome.results, key=lambda result: result.rank):
        seat, place = seats[result.seat], places[result.seat]
        won, lost = place == 1 < last_place, place == last_place > 1
        if result.won is not None:
            won, lost = result.won, not result.won
        points = _points(result, place, last_place)
        if seat.given_over:
            won, points = False, 0
        who = seat.name if seat.player is None else f"#{seat.player}"
        before = earlier.pop(who, PlayerTotals(who, seat.name))
        records.append(
            PlayerTotals(
                who,
                seat.name,
                matches=before.matches + 1,
                wins=before.wins + won,
                defeats=before.defeats + lost,
                last_score=result.score,
                total_score=before.total_score + result.score,
                points=before.points + points,
            )
        )
    return SavedStatistics(
        matches=totals.matches + 1,
        records=[*records, *earlier.values()][:MAX_RECORDS],
        last_seats=len(outcome.results),
        last_seconds=outcome.seconds,
        total_seconds=round(totals.total_seconds + outcome.seconds, 3),
    )


def for_another_game(totals: SavedStatistics) -> SavedStatistics:
    """One game's scores cannot be added to another's."""
    records = [replace(each, last_score=0, total_score=0) for each in totals.records]
    return replace(totals, records=records)


def scores(totals: SavedStatistics, removed: Sequence[int]) -> list[Score]:
    """Someone who was removed for their name must not leave it on the big screen."""
    gone = {f"#{player}" for player in removed}
    return [
        Score(r.who[1:] if r.who.startswith("#") else None, r.name, r.points, r.matches, r.wins)
        for r in sorted(totals.records, key=lambda r: (-r.points, -r.wins, r.matches))
        if r.who not in gone
    ]


def describe(totals: SavedStatistics) -> Stats | None:
    """The record of those who played the last match, best first."""
    if not (records := totals.records[: totals.last_seats]):
        return None
    records.sort(key=lambda record: (-record.wins, record.defeats))
    defeats = [record.defeats for record in records]
    # When all have as many, nobody stands out.
    notable = records if max(defeats) > min(defeats) else []
    return Stats(
        matches=totals.matches,
        players=[
            PlayerStats(r.name, r.matches, r.wins, r.defeats, r.last_score, r.total_score)
            for r in records
        ],
        mean_score=round(sum(record.last_score for record in records) / len(records), 2),
        most_defeats=[record.name for record in notable if record.defeats == max(defeats)],
        fewest_defeats=[record.name for record in notable if record.defeats == min(defeats)],
        last_seconds=totals.last_seconds,
        total_seconds=totals.total_seconds,
    )


def _places(results: Sequence[Result]) -> dict[int, int]:
    """By seat. A team takes up one place however large it is, and a leaver shares the last."""
    if results[0].team is None:
        return {each.seat: each.rank for each in results}
    teams = {each.team: each.rank for each in results if not each.forfeit}.values()
    places = {each.seat: 1 + sum(rank < each.rank for rank in teams) for each in results}
    last = max([2, *(places[each.seat] for each in results if not each.forfeit)])
    return places | {each.seat: last for each in results if each.forfeit}


def _points(result: Result, place: int, last_place: int) -> int:
    if result.won is not None:
        return POINTS_BY_RANK[1] * result.won
    if last_place == 1:
        return POINTS_FOR_A_TIE
    return 0 if result.forfeit or place == last_place else POINTS_BY_RANK.get(place, 0)
