"""The leaderboards, and past matches and tournaments. They keep themselves up to date."""

from functools import partial

from twistedgames import replay_file
from twistedgames.catalog import Catalog
from twistedgames.client import Client, Event, Status
from twistedgames.wire.replies import (
    Error,
    History,
    MatchRecord,
    PastTournament,
    PastTournaments,
    Result,
    TournamentRecord,
)
from twistedgames.wire.requests import AskHistory, AskTournament, AskTournaments
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.records.export import ExportDialog
from twistedgames_clients.screens.records.leaderboard import LeaderboardPanel
from twistedgames_clients.screens.records.replay import ReplayScreen
from twistedgames_clients.screens.records.story import ReplayDownload, StoryDialog
from twistedgames_clients.screens.tournament.past import PastTournamentScreen
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.page import header
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted, date_and_time, duration, listed, ordinal

REFRESH_SECONDS = 10
_OWN, _EVERYONE, _TOURNAMENTS = _TABS = "Your matches", "Everyone's", "Tournaments"


class RecordsScreen(OnlineScreen):
    focus = "leaderboard"

    def __init__(self, client: Client, game: str, scenes: SceneCatalog, feedback: Feedback) -> None:
        super().__init__(client)
        self._scenes, self._feedback = scenes, feedback
        self._tab = _OWN
        self._board = LeaderboardPanel(self, game, lambda: self._show(self._tab))
        self._records: dict[int, MatchRecord | TournamentRecord] | None = None
        """By number."""
        self._more = False
        self._asked: list[tuple[str, int | None, int | None]] = []
        """The tab, season and page of each list that has yet to come."""
        self._trouble = ""
        self._scroll = Scroll()
        self._refreshed: float | None = None

    def heard(self, event: Event) -> None:
        self._board.heard(event)
        match event:
            case History():
                self._add({each.match: each for each in event.matches}, more=event.more)
            case PastTournaments():
                self._add({each.number: each for each in event.tournaments}, more=event.more)
            case PastTournament():
                self.open(PastTournamentScreen(self.client, event))
            case Error():
                self._trouble, self._asked = event.message, []
            case Status():
                self._refreshed, self._asked = None, []

    def draw(self, ui: Ui) -> None:
        if self.on_top and (self._refreshed is None or ui.now - self._refreshed > REFRESH_SECONDS):
            self._refreshed = ui.now
            self._board.ask()
            self._ask()
        header(ui, "Records")
        if awaited := self._board.draw(ui, Box(24, 88, 456, 608)):
            self._draw_awaited(ui, awaited)
        self._draw_list(ui, Box(496, 88, 760, 608))
        ui.button(Box(1128, 24, 80, 40), "Back", self.escape, "quiet")
        ui.button(Box(1032, 24, 88, 40), "Export", self._export, "quiet")

    def _export(self) -> None:
        self.open(ExportDialog(self.client, self._board.game, self._board.season))

    def _show(self, tab: str) -> None:
        self._tab, self._records, self._scroll, self._refreshed = tab, None, Scroll(), None

    def _ask(self, before: int | None = None) -> None:
        tab, season = self._tab, self._board.season
        history = AskHistory(mine=tab == _OWN, before=before, season=season)
        if self.client.send(AskTournaments(before) if tab == _TOURNAMENTS else history):
            self._asked.append((tab, season, before))

    def _add(self, page: dict[int, MatchRecord | TournamentRecord], *, more: bool) -> None:
        tab, season, before = self._asked.pop(0) if self._asked else ("", None, None)
        if (tab, season) != (self._tab, self._board.season):
            return
        known = self._records or {}
        # A first page that meets nothing known would leave a gap below it.
        if before is None and known.keys().isdisjoint(page):
            known = {}
        if before is not None or not known:
            self._more = more
        self._records, self._trouble = dict(sorted((known | page).items(), reverse=True)), ""

    def _show_story(self, record: MatchRecord) -> None:
        self.open(StoryDialog(self.client, record))

    def _fetch_replay(self, record: MatchRecord) -> None:
        self.open(ReplayDownload(self.client, record, self._show_replay))

    def _show_replay(self, data: bytes) -> None:
        try:
            recording = replay_file.parse(data, self._scenes.catalog or Catalog.installed())
        except replay_file.BadReplay as error:
            self._feedback.complain(f"That cannot be played here: {error}.")
        else:
            self.open(ReplayScreen(recording, self._scenes, self._feedback))

    def _draw_awaited(self, ui: Ui, box: Box) -> None:
        if self._trouble:
            ui.empty(box, "Not available", self._trouble)
        else:
            ui.spinner(box.centre)

    def _draw_list(self, ui: Ui, box: Box) -> None:
        ui.panel(box)
        inside, records = Box(box.x + 20, box.y + 56, box.w - 40, box.h - 72), self._records
        ui.tabs(Box(inside.x, box.y + 12, 420, 34), _TABS, self._tab, self._show)
        if records is None:
            self._draw_awaited(ui, inside)
            return
        if not records:
            what = "tournament" if self._tab == _TOURNAMENTS else "match"
            ui.empty(inside, "Nothing yet", f"Each {what} that is finished here is kept.")
        for row, record in ui.rows(inside, self._scroll, list(records.values()), 54):
            if isinstance(record, MatchRecord):
                self._draw_match(ui, row, record)
            else:
                self._draw_tournament(ui, row, record)
        if self._more and records and self._scroll.first == self._scroll.most:
            self._more = False
            self._ask(before=min(records))

    def _draw_match(self, ui: Ui, row: Box, record: MatchRecord) -> None:
        text = partial(ui.text, size=13, colour=theme.DIM)
        ui.rect(row, theme.COURT, 10)
        label, colour = _outcome(record)
        ui.pill(label, (row.x + 50, row.cy), colour, "centre")
        title = self.title(record.game)
        x = row.x + 112 + ui.text(title, (row.x + 100, row.y + 17), 16, bold=True, width=200)
        text(f"{date_and_time(record.started)}  ·  {duration(record.seconds)}", (x, row.y + 18))
        ranked = sorted(record.results, key=lambda result: result.rank)
        text(
            listed([_score(each) for each in ranked]), (row.x + 100, row.y + 38), width=row.w - 290
        )
        story, replay = Box(row.right - 178, row.y + 11, 168, 32).columns(2, 6)
        ui.button(story, "Story", partial(self._show_story, record), name=f"Story {record.match}")
        fetch = partial(self._fetch_replay, record)
        ui.button(replay, "Replay", fetch, name=f"Replay {record.match}")

    def _draw_tournament(self, ui: Ui, row: Box, record: TournamentRecord) -> None:
        show = self.sender(AskTournament(record.number))
        ui.tile(row, f"Tournament {record.number}", show, theme.COURT)
        title = f"{self.title(record.game)} {record.format}"
        ui.text(title, (row.x + 16, row.y + 17), 16, bold=True, width=320)
        about = f"{date_and_time(record.ended)}  ·  {counted(record.entrants, 'entrant')}"
        ui.text(about, (row.x + 16, row.y + 38), 13, theme.DIM)
        at = row.right - 16, row.cy
        winner = f"Won by {record.winner or 'nobody'}"
        ui.text(winner, at, 16, theme.GOLD, bold=True, align="right", width=340)


def _score(result: Result) -> str:
    change = "" if result.rating_change is None else f" ({result.rating_change:+})"
    return f"{result.name} {result.score}{change}"


def _outcome(record: MatchRecord) -> tuple[str, theme.Colour]:
    mine = next((result for result in record.results if result.seat == record.seat), None)
    if mine is None:
        return f"#{record.match}", theme.DIM
    if mine.forfeit:
        return "Forfeit", theme.RED
    if mine.won is not None:
        return ("Won", theme.GREEN) if mine.won else ("Lost", theme.ORANGE)
    if len(record.results) == 1:
        return "Played", theme.BLUE
    if all(result.rank == 1 for result in record.results):
        return "Shared", theme.BLUE
    if mine.rank == 1:
        return "Won", theme.GREEN
    two_sides = len(record.results) == 2 or mine.team is not None
    return "Lost" if two_sides else ordinal(mine.rank), theme.ORANGE
