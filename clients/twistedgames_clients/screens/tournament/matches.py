"""One match of a tournament, and the organiser's say in it."""

from functools import partial

from twistedgames.client import Client
from twistedgames.wire.replies import Slot, TournamentInfo, TournamentMatch
from twistedgames.wire.requests import Correct, ReplayMatch, Watch
from twistedgames_clients.membership import own_id
from twistedgames_clients.screens.base import OnlineScreen
from twistedgames_clients.screens.dialogs import Confirm, draw_dialog
from twistedgames_clients.screens.tournament.wording import PHASES, round_name
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Press, Scroll
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import ordinal

_UNDOES = "Later matches that depend on it are undone."


class MatchDialog(OnlineScreen):
    modal = True
    focus = "Close"

    def __init__(self, client: Client, number: int, past: TournamentInfo | None = None) -> None:
        super().__init__(client)
        self._number, self._past, self._scroll = number, past, Scroll()

    def draw(self, ui: Ui) -> None:
        tournament = self._past or self.client.tournament
        matches = tournament.matches if tournament else ()
        match = next((each for each in matches if each.number == self._number), None)
        if tournament is None or match is None:
            self.close()
            return
        title = f"Match {match.number}: {round_name(tournament, match.round)}"
        body, buttons = draw_dialog(ui, title, 204 + _list_height(match), 680)
        number = f"match {match.match} in the records" if match.match else ""
        words = ", ".join(filter(None, (PHASES[match.phase][0], match.note, number)))
        ui.text(words, (body.x, body.y + 8), 16, theme.DIM, width=body.w)
        slots = sorted(match.slots, key=lambda slot: slot.rank or 0)
        table = Box(body.x, body.y + 32, body.w, _list_height(match))
        for row, slot in ui.rows(table, self._scroll, slots, 40, 4):
            ui.rect(row, theme.COURT, 10)
            _draw_slot(ui, row, slot, slot.rank)
            score = "" if slot.score is None else f"{slot.score:,}"
            ui.text(score, (row.right - 16, row.cy), 18, bold=True, align="right")
        actions = self._actions(tournament, match) | {"Close": self.close}
        for box, (label, press) in zip(
            buttons.columns(len(actions), 8), actions.items(), strict=True
        ):
            ui.button(box, label, press, "primary" if label == "Watch" else "plain")

    def _actions(self, tournament: TournamentInfo, match: TournamentMatch) -> dict[str, Press]:
        actions: dict[str, Press] = {}
        me, members = own_id(self.client), [slot.member for slot in match.slots if slot.member]
        if match.room and me not in members:
            actions["Watch"] = self.sender(Watch(match.room))
        known = all(slot.member or not slot.name for slot in match.slots)
        if not self._past and tournament.organiser == me and known and len(members) > 1:
            correction = CorrectionDialog(self.client, match, draws=tournament.format == "league")
            actions["Set the result"] = partial(self.open, correction)
            if match.phase in ("playing", "over"):
                again = self.sender(ReplayMatch(match.number))
                ask = Confirm(f"Replay match {match.number}?", _UNDOES, "Replay", again, "Cancel")
                actions["Play it again"] = partial(self.open, ask)
        return actions


class CorrectionDialog(OnlineScreen):
    modal = True
    focus = "Cancel"

    def __init__(self, client: Client, match: TournamentMatch, *, draws: bool) -> None:
        super().__init__(client)
        self._match, self._draws, self._scroll = match, draws, Scroll()
        self._players = {slot.member: slot for slot in match.slots if slot.member}
        self._order: list[str] = []

    def draw(self, ui: Ui) -> None:
        height = _list_height(self._match)
        body, buttons = draw_dialog(
            ui, f"The result of match {self._match.number}", 204 + height, 680
        )
        ask = "Pick the winner." if len(self._players) == 2 else "Pick them in order, best first."
        ui.text(f"{ask} {_UNDOES}", (body.x, body.y + 8), 16, theme.DIM, width=body.w)
        table, order = Box(body.x, body.y + 32, body.w, height), self._order
        for row, member in ui.rows(table, self._scroll, list(self._players), 40, 4):
            slot = self._players[member]
            ui.tile(row, f"Pick {slot.name}", partial(self._pick, member))
            _draw_slot(ui, row, slot, order.index(member) + 1 if member in order else None)
        cancel, *drawn, save = buttons.columns(2 + self._draws, 8)
        ui.button(cancel, "Cancel", self.close)
        if drawn:
            ui.button(
                drawn[0], "Call it a draw", partial(self._save, list(self._players), draw=True)
            )
        whole = len(order) == len(self._players)
        ui.button(save, "Save", partial(self._save, order) if whole else None, "primary")

    def _pick(self, member: str) -> None:
        """Picking someone who has a place starts afresh. The last place fills itself."""
        self._order = [member] if member in self._order else [*self._order, member]
        if len(rest := [other for other in self._players if other not in self._order]) == 1:
            self._order += rest

    def _save(self, order: list[str], *, draw: bool = False) -> None:
        if self.client.send(Correct(self._match.number, order, draw)):
            self.close()


def _list_height(match: TournamentMatch) -> int:
    return 44 * min(10, len(match.slots))


def _draw_slot(ui: Ui, row: Box, slot: Slot, rank: int | None) -> None:
    ink = theme.GOLD if rank == 1 else theme.DIM
    ui.text(ordinal(rank) if rank else "", (row.x + 32, row.cy), 16, ink, bold=True, align="centre")
    ink = theme.TEXT if slot.member else theme.DIM
    ui.text(slot.name or "Nobody", (row.x + 66, row.cy), 17, ink, bold=True, width=row.w - 180)
