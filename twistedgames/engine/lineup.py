"""Who sits where in a match, and the places that they come to."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from twistedgames.api import AnyGame, Over
from twistedgames.engine.inputs import Arrival


class Lineup(Struct, array_like=True):
    """It is part of a checkpoint, so it only ever gains fields, at the end and with defaults."""

    players: list[Arrival] = []
    """By seat: whoever sits there, or sat there last."""
    free: list[int] = []
    forfeits: list[int] = []

    @property
    def occupied(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in self.free]

    @property
    def remaining(self) -> list[int]:
        """The seats whose players have neither left nor forfeited."""
        return [seat for seat in self.occupied if seat not in self.forfeits]

    @property
    def next_seat(self) -> int:
        return min(self.free, default=len(self.players))

    def add(self, player: Arrival) -> None:
        seat = self.next_seat
        self.players[seat : seat + 1] = [replace(player, profile=None)]
        self.free = [other for other in self.free if other != seat]

    def too_few(self, game: AnyGame) -> bool:
        """Whether forfeits have left too few to go on."""
        if game.teams:
            return len({self.players[seat].team for seat in self.remaining}) < game.teams
        return len(self.remaining) < game.seats.start

    def place(self, over: Over) -> Over:
        """The rules' result with an entry for every seat. A free or unranked one has rank 0."""
        seats = len(self.players)
        ranked = [seat for seat in self.occupied if seat not in over.unranked] or self.occupied
        # Seats beyond the rules' tuples are last with 0, together with any that are so already.
        last, score = max(zip(over.ranks, over.scores, strict=True), default=(1, 0))
        own = (*over.ranks, *[last + (score != 0)] * seats)
        given = self._team_ranks(own, ranked) if over.won is None else dict.fromkeys(ranked, 1)
        stayed = {seat: given[seat] for seat in ranked if seat not in self.forfeits}
        ranks = {
            seat: 1 + sum(other < rank for other in stayed.values())
            for seat, rank in stayed.items()
        }
        # Whoever forfeited first is last.
        ranks |= {seat: seats - index for index, seat in enumerate(self.forfeits)}
        scores = (*over.scores, *[0] * seats)[:seats]
        return Over(tuple(ranks.get(seat, 0) for seat in range(seats)), scores, over.won)

    def _team_ranks(self, ranks: Sequence[int], seats: Sequence[int]) -> dict[int, int]:
        """By seat: its team's best rank, or its own if it has no team."""
        teams = {seat: self.players[seat].team for seat in seats}
        return {
            seat: ranks[seat]
            if team is None
            else min(ranks[mate] for mate in teams if teams[mate] == team)
            for seat, team in teams.items()
        }
