"""A knockout as a picture: a few rounds large enough to read, beside a map of them all."""

from collections.abc import Callable
from functools import partial

from twistedgames.wire.replies import Slot, TournamentInfo, TournamentMatch
from twistedgames_clients.following import plays_in
from twistedgames_clients.screens.tournament.wording import (
    PHASES,
    in_pairs,
    present_round,
    round_name,
)
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.controls import Control, Scroll
from twistedgames_clients.ui.widgets import Ui

COLUMNS = 4
_SLOT, _GAP, _GUTTER, _MAP = 22, 12, 24, 84
_NOTCH = 32
"""How far one notch of the wheel scrolls."""


class Bracket:
    def __init__(self, me: str, choose: Callable[[int], object]) -> None:
        """`choose` is given the number of a match that is clicked."""
        self._me, self._choose = me, choose
        self._scroll = Scroll()
        self._chosen_round: int | None = None
        self._first = 0

    def draw(self, ui: Ui, box: Box, tournament: TournamentInfo) -> None:
        # A small bracket is drawn larger.
        tallest = max(_height(tournament, number + 1) for number in range(tournament.rounds))
        zoom = theme.clamp(min(box.w / (220 * tournament.rounds), box.h / (tallest + 200)), 1, 1.6)
        ui, box = ui.on(ui.at(box[:2], zoom)), Box(0, 0, box.w / zoom, box.h / zoom)
        latest = max(1, tournament.rounds - COLUMNS + 1)
        first = min(latest, self._chosen_round or present_round(tournament))
        rounds = range(first, min(first + COLUMNS, tournament.rounds + 1))
        view = Box(box.x, box.y + 40, box.w, box.h - 40)
        height = max(view.h, *(_height(tournament, number) for number in rounds))
        mapped = height > view.h or latest > 1
        view = view._replace(w=view.w - (_MAP + 12) * mapped)
        width = min(view.w, 300 * len(rounds))
        whole = Box(view.cx - width / 2, 0, width, height)
        places = _lay_out(tournament, rounds, whole, _GUTTER, _card_height)
        self._scroll.page = int(view.h / _NOTCH) - 1
        self._scroll.most = -int((view.h - height) // _NOTCH)
        if first != self._first:
            self._first = first
            mine = (match.number for match in tournament.matches if plays_in(match, self._me))
            own = (places[number] for number in mine if number in places)
            self._scroll.first = int((next(own, whole._replace(h=0)).cy - view.h / 2) / _NOTCH)
        self._scroll.by(0)
        top = min(self._scroll.first * _NOTCH, height - view.h)
        ui.controls.lists.append((ui.pixels(view), self._scroll))
        for column, number in zip(whole.columns(len(rounds), _GUTTER), rounds, strict=True):
            name, heading = round_name(tournament, number), column._replace(y=box.y, h=30)
            if number == first and latest > 1:
                ui.stepper(heading, "round", name, partial(self._move, latest))
            else:
                ui.text(name, heading.centre, 15, theme.DIM, bold=True, align="centre")
        places = {number: place.moved(0, view.y - top) for number, place in places.items()}
        self._draw_matches(ui, view, tournament, places)
        if mapped:
            area = Box(box.right - _MAP, view.y, _MAP, view.h)
            self._draw_map(ui, area, tournament, rounds, top / height, view.h / height)

    def _move(self, latest: int, step: int) -> None:
        self._chosen_round = max(1, min(latest, self._first + step))

    def _draw_matches(
        self, ui: Ui, view: Box, tournament: TournamentInfo, places: dict[int, Box]
    ) -> None:
        ui.surface.set_clip(clip := ui.pixels(view))
        pairs = in_pairs(tournament)
        for match in (each for each in tournament.matches if each.number in places):
            card = places[match.number]
            for slot in match.slots:
                # Between tables the lines would all cross, so each slot's words must do.
                if pairs and slot.place == 1 and (source := places.get(slot.source or 0)):
                    _join(ui, source, card, theme.GOLD if slot.member == self._me else theme.EDGE)
            if (rect := ui.pixels(card).clip(clip)).h:
                self._draw_card(ui, card, match)
                press = partial(self._choose, match.number)
                ui.controls.add(Control(f"card {match.number}", rect, press, focusable=False))
        ui.surface.set_clip(None)

    def _draw_card(self, ui: Ui, card: Box, match: TournamentMatch) -> None:
        ui.rect(card, theme.RAISED if plays_in(match, self._me) else theme.COURT, 7)
        ink = PHASES[match.phase][1] if match.room else theme.EDGE
        ui.rect(card, ink, 7, line=2 if match.room else 1)
        ui.text(str(match.number), (card.x + 15, card.cy), 11, theme.DIM, align="centre")
        rows = Box(card.x + 30, card.y + 3, card.w - 38, _SLOT)
        for index, slot in enumerate(match.slots):
            self._draw_slot(ui, rows.moved(0, index * _SLOT), match, slot)
        if len(match.slots) == 1:
            ui.text("bye", (rows.x, rows.cy + _SLOT), 13, theme.DIM)
        elif "third place" in match.note:
            ui.text("Third place", (card.cx, card.y - 11), 12, theme.DIM, align="centre")

    def _draw_slot(self, ui: Ui, row: Box, match: TournamentMatch, slot: Slot) -> None:
        through = slot.rank is not None and slot.rank <= max(1, match.advance)
        ink = theme.GREEN if through else theme.TEXT if slot.member and not slot.rank else theme.DIM
        score, right = "" if slot.score is None else str(slot.score), (row.right, row.cy)
        taken = ui.text(score, right, 14, ink, bold=True, align="right", width=48)
        ink, size = theme.GOLD if slot.member == self._me else ink, 14 if slot.member else 12
        ui.text(slot.name or "–", (row.x, row.cy), size, ink, bold=through, width=row.w - taken - 6)

    def _draw_map(
        self, ui: Ui, box: Box, tournament: TournamentInfo, rounds: range, top: float, share: float
    ) -> None:
        """`top` and `share` say which part of those rounds is in view."""
        ui.rect(box, theme.NIGHT, 6)
        inside, every = box.inset(4), range(1, tournament.rounds + 1)
        places = _lay_out(tournament, every, inside, 3, lambda match: 4)
        columns = inside.columns(len(every), 3)
        left, right = columns[rounds[0] - 1].x - 2, columns[rounds[-1] - 1].right + 2
        frame = Box(left, inside.y + inside.h * top, right - left, inside.h * share)
        ui.rect(frame, theme.RAISED, 3)
        for match in tournament.matches:
            ink = theme.WHITE if plays_in(match, self._me) else PHASES[match.phase][1]
            ui.rect(places[match.number], ink)

        def jump() -> None:
            x, y = ui.locate(ui.controls.pointer)
            self._first = self._chosen_round = min(
                max(1, len(every) - COLUMNS + 1), 1 + int((x - box.x) / box.w * len(every))
            )
            tall = max(_height(tournament, number) for number in every[self._first - 1 :])
            self._scroll.first = int(((y - box.y) / box.h * tall - box.h / 2) / _NOTCH)

        ui.controls.add(Control("map", ui.pixels(box), jump, focusable=False, repeats=True))


def _card_height(match: TournamentMatch) -> float:
    return max(2, len(match.slots)) * _SLOT + 6


def _height(tournament: TournamentInfo, number: int) -> float:
    cards = [_card_height(match) for match in tournament.matches if match.round == number]
    return len(cards) * (max(cards, default=0) + _GAP)


def _lay_out(
    tournament: TournamentInfo,
    rounds: range,
    box: Box,
    gutter: float,
    height: Callable[[TournamentMatch], float],
) -> dict[int, Box]:
    """Spread evenly down its column, a match comes to lie between the two that feed it."""
    places = {}
    for column, number in zip(box.columns(len(rounds), gutter), rounds, strict=True):
        matches = [match for match in tournament.matches if match.round == number]
        main = [match.number for match in matches if "third place" not in match.note]
        for match in matches:
            share = (main.index(match.number) + 0.5) / len(main) if match.number in main else 0.75
            centre = column.cx, box.y + box.h * share
            places[match.number] = Box.around(centre, column.w, height(match))
    return places


def _join(ui: Ui, source: Box, target: Box, colour: theme.Colour) -> None:
    x = (source.right + target.x) / 2
    ui.line((source.right, source.cy), (x, source.cy), colour, 2)
    ui.line((x, source.cy), (x, target.cy), colour, 2)
    ui.line((x, target.cy), (target.x, target.cy), colour, 2)
