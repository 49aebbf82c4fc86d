"""Everything that the cards door says to a person. It fits 80 columns, unless names are long."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from twistedgames.games.nimmt.table import (
    HAND_SIZE,
    ROW_LIMIT,
    ROWS,
    Cards,
    NimmtView,
    Play,
    Turn,
    bull_heads,
    total_heads,
)
from twistedgames.wire.replies import Chat, MatchOver, RoomInfo, SeatInfo, Stats, Welcome
from twistedgames.wire.text import clean

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _MAGENTA, _CYAN = 1, 2, 31, 32, 33, 35, 36
_COLOUR_BY_HEADS = {1: _GREEN, 2: _CYAN, 3: _YELLOW, 5: _RED, 7: _MAGENTA}
_CARDS_A_LINE = 5


def _paint(style: int, words: str) -> str:
    return f"\x1b[{style}m{words}\x1b[0m"


def warning(words: str) -> str:
    return _paint(_YELLOW, words)


ASK_PASSWORD = _paint(_BOLD, "Type the password:")
NO_NAME = warning("No name came in time. Connect again when you are ready.")
FLOOD = warning("That is more than anyone types, so your input must have ended. Goodbye.")
TOO_FAST = warning("Too many commands at once. Wait a moment.")
NOT_NOW = warning("There is nothing for you to choose just now.")
NO_SUCH_ROW = warning(f"Type the number of a row, from 1 to {ROWS}.")
GOODBYE = "Goodbye."
LOBBY_HINT = _paint(_BOLD, "Type y when you are ready, b to add a bot, or ? for help.")
REMATCH = _paint(_BOLD, "Type y for a rematch, or q to leave.")
WATCHING = "You are watching. Type y to sit down once this match is over, or new for a table."
HELP = [
    "",
    "Everyone picks a card at once. Lowest first, each goes on the row that ends",
    "closest below it. A row's sixth card takes the five before it, and a card",
    "below every row takes a row of its owner's choice. Fewest heads wins.",
    "",
    "  1 to 10          play the card in that slot, or take that row",
    "  y  n             ready (pret works too), or not ready after all",
    "  b  hard  -b      add an easy bot, add a hard one, remove one",
    "  heads=N deals=N  when the match ends (for the first to sit down)",
    "  start            start without those who are not ready (the same)",
    "  #CODE  new       go to that table, or open one",
    "  :TEXT            say something to the table",
    "  q                leave, which forfeits a match",
]


@frozen
class Names:
    """By seat, as the reader should see them."""

    names: Sequence[str]
    own_seat: int | None

    def __getitem__(self, seat: int) -> str:
        return _paint(_BOLD, "You") if seat == self.own_seat else self.names[seat]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _heading(words: str) -> str:
    return _paint(_BOLD, f"-- {words} ".ljust(64, "-"))


def _card(value: int) -> str:
    heads = bull_heads(value)
    return _paint(_COLOUR_BY_HEADS[heads], f"[{value:03}-{heads}]")


def _prompt(words: str, deadline: float | None) -> str:
    return _paint(_BOLD, words) + (_paint(_DIM, f" ({deadline:.0f} s)") if deadline else "")


# Arriving, and between matches.


def ask_name(server: str) -> str:
    return f"6 nimmt! at {server}. {_paint(_BOLD, 'Type your name')}, if you have not yet."


def welcome(greeting: Welcome) -> list[str]:
    lines = ["", _heading("6 nimmt!"), f"Welcome to {greeting.server}, {greeting.name}."]
    return lines + [line for line in map(clean, greeting.motd.splitlines()) if line]


def seated(room: RoomInfo) -> list[str]:
    table = _paint(_BOLD, room.room)
    if room.seat is None:
        return [f"You are watching table {table}. {limits(room.options)}"]
    others = [seat.name for index, seat in enumerate(room.seats) if index != room.seat]
    company = f", with {_listed(others)}" if others else ""
    lines = [f"You have seat {room.seat + 1} at table {table}{company}.", limits(room.options)]
    return [*lines, readiness(room), *([] if room.seats[room.seat].ready else [LOBBY_HINT])]


def other_game(room: RoomInfo) -> str:
    return warning(f"Room {room.room} plays {room.game}, so here is a new table instead.")


def limits(options: Mapping[str, Any]) -> str:
    deals = f", or after {_count(options['max_deals'], 'deal')}" if options["max_deals"] else ""
    return f"The match ends once someone has {_count(options['max_heads'], 'head')}{deals}."


def readiness(room: RoomInfo) -> str:
    names = [("you" if n == room.seat else seat.name) for n, seat in enumerate(room.seats)]
    late = [name for name, seat in zip(names, room.seats, strict=True) if not seat.ready]
    count = f"{len(names) - len(late)} of {len(names)} ready."
    if room.starts_in is not None:
        return f"{count} The match starts in {room.starts_in:.0f} s, with whoever is ready."
    if len(names) < 2 and not late:
        return f"{count} It takes two: wait for someone, or type b to add a bot."
    return f"{count} Waiting for {_listed(late)}." if late and len(names) > 1 else count


def chat(said: Chat) -> str:
    return f"{_paint(_CYAN, f'<{said.name}>')} {said.text}"


# A match.


def starting(room: RoomInfo) -> list[str]:
    bots = sum(seat.bot for seat in room.seats)
    players = _count(len(room.seats), "player") + (f" ({_count(bots, 'bot')})" if bots else "")
    return [
        "",
        f"The match begins, with {players}.",
        limits(room.options),
        f"{_card(55)} is card 55, which costs 7 heads to take. Fewest heads wins.",
        *([WATCHING] if room.seat is None else []),
    ]


def presence(seat: SeatInfo) -> str:
    if seat.left:
        return f"{seat.name} has left. A bot plays their cards."
    if seat.stand_in:
        return f"A bot plays for {seat.name} until they are back."
    return f"{seat.name} is back." if seat.connected else f"{seat.name} has lost the connection."


def turn(view: NimmtView, names: Names) -> list[str]:
    heads = ", ".join(f"{names[seat]} {count}" for seat, count in enumerate(view.heads))
    heading = _heading(f"Deal {view.deal}, turn {view.turn} of {HAND_SIZE}")
    return ["", heading, f"Heads: {heads}", "", *_board(view.rows)]


def _board(rows: Sequence[Cards]) -> list[str]:
    lines = []
    for number, row in enumerate(rows, start=1):
        free = [_paint(_DIM, " ".join(["[     ]"] * (ROW_LIMIT - len(row))))]
        cells = [*map(_card, row), *free * (len(row) < ROW_LIMIT), _paint(_RED, "[  !  ]")]
        lines.append(f"Row {number}  {' '.join(cells)}  {_count(total_heads(row), 'head')}")
    return lines


def hand(slots: Mapping[int, int], deadline: float | None) -> list[str]:
    cells = [f"{slot + 1:2}: {_card(card)}" for slot, card in slots.items()]
    lines = ["  ".join(cells[n : n + _CARDS_A_LINE]) for n in range(0, len(cells), _CARDS_A_LINE)]
    return ["", *lines, _prompt("Your card? Type the number before it.", deadline)]


def no_such_slot(number: int | None, slots: Mapping[int, int]) -> str:
    for slot, card in slots.items():
        if card == number:
            return warning(f"Type the number before the card: {slot + 1} plays your {card}.")
    return warning(f"Type one of these: {' '.join(str(slot + 1) for slot in slots)}.")


def chosen(card: int) -> str:
    return f"You have chosen {_card(card)}."


def waiting_for(names: Sequence[str]) -> str:
    return _paint(_DIM, f"Waiting for {_listed(names)}.")


def too_low(view: NimmtView, chooser: int, names: Names, deadline: float | None) -> list[str]:
    order = sorted(enumerate(view.revealed), key=lambda played: played[1])
    shown = ["", "The cards: " + ", ".join(f"{_card(card)} {names[seat]}" for seat, card in order)]
    low = _card(view.revealed[chooser])
    if chooser != names.own_seat:
        return [*shown, f"{low} is below every row, so {names[chooser]} must take one."]
    question = _prompt(f"Which row do you take, 1 to {ROWS}?", deadline)
    return [*shown, "", *_board(view.rows), "", f"Your {low} is below every row. {question}"]


def plays(played: Turn, names: Names) -> list[str]:
    return ["", *(_play(play, names) for play in played.plays)]


def _play(play: Play, names: Names) -> str:
    line = f"{_card(play.card)} to row {play.row + 1}  {names[play.seat]}"
    taken = f"took {_count(len(play.took), 'card')}: {_count(play.heads, 'head')}"
    return f"{line} {_paint(_RED, taken)}" if play.took else line


def standings(deal: int, heads: Sequence[int], names: Names) -> list[str]:
    order = sorted(range(len(heads)), key=heads.__getitem__)
    places = (_place(sorted(heads).index(heads[n]) + 1, heads[n], names[n]) for n in order)
    return ["", _heading(f"After deal {deal}"), *places]


def _place(rank: int, heads: int, name: str) -> str:
    return f"{rank:3}. {heads:4} {'head ' if heads == 1 else 'heads'}  {name}"


# The end.


def results(over: MatchOver, deals: int, options: Mapping[str, Any]) -> list[str]:
    names = Names([result.name for result in over.results], over.seat)
    order = sorted(over.results, key=lambda result: result.rank)
    if sum(not result.forfeit for result in order) < 2:
        why = f"In deal {deals}, too few players were left."
    elif (most := max(result.score for result in order)) >= options.get("max_heads", 0):
        worst = [names[result.seat] for result in order if result.score == most]
        why = f"{_listed(worst)} reached {_count(most, 'head')}, in deal {deals}."
    else:
        why = f"That was the limit of {_count(deals, 'deal')}."
    winners = [result.seat for result in order if result.rank == 1]
    verb = "share the win" if len(winners) > 1 else "win" if winners == [over.seat] else "wins"
    return [
        "",
        _heading("The match is over"),
        why,
        *(_place(r.rank, r.score, names[r.seat] + " (left)" * r.forfeit) for r in order),
        f"{_listed([names[seat] for seat in winners])} {verb}.",
    ]


def statistics(stats: Stats) -> list[str]:
    defeats = [player.defeats for player in stats.players]
    return [
        "",
        _heading("This table so far"),
        "  matches  wins  defeats  heads",
        *(
            f"{p.matches:9} {p.wins:5} {p.defeats:8} {p.total_score:6}  {p.name}"
            for p in stats.players
        ),
        f"Fewest defeats: {_listed(stats.fewest_defeats)} ({min(defeats)}).",
        f"Most defeats: {_listed(stats.most_defeats)} ({max(defeats)}).",
        f"Match {stats.matches} took {_time(stats.last_seconds)}, with {stats.mean_score:g} heads"
        f" on average. Time played: {_time(stats.total_seconds)}.",
    ]


def _time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"
