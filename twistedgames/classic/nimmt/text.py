"""Everything that the cards door says to a person. It fits 80 columns, unless names are long."""

from collections.abc import Mapping, Sequence
from typing import Any

from twistedgames.classic.nimmt.style import (
    BOLD,
    CYAN,
    DIM,
    RED,
    Names,
    counted,
    face,
    heading,
    listed,
    paint,
    prompt,
    warning,
)
from twistedgames.games.nimmt.table import (
    HAND_SIZE,
    ROW_LIMIT,
    ROWS,
    Cards,
    NimmtView,
    Play,
    Turn,
    total_heads,
)
from twistedgames.wire.replies import Chat, MatchOver, RoomInfo, SeatInfo, Stats, Welcome
from twistedgames.wire.text import clean

_CARDS_A_LINE = 5


ASK_PASSWORD = paint(BOLD, "Type the password:")
NO_NAME = warning("No name came in time. Connect again when you are ready.")
FLOOD = warning("That is more than anyone types, so your input must have ended. Goodbye.")
TOO_FAST = warning("Too many commands at once. Wait a moment.")
NOT_NOW = warning("There is nothing for you to choose just now.")
NO_SUCH_ROW = warning(f"Type the number of a row, from 1 to {ROWS}.")
BAD_LIMIT = warning("That limit is out of range.")
GOODBYE = "Goodbye."
LOBBY_HINT = paint(BOLD, "Type y when you are ready, b to add a bot, or ? for help.")
REMATCH = paint(BOLD, "Type y for a rematch, or q to leave.")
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
    "  heads=N deals=N  the host sets when the match ends",
    "  start            the host starts without those who are not ready",
    "  #CODE  new       go to that table, or open one",
    "  :TEXT            say something to the table",
    "  q                leave, which forfeits a match",
    "The host is whoever has sat at the table longest.",
]


# Arriving, and between matches.


def ask_name(server: str) -> str:
    return f"6 nimmt! at {server}. {paint(BOLD, 'Type your name')}, if you have not yet."


def welcome(greeting: Welcome) -> list[str]:
    lines = ["", heading("6 nimmt!"), f"Welcome to {greeting.server}, {greeting.name}."]
    return lines + [line for line in map(clean, greeting.motd.splitlines()) if line]


def seated(room: RoomInfo) -> list[str]:
    table = paint(BOLD, room.room)
    if room.seat is None:
        return [f"You are watching table {table}. {limits(room.options)}"]
    others = [seat.name for index, seat in enumerate(room.seats) if index != room.seat]
    company = f", with {listed(others)}" if others else ""
    lines = [f"You have seat {room.seat + 1} at table {table}{company}.", limits(room.options)]
    return [*lines, readiness(room), *([] if room.seats[room.seat].ready else [LOBBY_HINT])]


def other_game(room: RoomInfo) -> str:
    return warning(f"Room {room.room} plays {room.game}, so here is a new table instead.")


def limits(options: Mapping[str, Any]) -> str:
    deals = f", or after {counted(options['max_deals'], 'deal')}" if options["max_deals"] else ""
    return f"The match ends once someone has {counted(options['max_heads'], 'head')}{deals}."


def readiness(room: RoomInfo) -> str:
    names = [("you" if n == room.seat else seat.name) for n, seat in enumerate(room.seats)]
    late = [name for name, seat in zip(names, room.seats, strict=True) if not seat.ready]
    count = f"{len(names) - len(late)} of {len(names)} ready."
    if room.starts_in is not None:
        return f"{count} The match starts in {room.starts_in:.0f} s, with whoever is ready."
    if len(names) < 2 and not late:
        return f"{count} It takes two: wait for someone, or type b to add a bot."
    return f"{count} Waiting for {listed(late)}." if late and len(names) > 1 else count


def chat(said: Chat) -> str:
    return f"{paint(CYAN, f'<{said.name}>')} {said.text}"


# A match.


