"""The leaderboards, and the player's own matches."""

from datetime import datetime
from functools import partial

from twistedgames import replay_file
from twistedgames.catalog import Catalog
from twistedgames.client import Client, Event
from twistedgames.wire.replies import Error, History, Leaderboard, MatchRecord, Welcome
from twistedgames.wire.requests import AskHistory, AskLeaderboard
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.scene_runner import SceneCatalog
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.records.replay import ReplayScreen
from twistedgames_clients.screens.records.story import ReplayDownload, StoryDialog
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.page import header
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import counted, duration, listed

_MEDALS = {1: theme.GOLD, 2: theme.TEXT, 3: theme.ORANGE}
_LATEST_TIME = 32_000_000_000


class RecordsScreen(OnlineScreen):
    focus = "leaderboard"

    def __init__(self, client: Client, game: str, scenes: SceneCatalog, feedback: Feedback) -> None:
        super().__init__(client)
        self._scenes, self._feedback = scenes, feedback
        self._games = list(self.client.games)
        self._game = game if game in self._games else self._games[0]
        self._board: Leaderboard | None = None
        self._matches: list[MatchRecord] | None = None
        self._more = False
        self._trouble = ""
        self._standings, self._history = Scroll(), Scroll()
        self._ask()

    def heard(self, event: Event) -> None:
        match event:
            case Welcome():
                self._ask()
            case Leaderboard(game=self._game):
                self._board = event
            case History():
                self._matches, self._more = [*(self._matches or ()), *event.matches], event.more
            case Error():
                self._trouble = event.message

    def draw(self, ui: Ui) -> None:
        header(ui, "Records")
        self._draw_board(ui, Box(24, 88, 456, 608))
        self._draw_history(ui, Box(496, 88, 760, 608))
        ui.button(Box(1128, 24, 80, 40), "Back", self.escape, "quiet")

    def _ask(self) -> None:
        self._matches = None
        self.sender(AskLeaderboard(self._game), AskHistory(mine=True))()

    def _choose(self, step: int) -> None:
        self._game = self._games[(self._games.index(self._game) + step) % len(self._games)]
        self._board = None
        self.client.send(AskLeaderboard(self._game))

    def _show_story(self, record: MatchRecord) -> None:
        self.open(StoryDialog(self.client, record))

    def _fetch_replay(self, record: MatchRecord) -> None:
        self.open(ReplayDownload(self.client, record, self._show_replay))

    def _show_replay(self, data: bytes) -> None:
        try:
            recording = replay_file.parse(data, Catalog.installed())
        except replay_file.BadReplay as error:
            self._feedback.complain(f"That cannot be played here: {error}.")
        else:
            self.open(ReplayScreen(recording, self._scenes, self._feedback))

    def _draw_awaited(self, ui: Ui, box: Box) -> None:
        if self._trouble:
            ui.empty(box, "Not available", self._trouble)
        else:
            ui.spinner(box.centre)

    def _draw_board(self, ui: Ui, box: Box) -> None:
        inside, board, text = ui.panel(box, "Leaderboard"), self._board, ui.text
        ui.stepper(inside._replace(h=42), "leaderboard", self.title(self._game), self._choose)
        table = Box(inside.x, inside.y + 54, inside.w, inside.h - 50)
        if board is None:
            self._draw_awaited(ui, table)
            return
        by = "Rating" if board.by == "rating" else "Best score"
        text(by, (inside.right, box.y + 28), 13, theme.DIM, align="right")
        if not board.standings:
            advice = "Ratings come from matches between people." if board.by == "rating" else ""
            ui.empty(table, "Nobody yet", advice)
        for row, standing in ui.rows(table, self._standings, board.standings, 42, 4):
            ui.rect(row, theme.RAISED if standing.you else theme.COURT, 10)
            ink = _MEDALS.get(standing.rank, theme.DIM)
            text(str(standing.rank), (row.x + 26, row.cy), 17, ink, bold=True, align="centre")
            text(standing.name, (row.x + 56, row.cy), 16, bold=True, width=176)
            played = counted(standing.matches, "match", "matches")
            text(played, (row.right - 92, row.cy), 13, theme.DIM, align="right")
            text(f"{standing.value:,}", (row.right - 14, row.cy), 18, bold=True, align="right")

    def _draw_history(self, ui: Ui, box: Box) -> None:
        inside = ui.panel(box, "Your matches")
        if self._matches is None:
            self._draw_awaited(ui, inside)
            return
        if not self._matches:
            ui.empty(inside, "No matches yet", "Each match that you finish here is kept.")
        for row, record in ui.rows(inside, self._history, self._matches, 54):
            self._draw_match(ui, row, record)
        if self._more and self._matches and self._history.first == self._history.most:
            self._more = False
            self.client.send(AskHistory(mine=True, before=self._matches[-1].match))

    def _draw_match(self, ui: Ui, row: Box, record: MatchRecord) -> None:
        text = partial(ui.text, size=13, colour=theme.DIM)
        ui.rect(row, theme.COURT, 10)
        label, colour = _outcome(record)
        ui.pill(label, (row.x + 50, row.cy), colour, "centre")
        title = self.title(record.game)
        x = row.x + 112 + ui.text(title, (row.x + 100, row.y + 17), 16, bold=True, width=200)
        # Outside this range some systems' calendars raise.
        started = datetime.fromtimestamp(theme.clamp(record.started, 86_400, _LATEST_TIME))
        text(f"{started:%d %b %Y, %H:%M}  ·  {duration(record.seconds)}", (x, row.y + 18))
        ranked = sorted(record.results, key=lambda result: result.rank)
        scores = listed([f"{result.name} {result.score}" for result in ranked])
        text(scores, (row.x + 100, row.y + 38), width=row.w - 290)
        story, replay = Box(row.right - 178, row.y + 11, 168, 32).columns(2, 6)
        ui.button(story, "Story", partial(self._show_story, record), name=f"Story {record.match}")
        fetch = partial(self._fetch_replay, record)
        ui.button(replay, "Replay", fetch, name=f"Replay {record.match}")


def _outcome(record: MatchRecord) -> tuple[str, theme.Colour]:
    mine = next((result for result in record.results if result.seat == record.seat), None)
    if mine and mine.forfeit:
        return "Forfeit", theme.RED
    if mine and mine.won is not None:
        return ("Won", theme.GREEN) if mine.won else ("Lost", theme.ORANGE)
    if mine is None or len(record.results) == 1:
        return "Played", theme.BLUE
    if all(result.rank == 1 for result in record.results):
        return "Shared", theme.BLUE
    if mine.rank == 1:
        return "Won", theme.GREEN
    return "Lost" if len(record.results) == 2 else f"No. {mine.rank}", theme.ORANGE
