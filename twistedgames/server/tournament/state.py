"""A tournament's entrants and results, and the rules for changing them. It does no I/O."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from twistedgames.server.ports.store import Pairing, SavedEntrant, SavedTournament
from twistedgames.server.room.seating import distinct_name
from twistedgames.server.tournament.description import phase_of
from twistedgames.server.tournament.progress import Progress, work_out
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import TournamentPhase


class TournamentState:
    def __init__(self, saved: SavedTournament, least: int) -> None:
        """`least` is how many the game needs. Even one that can be played alone needs a rival."""
        self.saved, self.least = saved, max(2, least)
        self._matches: list[Progress] | None = None
        self._by_room: dict[str, Progress] | None = None

    @property
    def matches(self) -> Sequence[Progress]:
        if self._matches is None:
            self._matches = work_out(self.saved, self.least)
        return self._matches

    @property
    def phase(self) -> TournamentPhase:
        return phase_of(self.saved, self.matches)

    @property
    def still_in(self) -> set[int]:
        """The players who may yet be called to a match."""
        entrants = self.saved.entrants
        if not self.saved.started:
            return {entrant.player for entrant in entrants}
        open_ = (match for match in self.matches if match.ranks is None)
        return {entrants[seed].player for match in open_ for seed in match.players}

    def due_in(self, room: str) -> Progress | None:
        """The match that is to be played there."""
        if self._by_room is None:
            due = (each for each in self.matches if each.due)
            self._by_room = {m.pairing.room: m for m in due if m.pairing and m.pairing.room}
        return self._by_room.get(room)

    def seed_of(self, player: int | str) -> int | None:
        players = [str(entrant.player) for entrant in self.saved.entrants]
        return players.index(str(player)) if str(player) in players else None

    def find(self, number: int) -> Progress:
        if not 0 < number <= len(self.matches):
            raise Refusal(Code.UNKNOWN_MATCH, f"This tournament has no match {number}.")
        return self.matches[number - 1]

    def enter(self, player: int, name: str, rating: int, limit: int) -> None:
        entrants = self.saved.entrants
        if self.saved.started:
            raise Refusal(Code.IN_MATCH, "This tournament has begun. You can watch it.")
        if len(entrants) >= limit:
            raise Refusal(Code.ROOM_FULL, f"This tournament has its {limit} entrants.")
        new = SavedEntrant(player, distinct_name(name, [each.name for each in entrants]), rating)
        self._change(entrants=sorted([*entrants, new], key=lambda each: -each.rating))

    def rename(self, player: int, name: str) -> None:
        """A finished one is in the records, under the names that it was played with."""
        saved, seed = self.saved, self.seed_of(player)
        if self.phase == "over":
            return
        if player == saved.organiser and name != saved.organiser_name:
            self._change(organiser_name=name)
        if seed is not None:
            entrants = list(saved.entrants)
            was = entrants.pop(seed)
            name = distinct_name(name, [each.name for each in entrants])
            if name != was.name:
                entrants.insert(seed, replace(was, name=name))
                self._change(entrants=entrants)

    def withdraw(self, seed: int) -> None:
        entrants = list(self.saved.entrants)
        entrants[seed] = replace(entrants[seed], withdrawn=True)
        self._change(
            entrants=[each for each in entrants if self.saved.started or not each.withdrawn]
        )

    def start(self) -> None:
        if self.saved.started:
            raise Refusal(Code.IN_MATCH, "This tournament has begun already.")
        if len(self.saved.entrants) < self.least:
            raise Refusal(Code.TOO_FEW, f"This tournament needs at least {self.least} entrants.")
        self._change(started=True)

    def name_rooms(self, prefix: str) -> list[Progress]:
        """Give a code to each match that is due and has none, and return those."""
        pairings = {each.fixture.number: each.pairing for each in self.matches if each.pairing}
        lacking = [
            each for each in self.matches if each.due and not (each.pairing and each.pairing.room)
        ]
        for n, match in enumerate(lacking, self.saved.rooms_opened + 1):
            pairing = match.pairing or Pairing(match.entrants)
            pairings[match.fixture.number] = replace(pairing, room=f"{prefix}{n}")
        if pairings != self.saved.pairings:
            self._change(pairings=pairings, rooms_opened=self.saved.rooms_opened + len(lacking))
        return [self.find(match.fixture.number) for match in lacking]

    def played(
        self,
        match: Progress,
        ranks: Mapping[int, int],
        scores: Mapping[int, int],
        number: int,
        replays: int,
    ) -> None:
        """In a knockout, a tie for the last place that counts is played again."""
        order, cut = sorted(ranks.values()), match.fixture.advance or 1
        if self.saved.format == "knockout" and len(order) > cut and order[cut - 1] == order[cut]:
            if not self.replay(match, "drawn", replays):
                self._record(match, ranks, "by seed", scores=dict(scores), match=number)
        else:
            self._record(match, ranks, "", scores=dict(scores), match=number)

    def walk_over(self, match: Progress, present: Sequence[int]) -> None:
        self._record(match, dict.fromkeys(present, 1), "walkover")

    def replay(self, match: Progress, why: str, limit: int) -> bool:
        """False if it has had as many replays as it may."""
        if (replays := 1 + (match.pairing.replays if match.pairing else 0)) > limit:
            return False
        self._put(
            match,
            Pairing(match.entrants, replays=replays, note=f"{why}: replay {replays} of {limit}"),
        )
        return True

    def reopen(self, match: Progress) -> None:
        """It gets a new room. What followed from its result is undone."""
        was = match.pairing
        unfinished = was is not None and was.ranks is None
        self._put(match, replace(was, room=None) if was and unfinished else Pairing(match.entrants))

    def correct(self, match: Progress, order: Sequence[str], *, drawn: bool) -> None:
        seeds = [seed for member in order if (seed := self.seed_of(member)) is not None]
        if not match.known or len(seeds) != len(order) or sorted(seeds) != sorted(match.entrants):
            message = f"A result lists each of match {match.fixture.number}'s players once."
            raise Refusal(Code.BAD_MESSAGE, message)
        if drawn and self.saved.format == "knockout":
            raise Refusal(Code.BAD_MESSAGE, "A knockout's match needs a winner.")
        ranks = {seed: 1 if drawn else rank for rank, seed in enumerate(seeds, 1)}
        self._record(match, ranks, "corrected", match=match.pairing and match.pairing.match)

    def _record(self, of: Progress, ranks: Mapping[int, int], note: str, **more: Any) -> None:
        self._put(of, Pairing(of.entrants, ranks=dict(ranks), note=note, **more))

    def _put(self, match: Progress, pairing: Pairing) -> None:
        by_room, room = self._by_room, match.pairing.room if match.pairing else None
        self._change(pairings={**self.saved.pairings, match.fixture.number: pairing})
        # One room's result leaves the others as they were. A whole round's may come at once.
        if by_room and room and by_room.pop(room, None):
            self._by_room = by_room

    def _change(self, **changes: Any) -> None:
        self.saved = replace(self.saved, **changes)
        self._matches = self._by_room = None
