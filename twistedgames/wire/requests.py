"""What a client says. docs/protocol.md gives the meaning of each message."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Raw, Struct

from twistedgames.wire.recognition import HINT_BYTES, MAX_HINTS

PROTOCOL = 1
DEFAULT_PORT = 7420
MAX_STEPS_AHEAD = 30

# The largest whole number that every JSON library holds exactly.
Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]
Word: TypeAlias = Annotated[str, Meta(max_length=128)]
Hint: TypeAlias = Annotated[bytes, Meta(min_length=HINT_BYTES, max_length=HINT_BYTES)]


class Request(Struct, frozen=True, omit_defaults=True):
    pass


class Hello(Request, tag="hello", frozen=True):
    protocol: Count
    name: str
    key: Word | None = None
    password: str | None = None
    bot: bool = False
    lane: bool = False
    guest: bool = False
    """Only to read the records: the daemon stores no identity, and gives no key."""
    playing: bool = False
    """The client was in a match and has had no result. Only release 0.1.0 acts on it."""
    local: bool = False
    """The client cannot follow a `redirect`, so in a cluster it gets this node's rooms only."""
    screen: bool = False
    """A guest that may also list and watch, unseen and without the chat."""
    transfer: Word | None = None
    """A transfer code, in place of `key`."""
    differences: bool = False
    """Real-time states are to come as updates, which say what has changed."""


class Recognise(Request, tag="recognise", frozen=True):
    """Before `hello`: which of these keys did you issue?"""

    nonce: Annotated[bytes, Meta(max_length=64)]
    hints: Annotated[list[Hint], Meta(max_length=MAX_HINTS)]


class ListRooms(Request, tag="list", frozen=True):
    pass


class Who(Request, tag="who", frozen=True):
    pass


class AskTransfer(Request, tag="transfer", frozen=True):
    pass


class Quick(Request, tag="quick", frozen=True):
    game: Word


class Create(Request, tag="create", frozen=True):
    game: Word
    options: dict[str, Any] | None = None
    private: bool = False
    tournament: Literal["knockout", "league"] | None = None
    third_place: bool = False
    table: Count | None = None
    """How many sit at one of a tournament's tables."""
    rounds: Annotated[int, Meta(ge=1, le=127)] | None = None


class Join(Request, tag="join", frozen=True):
    room: Word
    queue: bool = False
    """If no seat is to be had now, watch and wait for a turn."""


class Watch(Request, tag="watch", frozen=True):
    room: Word


class Configure(Request, tag="configure", frozen=True):
    options: dict[str, Any] = {}
    game: Word | None = None


class Kick(Request, tag="kick", frozen=True):
    member: Word


class Mute(Request, tag="mute", frozen=True):
    member: Word
    muted: bool = True


class Lock(Request, tag="lock", frozen=True):
    locked: bool = True


class PassHost(Request, tag="pass_host", frozen=True):
    member: Word


class Pause(Request, tag="pause", frozen=True):
    paused: bool = True


class Ready(Request, tag="ready", frozen=True):
    ready: bool = True


class Start(Request, tag="start", frozen=True):
    tournament: bool = False
    """It means the tournament, though the sender is in a room."""


class Withdraw(Request, tag="withdraw", frozen=True):
    member: Word | None = None


class Correct(Request, tag="correct", frozen=True):
    match: Count
    order: Annotated[list[Word], Meta(max_length=64)]
    """Its players, best first."""
    draw: bool = False


class ReplayMatch(Request, tag="replay_match", frozen=True):
    match: Count


class Cancel(Request, tag="cancel", frozen=True):
    pass


class AddBot(Request, tag="add_bot", frozen=True):
    level: Word | None = None


class RemoveBot(Request, tag="remove_bot", frozen=True):
    seat: Count | None = None


class Act(Request, tag="act", frozen=True):
    ask: Count
    action: Raw


class Input(Request, tag="input", frozen=True):
    seq: Count
    action: Raw
    step: Count | None = None


class Resync(Request, tag="resync", frozen=True):
    """The next update is to hold the whole view."""


class Command(Request, tag="command", frozen=True):
    command: Raw
    ask: Count | None = None
    """It is refused as `late` if this ask has closed."""
    seq: Count | None = None
    """Rises from 1 through a match. One that is not above the last is a repeat, and is ignored."""
    seen: float | None = None
    """With lag compensation: the step that the screen showed, which may lie between two."""


class ChooseTeam(Request, tag="team", frozen=True):
    team: Count


class Say(Request, tag="chat", frozen=True):
    text: str


class Leave(Request, tag="leave", frozen=True):
    pass


class Ping(Request, tag="ping", frozen=True):
    id: Count = 0


class AskHistory(Request, tag="history", frozen=True):
    mine: bool = False
    game: Word | None = None
    before: Count | None = None
    """A match number, for the next page."""
    season: Count | None = None


class AskStory(Request, tag="story", frozen=True):
    match: Count
    start: Count = 0
    """The `rest` of the part before."""


class AskLeaderboard(Request, tag="leaderboard", frozen=True):
    game: Word
    season: Count | None = None
    """The present one, unless given."""


class AskExport(Request, tag="export", frozen=True):
    of: Literal["history", "leaderboard"]
    format: Literal["csv", "json"]
    game: Word | None = None
    season: Count | None = None
    mine: bool = False
    start: Count = 0
    """The `rest` of the part before."""


class AskReplay(Request, tag="replay", frozen=True):
    match: Count
    start: Count = 0
    """The `rest` of the part before."""


class AskTournaments(Request, tag="tournaments", frozen=True):
    before: Count | None = None


class AskTournament(Request, tag="past_tournament", frozen=True):
    number: Count


TournamentRequest: TypeAlias = Withdraw | Correct | ReplayMatch | Cancel
Arrangement: TypeAlias = Configure | Start | AddBot | RemoveBot
Moderation: TypeAlias = Kick | Mute | Lock | PassHost
Entry: TypeAlias = Quick | Create | Join | Watch
RecordRequest: TypeAlias = (
    AskHistory | AskExport | AskStory | AskLeaderboard | AskReplay | AskTournaments | AskTournament
)
AnyRequest: TypeAlias = (
    Hello
    | Recognise
    | ListRooms
    | Who
    | AskTransfer
    | Moderation
    | Pause
    | Quick
    | Create
    | Join
    | Watch
    | Configure
    | Ready
    | Start
    | AddBot
    | RemoveBot
    | Act
    | Input
    | Resync
    | Command
    | ChooseTeam
    | Say
    | Leave
    | Ping
    | TournamentRequest
    | RecordRequest
)
