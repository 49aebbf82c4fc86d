"""A tournament as its followers are told it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from twistedgames.server.ports.store import SavedRoom, SavedTournament
from twistedgames.server.tournament.draw import Finisher, Source
from twistedgames.server.tournament.progress import Progress
from twistedgames.server.tournament.standings import standings
from twistedgames.wire.replies import Slot, TournamentInfo, TournamentMatch, TournamentPhase

# A larger league lists only what each entrant has just played and plays next.
MAX_LISTED = 300


def phase_of(saved: SavedTournament, matches: Sequence[Progress]) -> TournamentPhase:
    if not saved.started:
        return "waiting"
    return "over" if all(match.ranks is not None for match in matches) else "playing"


def describe(
    room: SavedRoom,
    saved: SavedTournament,
    matches: Sequence[Progress],
    options: Mapping[str, object],
    waits: Callable[[str], float | None],
) -> TournamentInfo:
    """`waits` gives the seconds for which a room still waits for its players, if it does."""
    return TournamentInfo(
        code=room.code,
        game=room.game,
        format=saved.format,
        phase=phase_of(saved, matches),
        organiser=str(saved.organiser),
        organiser_name=saved.organiser_name,
        options=dict(options),
        rounds=matches[-1].fixture.round if matches else 0,
        standings=standings(saved, matches),
        matches=[_match(saved, match, waits) for match in _listed(matches)],
    )


def _listed(matches: Sequence[Progress]) -> Sequence[Progress]:
    if len(matches) <= MAX_LISTED:
        return matches
    last: dict[int, int] = {}
    coming: Counter[int] = Counter()
    listed = set()
    for index, match in enumerate(matches):
        if match.ranks is not None:
            last |= dict.fromkeys(match.entrants, index)
        else:
            coming.update(match.entrants)
            if any(coming[seed] <= 2 for seed in match.entrants):
                listed.add(index)
    return [matches[index] for index in sorted(listed.union(last.values()))]


def _match(
    saved: SavedTournament, match: Progress, waits: Callable[[str], float | None]
) -> TournamentMatch:
    fixture, pairing = match.fixture, match.pairing
    room = pairing.room if pairing and match.ranks is None else None
    starts_in = waits(room) if room else None
    phase = "waiting" if room is None else "playing" if starts_in is None else "due"
    note = pairing.note if pairing else ""
    if match.ranks is not None and (pairing is None or pairing.ranks is None):
        note = "bye" if len(match.entrants) == len(match.players) else "walkover"
    slots = zip(fixture.sources, match.slots, strict=True)
    return TournamentMatch(
        number=fixture.number,
        round=fixture.round,
        phase="over" if match.ranks is not None else phase,
        slots=[_slot(saved, match, source, seed) for source, seed in slots],
        advance=fixture.advance,
        room=room,
        starts_in=starts_in,
        note=", ".join(filter(None, ["third place" * fixture.third_place, note])),
        match=pairing.match if pairing else None,
    )


def _slot(saved: SavedTournament, match: Progress, source: Source, seed: int | None) -> Slot:
    feeder, place = source if isinstance(source, Finisher) else (None, None)
    if seed is None:
        which = {1: "Winner", 2: "Loser" if saved.table == 2 else "2nd", 3: "3rd"}
        name = f"{which.get(place or 0, f'{place}th')} of match {feeder}"
        return Slot(None, "" if match.known else name, feeder, place)
    entrant, scores = saved.entrants[seed], match.pairing.scores if match.pairing else {}
    rank = None if match.ranks is None else match.ranks.get(seed, len(match.slots))
    return Slot(str(entrant.player), entrant.name, feeder, place, rank, scores.get(seed))