def starting(room: RoomInfo) -> list[str]:
    bots = sum(seat.bot for seat in room.seats)
    players = counted(len(room.seats), "player") + (f" ({counted(bots, 'bot')})" if bots else "")
    return [
        "",
        f"The match begins, with {players}.",
        limits(room.options),
        f"{face(55)} is card 55, which costs 7 heads to take. Fewest heads wins.",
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
    title = heading(f"Deal {view.deal}, turn {view.turn} of {HAND_SIZE}")
    return ["", title, f"Heads: {heads}", "", *_board(view.rows)]


def _board(rows: Sequence[Cards]) -> list[str]:
    lines = []
    for number, row in enumerate(rows, start=1):
        free = [paint(DIM, " ".join(["[     ]"] * (ROW_LIMIT - len(row))))]
        cells = [*map(face, row), *free * (len(row) < ROW_LIMIT), paint(RED, "[  !  ]")]
        lines.append(f"Row {number}  {' '.join(cells)}  {counted(total_heads(row), 'head')}")
    return lines


def hand(slots: Mapping[int, int], deadline: float | None) -> list[str]:
    cells = [f"{slot + 1:2}: {face(card)}" for slot, card in slots.items()]
    lines = ["  ".join(cells[n : n + _CARDS_A_LINE]) for n in range(0, len(cells), _CARDS_A_LINE)]
    return ["", *lines, prompt("Your card? Type the number before it.", deadline)]


def no_such_slot(number: int | None, slots: Mapping[int, int]) -> str:
    for slot, card in slots.items():
        if card == number:
            return warning(f"Type the number before the card: {slot + 1} plays your {card}.")
    return warning(f"Type one of these: {' '.join(str(slot + 1) for slot in slots)}.")


def chosen(card: int) -> str:
    return f"You have chosen {face(card)}."


def waiting_for(names: Sequence[str]) -> str:
    return paint(DIM, f"Waiting for {listed(names)}.")


def too_low(view: NimmtView, chooser: int, names: Names, deadline: float | None) -> list[str]:
    order = sorted(enumerate(view.revealed), key=lambda played: played[1])
    shown = ["", "The cards: " + ", ".join(f"{face(card)} {names[seat]}" for seat, card in order)]
    low = face(view.revealed[chooser])
    if chooser != names.own_seat:
        return [*shown, f"{low} is below every row, so {names[chooser]} must take one."]
    question = prompt(f"Which row do you take, 1 to {ROWS}?", deadline)
    return [*shown, "", *_board(view.rows), "", f"Your {low} is below every row. {question}"]


def plays(played: Turn, names: Names) -> list[str]:
    return ["", *(_play(play, names) for play in played.plays)]


def _play(play: Play, names: Names) -> str:
    line = f"{face(play.card)} to row {play.row + 1}  {names[play.seat]}"
    taken = f"took {counted(len(play.took), 'card')}: {counted(play.heads, 'head')}"
    return f"{line} {paint(RED, taken)}" if play.took else line


def standings(deal: int, heads: Sequence[int], names: Names) -> list[str]:
    order = sorted(range(len(heads)), key=heads.__getitem__)
    places = (_place(sorted(heads).index(heads[n]) + 1, heads[n], names[n]) for n in order)
    return ["", heading(f"After deal {deal}"), *places]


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
        why = f"{listed(worst)} reached {counted(most, 'head')}, in deal {deals}."
    else:
        why = f"That was the limit of {counted(deals, 'deal')}."
    winners = [result.seat for result in order if result.rank == 1]
    verb = "share the win" if len(winners) > 1 else "win" if winners == [over.seat] else "wins"
    return [
        "",
        heading("The match is over"),
        why,
        *(_place(r.rank, r.score, names[r.seat] + " (left)" * r.forfeit) for r in order),
        f"{listed([names[seat] for seat in winners])} {verb}.",
    ]


def statistics(stats: Stats) -> list[str]:
    defeats = [player.defeats for player in stats.players]
    total = f" Time played: {_time(stats.total_seconds)}." if stats.matches > 1 else ""
    return [
        "",
        heading("This table so far"),
        "  matches  wins  defeats  heads",
        *(
            f"{p.matches:9} {p.wins:5} {p.defeats:8} {p.total_score:6}  {p.name}"
            for p in stats.players
        ),
        *(
            f"{which} defeats: {listed(names)} ({pick(defeats)})."
            for which, names, pick in [
                ("Fewest", stats.fewest_defeats, min),
                ("Most", stats.most_defeats, max),
            ]
            if names
        ),
        f"Match {stats.matches} took {_time(stats.last_seconds)}, with {stats.mean_score:g} heads"
        f" on average.{total}",
    ]


def _time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"
