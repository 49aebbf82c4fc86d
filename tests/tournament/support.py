"""Entrants who play tic-tac-toe to order."""

LINES = {"first": [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]}
LINES["second"] = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 2), (1, 2)]
LINES["draw"] = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 0), (1, 2), (2, 1), (2, 0), (2, 2)]


def play(winner, loser, *, drawn=False):
    assert winner.code == loser.code and winner.room["phase"] == "waiting", winner.room
    winner.say("ready")
    loser.say("ready")
    seated = sorted([winner, loser], key=lambda peer: peer.room["seat"])
    line = "draw" if drawn else "first" if seated[0] is winner else "second"
    for turn, (row, col) in enumerate(LINES[line]):
        seated[turn % 2].act(row=row, col=col)


def table(peer):
    return [(each["rank"], each["name"]) for each in peer.last("tournament")["standings"]]


def matches(peer):
    """Each as its phase, its note and its slots' names."""
    return [
        (each["phase"], each["note"], *(slot["name"] for slot in each["slots"]))
        for each in peer.last("tournament")["matches"]
    ]


def member(peer):
    return peer.last("welcome")["player"]
