"""The tournament that the player follows, and their own part in it."""

from twisted.internet.interfaces import IReactorTime

from twistedgames.client import Client, Event
from twistedgames.wire.replies import Entrant, TournamentInfo, TournamentMatch
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.membership import own_id


class Following:
    def __init__(self, client: Client, clock: IReactorTime, feedback: Feedback) -> None:
        self._client, self._clock, self._feedback = client, clock, feedback
        self._heard_at = 0.0

    @property
    def tournament(self) -> TournamentInfo | None:
        return self._client.tournament

    @property
    def organises(self) -> bool:
        return self.tournament is not None and self.tournament.organiser == own_id(self._client)

    @property
    def entrant(self) -> Entrant | None:
        entrants, me = self.tournament.standings if self.tournament else (), own_id(self._client)
        return next((each for each in entrants if each.member == me), None)

    @property
    def next_match(self) -> TournamentMatch | None:
        if self.tournament is None or (entrant := self.entrant) is None or entrant.withdrawn:
            return None
        own = (each for each in self.tournament.matches if plays_in(each, entrant.member))
        coming = (each for each in own if each.phase != "over")
        return min(coming, key=lambda each: each.room is None, default=None)

    def wait_in(self, room: str | None) -> float | None:
        """Seconds until whoever has not turned up in this room loses."""
        for match in self.tournament.matches if self.tournament else ():
            if match.room == room and match.starts_in is not None:
                return max(0, match.starts_in - (self._clock.seconds() - self._heard_at))
        return None

    def heard(self, event: Event) -> None:
        if isinstance(event, TournamentInfo):
            self._heard_at = self._clock.seconds()
            if event.closed:
                self._feedback.announce(f"You no longer follow {event.code}: {event.reason}.")


def plays_in(match: TournamentMatch, member: str) -> bool:
    return any(slot.member == member for slot in match.slots)
