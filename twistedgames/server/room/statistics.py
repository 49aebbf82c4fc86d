"""A room's statistics over its rematches."""

from collections.abc import Sequence

from twistedgames.server.ports.store import Outcome, PlayerTotals, SavedStatistics
from twistedgames.server.room.seating import Seat
from twistedgames.wire.replies import PlayerStats, Stats

MAX_RECORDS = 100


def add_match(totals: SavedStatistics, seats: Sequence[Seat], outcome: Outcome) -> SavedStatistics:
    """A win is first place and a defeat is last place, unless the game says who won.

    When all tie, there is neither.
    """
    earlier = {record.who: record for record in totals.records}
    last_place = max(result.rank for result in outcome.results)
    records = []
    for result in sorted(outcome.results, key=lambda result: result.rank):
        seat = seats[result.seat]
        won, lost = result.rank == 1 < last_place, result.rank == last_place > 1
        if result.won is not None:
            won, lost = result.won, not result.won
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
            )
        )
    return SavedStatistics(
        matches=totals.matches + 1,
        records=[*records, *earlier.values()][:MAX_RECORDS],
        last_seats=len(outcome.results),
        last_seconds=outcome.seconds,
        total_seconds=round(totals.total_seconds + outcome.seconds, 3),
    )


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
