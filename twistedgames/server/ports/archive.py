"""The part of the store that outlives rooms: finished matches, standings, bans and upkeep."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from attrs import field, frozen

from twistedgames.wire.replies import (
    MatchRecord,
    PastTournament,
    Season,
    Standing,
    TournamentInfo,
    TournamentRecord,
)

# The most rows of one kind that a call of `prune` removes, so that no room waits long behind it.
PRUNE_ROWS = 2_000
FIRST_SEASON = 1


class StoreError(Exception):
    """Its message is one line for the operator, and holds no secret."""


@frozen
class FinishedMatch:
    record: MatchRecord
    version: int
    options: dict[str, Any]
    seed: bytes = field(repr=False)
    steps: int
    pages: int
    """How many its journal has; 0 once that is pruned."""
    replay_for: int | None = None
    """As in `NewMatch`."""


@frozen(kw_only=True)
class Ban:
    """Of a player or of an address: exactly one of the two is set."""

    player: int | None = None
    address: str | None = None
    reason: str = ""
    expires: float | None = None
    """Seconds since 1970, or None for never."""
    name: str | None = None
    """The player's, which the store fills in as it lists the bans."""

    def in_force(self, now: float) -> bool:
        return self.expires is None or self.expires > now


@frozen(kw_only=True)
class Retention:
    """How long things are kept. Results are kept for ever, and so is a running match."""

    journal_seconds: float
    journal_bytes: float
    """Beyond this, the oldest journals go early."""
    unused_identity_seconds: float
    """Since the last visit, for someone who never played a match."""
    identity_seconds: float
    """Since the last visit. The identity's standings go with it."""


@frozen
class Pruned:
    pages: int = 0
    identities: int = 0


def record_of(number: int, ended: float, result: TournamentInfo) -> TournamentRecord:
    winner = ", ".join(each.name for each in result.standings if each.rank == 1)
    return TournamentRecord(
        number, ended, result.game, result.format, winner, len(result.standings)
    )


def list_seasons(later: Sequence[tuple[str, float]]) -> list[Season]:
    """Newest first, from the name and the start of each but the first."""
    named: list[tuple[str, float | None]] = [("First season", None), *later]
    ends = [*(started for _, started in later), None]
    return [
        Season(number, name, started, ended)
        for number, ((name, started), ended) in enumerate(
            zip(named, ends, strict=True), FIRST_SEASON
        )
    ][::-1]


class Archive(Protocol):
    async def history(
        self,
        viewer: int,
        *,
        mine: bool,
        game: str | None,
        before: int | None,
        limit: int,
        season: int | None = None,
    ) -> list[MatchRecord]:
        """Matches that have a result, highest number first."""

    async def finished_match(self, viewer: int, number: int) -> FinishedMatch | None:
        """None unless it has a result, so a running match gives nothing away."""

    async def read_pages(self, number: int, first: int, count: int) -> list[bytes]:
        """Those that the store has, in order, of this stretch of a finished match's journal."""

    async def leaderboard(
        self, viewer: int, game: str, limit: int, season: int | None = None, start: int = 0
    ) -> list[Standing]:
        """The best after the first `start`, and then the viewer if they stand elsewhere.

        Ties share a rank. A hidden player is there only for themselves.
        """

    async def seasons(self) -> list[Season]:
        """Newest first."""

    async def start_season(self, name: str) -> int:
        """Put the standings away under the season that ends. Returns the new one's number."""

    async def keep_tournament(self, token: str, result: TournamentInfo) -> None:
        """It replaces any with the same token, since a result may be corrected."""

    async def tournaments(self, before: int | None, limit: int) -> list[TournamentRecord]:
        """Highest number first."""

    async def past_tournament(self, number: int) -> PastTournament | None: ...

    async def add_ban(self, ban: Ban) -> None:
        """It replaces any ban of the same player or address."""

    async def remove_ban(self, *, player: int | None = None, address: str | None = None) -> bool:
        """Whether there was one in force."""

    async def list_bans(self) -> list[Ban]:
        """Those in force, oldest first."""

    async def touch_players(self, players: Sequence[int]) -> None:
        """Note that they are still here, so that `prune` spares them."""

    async def prune(self, rule: Retention) -> Pruned:
        """Remove one batch. Call it until it removes nothing."""

    async def backup(self, path: Path) -> None:
        """Write a consistent copy to a new file, while play goes on, or raise `StoreError`."""

    async def probe(self) -> None:
        """A tiny write, which fails or hangs when real ones do."""
