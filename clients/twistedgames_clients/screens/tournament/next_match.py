"""Whom an entrant plays next, and when."""

import math

from twistedgames.wire.replies import TournamentInfo, TournamentMatch
from twistedgames_clients.following import Following, plays_in
from twistedgames_clients.screens.tournament.wording import line_up, progress, round_name
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.widgets import Ui
from twistedgames_clients.wording import listed, ordinal


def draw_next_match(ui: Ui, box: Box, following: Following) -> None:
    title, headline, detail = _describe(following)
    inside, size = ui.panel(box, title), 28 if box.h > 190 else 19
    at = inside.x, inside.y + size / 2 - 6
    ui.text(headline, at, size, theme.GOLD, bold=True, width=inside.w)
    below = Box(inside.x, inside.y + size + 2, inside.w, inside.h - size + 14)
    ui.paragraph(detail, below, 17 if box.h > 190 else 14, theme.DIM)


def _describe(following: Following) -> tuple[str, str, str]:
    tournament, entrant, match = following.tournament, following.entrant, following.next_match
    assert tournament is not None
    if entrant and match:
        rivals = [slot.name for slot in match.slots if slot.member != entrant.member and slot.name]
        when = _when(tournament, match, following.wait_in(match.room))
        title = f"You play next: {round_name(tournament, match.round)}"
        return title, listed(rivals) or "Not known yet", when
    title = f"Tournament {tournament.code}"
    if entrant is None:
        role = "You organise it" if following.organises else "You are watching"
        return title, progress(tournament), f"{role}, and do not play."
    if tournament.phase == "waiting":
        seed = f"You are seeded {ordinal(entrant.seed)} of {len(tournament.standings)} so far."
        starts = "You start" if following.organises else f"{tournament.organiser_name} starts"
        return title, "You are in", f"{seed} {starts} it."
    if tournament.phase == "over":
        place = "You have won!" if entrant.rank == 1 else f"You came {ordinal(entrant.rank)}"
        return title, place, f"{progress(tournament)}."
    state = "withdrawn" if entrant.withdrawn else "out" if entrant.out else "done"
    return title, f"You are {state}", "You can watch the other matches."


def _when(tournament: TournamentInfo, match: TournamentMatch, wait: float | None) -> str:
    note = f" This is {match.note}." if match.note else ""
    if wait is not None:
        return f"Now: be ready within {math.ceil(wait)} s.{note}"
    if match.room:
        return "It is being played."
    sources = {slot.source for slot in match.slots if slot.member is None}
    members = [slot.member for slot in match.slots if slot.member]
    before = [
        each
        for each in tournament.matches
        if each.phase != "over"
        and each is not match
        and (each.number in sources or (each.room and any(plays_in(each, m) for m in members)))
    ]
    if len(before) == 1:
        return f"After match {before[0].number}: {line_up(before[0])}."
    return f"After matches {listed([str(each.number) for each in before])}." if before else "Soon."
