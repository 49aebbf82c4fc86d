"""A match's result, as it is stored, sent and logged."""

from collections.abc import Sequence

from twistedgames.engine.match import AnyMatch
from twistedgames.server.ports.store import Outcome
from twistedgames.server.room.seating import Seat
from twistedgames.wire.replies import Result


def outcome_of(match: AnyMatch, seats: Sequence[Seat], seconds: float) -> Outcome:
    over, seated = match.result, {index: seats[index] for index in match.placed}
    assert over is not None
    results = [
        Result(
            index,
            seat.name,
            over.ranks[index],
            over.scores[index],
            forfeit=seat.left,
            helped=seat.helped,
            won=over.won and not seat.left,
            own_score=seat.own_score,
            team=seat.team,
            removed=seat.removed,
        )
        for index, seat in seated.items()
    ]
    whose = [seat.saved() for seat in seated.values()] if match.game.drop_in else None
    return Outcome(results, match.step, seconds, whose)


def in_words(outcome: Outcome) -> str:
    return "; ".join(
        f"{result.rank}. {result.name} ({result.score}{', forfeit' * result.forfeit})"
        for result in sorted(outcome.results, key=lambda result: result.rank)
    )
