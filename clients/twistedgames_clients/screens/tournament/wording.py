"""A tournament, in words."""

from twistedgames.wire.replies import TournamentInfo, TournamentMatch
from twistedgames_clients.ui import theme
from twistedgames_clients.wording import counted, listed

PHASES = {
    "waiting": ("To come", theme.DIM),
    "due": ("Due", theme.GOLD),
    "playing": ("Playing", theme.GREEN),
    "over": ("Over", theme.BLUE),
}


def in_pairs(tournament: TournamentInfo) -> bool:
    return all(len(match.slots) <= 2 for match in tournament.matches)


def round_name(tournament: TournamentInfo, number: int) -> str:
    names = ["Final", "Semi-finals", "Quarter-finals"][: 3 if in_pairs(tournament) else 1]
    to_go = tournament.rounds - number
    named = tournament.format == "knockout" and to_go < len(names)
    return names[to_go] if named else f"Round {number}"


def present_round(tournament: TournamentInfo) -> int:
    unfinished = (match.round for match in tournament.matches if match.phase != "over")
    return min(unfinished, default=tournament.rounds)


def progress(tournament: TournamentInfo) -> str:
    if tournament.phase == "waiting":
        return f"{counted(len(tournament.standings), 'entrant')} so far"
    if tournament.phase == "playing":
        return f"Round {present_round(tournament)} of {tournament.rounds}"
    winners = [each.name for each in tournament.standings if each.rank == 1]
    return f"Won by {listed(winners) or 'nobody'}"


def line_up(match: TournamentMatch) -> str:
    names = [slot.name for slot in match.slots if slot.name]
    return " v ".join(names) if len(names) == 2 else listed(names) or "Nobody"
