"""Where each match of a tournament stands, worked out afresh from its draw and its results.

Nothing is ever advanced: who plays next follows from the results. So no result can count twice,
and correcting one changes all that depended on it.
"""

from attrs import Factory, define

from twistedgames.server.ports.store import Pairing, SavedTournament
from twistedgames.server.tournament import draw
from twistedgames.server.tournament.draw import Finisher, Fixture


@define
class Progress:
    fixture: Fixture
    slots: list[int | None]
    """The seed that each source has sent, if any."""
    known: bool
    """Every source has been decided."""
    pairing: Pairing | None = None
    """What has happened to it with these very entrants."""
    ranks: dict[int, int] | None = None
    """Once it is over, by seed. Those who stayed away have none."""
    due: bool = False
    players: list[int] = Factory(list)
    """Its entrants, less those who have withdrawn."""

    @property
    def entrants(self) -> list[int]:
        return [seed for seed in self.slots if seed is not None]

    def finisher(self, place: int) -> int | None:
        """A tie goes to the better seed."""
        order = sorted((rank, seed) for seed, rank in (self.ranks or {}).items())
        return order[place - 1][1] if place <= len(order) else None

    def worth_playing(self, players: int, least: int) -> bool:
        return players >= least and players > self.fixture.advance


def fixtures(saved: SavedTournament, least: int) -> list[Fixture]:
    entrants, seats = len(saved.entrants), range(least, saved.table + 1)
    if not saved.started:
        return []
    if saved.format == "knockout":
        return draw.knockout(entrants, seats, saved.third_place)
    return draw.league(entrants, seats, saved.rounds)


def work_out(saved: SavedTournament, least: int) -> list[Progress]:
    """`least` is how many a match needs."""
    matches: list[Progress] = []
    for fixture in fixtures(saved, least):
        match = _gather(fixture, matches)
        match.players = [seed for seed in match.entrants if not saved.entrants[seed].withdrawn]
        pairing = saved.pairings.get(fixture.number)
        if match.known and pairing is not None and pairing.entrants == match.entrants:
            match.pairing, match.ranks = pairing, pairing.ranks
        if (
            match.known
            and match.ranks is None
            and not match.worth_playing(len(match.players), least)
        ):
            match.ranks = dict.fromkeys(match.players, 1)
        matches.append(match)
    _find_due(matches)
    return matches


def _gather(fixture: Fixture, earlier: list[Progress]) -> Progress:
    match = Progress(fixture, [], known=True)
    for source in fixture.sources:
        if isinstance(source, Finisher):
            feeder = earlier[source.match - 1]
            match.known &= feeder.ranks is not None
            match.slots.append(feeder.finisher(source.place))
        else:
            match.slots.append(source)
    return match


def _find_due(matches: list[Progress]) -> None:
    """Each entrant's matches come in order, and one at a time."""
    open_ = [match for match in matches if match.known and match.ranks is None]
    taken: set[int] = set()
    # A match that has a room keeps it, even if an earlier one is to be replayed.
    for match in sorted(open_, key=lambda match: not (match.pairing and match.pairing.room)):
        match.due = taken.isdisjoint(match.players)
        taken.update(match.players)
