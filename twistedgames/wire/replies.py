"""What the daemon says. docs/protocol.md gives the meaning of each message."""

from typing import Any, Literal, TypeAlias

from msgspec import Raw, Struct

Phase: TypeAlias = Literal["waiting", "playing", "paused", "over"]
TournamentPhase: TypeAlias = Literal["waiting", "playing", "over"]


class Reply(Struct, frozen=True, omit_defaults=True):
    pass


class OptionInfo(Struct, frozen=True):
    """An option. A simple one is a range of whole numbers, or else has `choices`."""

    name: str
    title: str
    default: Any
    minimum: int | None = None
    maximum: int | None = None
    choices: list[Any] | None = None
    nullable: bool = False
    secret: bool = False
    """Text that the host brings. Messages hold an empty text in its place."""
    schema: dict[str, Any] | None = None
    """The JSON Schema of its value, which says all. A daemon of release 0.1.0 gives none."""


class GameInfo(Struct, frozen=True):
    name: str
    version: int
    title: str
    summary: str
    min_seats: int
    max_seats: int
    levels: list[str]
    options: list[OptionInfo]
    action: dict[str, Any] = {}
    """The JSON Schema of an action, for a client that has no scene for this game."""
    cooperative: bool = False
    command: dict[str, Any] | None = None
    """The JSON Schema of a command, if the game has any."""
    steps_per_second: int = 60
    lag_compensation: bool = False
    drop_in: bool = False
    teams: int | None = None
    how_to_play: str = ""
    """Plain text, a paragraph a line."""
    rated: bool = False
    field_orders: list[list[str]] = []
    """Where a class declares its fields in another order than JSON gives them."""


class NodeAddress(Struct, frozen=True, omit_defaults=True):
    """One daemon of a cluster."""

    host: str
    port: int
    url: str | None = None
    """Its WebSocket, for a browser."""
    tls_port: int | None = None


class Welcome(Reply, tag="welcome", frozen=True):
    protocol: int
    player: str
    key: str
    server: str
    games: list[GameInfo]
    name: str
    room: str | None
    """The room in which this key holds a seat. Its `room` message comes next."""
    motd: str = ""
    """The operator's welcome message."""
    web: str | None = None
    """The browser client, at an address that other machines can reach."""
    lane: str | None = None
    """The token for the fast lane, in hexadecimal."""
    nodes: list[NodeAddress] = []
    """In a cluster: daemons that know this key, to try when this one is gone."""
    version: str = ""
    chat_logged: bool = False


class Transfer(Reply, tag="transfer", frozen=True):
    """A `hello` with this code, once and within `seconds`, becomes the receiver."""

    code: str
    seconds: float


class Recognised(Reply, tag="recognised", frozen=True):
    address: str
    """The client's, as the daemon sees it."""
    proofs: list[bytes]


class Nodes(Reply, tag="nodes", frozen=True):
    """A daemon has joined the cluster. This replaces the list in `welcome`."""

    nodes: list[NodeAddress]


class Redirect(Reply, tag="redirect", frozen=True):
    """Say hello there with the same key, and repeat the request."""

    host: str
    port: int
    url: str | None
    tls_port: int | None = None
    taken: int | None = None
    """When a room has moved: how many of this connection's messages had taken effect."""


class RoomSummary(Struct, frozen=True):
    room: str
    game: str
    phase: Phase
    host: str
    players: int
    max_seats: int
    spectators: int
    open: bool = False
    """It is of a drop-in game, and has a seat for a person even while its match runs."""


class TournamentSummary(Struct, frozen=True):
    code: str
    game: str
    format: str
    phase: TournamentPhase
    organiser: str
    entrants: int


class Rooms(Reply, tag="rooms", frozen=True):
    rooms: list[RoomSummary]
    total: int
    """How many public rooms there are; the list is capped."""
    current: str | None = None
    """The room that the receiver is in."""
    tournaments: list[TournamentSummary] = []


class Person(Struct, frozen=True, omit_defaults=True):
    member: str
    name: str
    game: str | None = None
    """Of the room that they are in."""


class People(Reply, tag="people", frozen=True):
    people: list[Person]
    total: int
    """How many are here; the list is capped."""


class MemberInfo(Struct, frozen=True, omit_defaults=True):
    member: str
    name: str
    seat: int | None = None
    queue: int | None = None
    """Their place among those who wait for a turn, from 1."""
    muted: bool = False


class Score(Struct, frozen=True):
    """A line of a room's running score, which goes on from game to game."""

    member: str | None
    name: str
    points: int
    matches: int
    wins: int


class SeatInfo(Struct, frozen=True):
    name: str
    bot: bool
    ready: bool
    connected: bool
    level: str | None = None
    """Set for the daemon's own bots, which `remove_bot` takes away."""
    stand_in: bool = False
    """A bot is playing for this player, who has dropped or left."""
    left: bool = False
    member: str | None = None
    """Their `welcome.player`. None for the daemon's own bots."""
    helped: bool = False
    """A bot has played for this person in this match."""
    team: int | None = None


class PlayerStats(Struct, frozen=True):
    name: str
    matches: int
    wins: int
    defeats: int
    last_score: int
    total_score: int


class Stats(Struct, frozen=True):
    """A room's record over its rematches."""

    matches: int
    players: list[PlayerStats]
    mean_score: float
    most_defeats: list[str]
    fewest_defeats: list[str]
    last_seconds: float
    total_seconds: float


class RoomInfo(Reply, tag="room", frozen=True):
    room: str
    game: str
    options: dict[str, Any]
    phase: Phase
    seat: int | None
    seats: list[SeatInfo]
    host: int | None
    private: bool
    spectators: int
    stats: Stats | None
    starts_in: float | None
    """Seconds until a quick room starts or a paused match moves again."""
    secrets: dict[str, int] = {}
    """The secret options that a host has set, with the number of characters in each."""
    tournament: str | None = None
    """The code of the tournament whose match this is."""
    members: list[MemberInfo] = []
    """The players, then the queue, then the spectators. The list is capped."""
    host_member: str | None = None
    """The host, who has no seat while they wait for a turn."""
    locked: bool = False
    scores: list[Score] = []
    """Best first."""
    pausable: bool = False
    on_hold: bool = False
    """Its only player has paused the match."""


class State(Reply, tag="state", frozen=True):
    step: int
    view: Raw
    ask: int | None
    waiting: list[int] | None = None
    """In a turn: the seats that still owe an answer."""
    deadline: float | None = None
    """In a turn: seconds until a bot answers for them, or until a timed ask ends."""
    answer: Any = None
    """In a turn: this seat's own sealed answer."""
    acks: list[int] | None = None
    """In real time: by seat, the `seq` of the last input that was applied."""
    epoch: int | None = None
    """In real time: what this match's datagrams carry, to tell them from an earlier one's."""
    seconds: float | None = None
    """In a timed ask: its whole length."""
    taken: int = 0
    """As in `Taken`, for a seat that has just connected."""
    story: tuple[str, ...] = ()
    """In a turn: the latest sentences of the match's story, oldest first."""


class Shape(Struct, frozen=True, omit_defaults=True):
    """Where a packed view lacks names. A part that lacks none has no shape."""

    each: "Shape | None" = None
    """For a list or a dict: that of its values."""
    parts: "tuple[Shape | None, ...]" = ()
    """For a tuple or a class."""
    names: tuple[str, ...] | None = None
    """For a class: its fields."""
    tag: dict[str, Any] | None = None
    """For a tagged class: the field that was left out."""


class Layout(Reply, tag="layout", frozen=True):
    """Updates follow. None of them is against one that came before this."""

    epoch: int
    view: Shape | None


class StreamedUpdate(Reply, tag="update", frozen=True):
    """An update, on a stream that has no binary frames."""

    data: bytes


class Taken(Reply, tag="taken", frozen=True):
    """This seat's commands, up to `seq`, have been applied or refused."""

    seq: int


class Answered(Reply, tag="answered", frozen=True):
    """Another seat has sealed its answer."""

    step: int
    seat: int


class Result(Struct, frozen=True):
    seat: int
    name: str
    rank: int
    score: int
    forfeit: bool = False
    helped: bool = False
    """A bot played for this person."""
    won: bool | None = None
    """In a cooperative or solo game: whether they beat it."""
    own_score: int | None = None
    """If a stand-in played for them, or for one of their team: the score until then."""
    team: int | None = None
    removed: bool = False
    """By the host, so the match does not count for their rating, nor they for anyone's."""
    rating: int | None = None
    rating_change: int | None = None


class MatchOver(Reply, tag="over", frozen=True):
    match: int
    results: list[Result]
    seat: int | None
    """The seat that the receiver had in this match."""


class MatchRecord(Struct, frozen=True):
    match: int
    game: str
    started: float
    """Seconds since 1970."""
    seconds: float
    results: list[Result]
    seat: int | None = None
    """The seat that the receiver had."""


class History(Reply, tag="history", frozen=True):
    matches: list[MatchRecord]
    """Newest first."""
    more: bool = False


class StoryLine(Struct, frozen=True):
    step: int
    text: str
    seconds: float = 0
    """Since the match began."""


class MatchStory(Reply, tag="story", frozen=True):
    record: MatchRecord
    lines: list[StoryLine]
    rest: int | None = None
    """Set if there is more: ask again with this as `start`."""
    pruned: bool = False
    """The match is too old to have its lines."""


class Standing(Struct, frozen=True):
    rank: int
    name: str
    value: int
    matches: int
    you: bool = False


class Season(Struct, frozen=True):
    season: int
    name: str
    started: float | None
    ended: float | None


class Leaderboard(Reply, tag="leaderboard", frozen=True):
    game: str
    by: Literal["rating", "score"]
    standings: list[Standing]
    season: int | None = None
    seasons: list[Season] = []
    """Newest first."""


class Export(Reply, tag="export", frozen=True):
    name: str
    """For the file."""
    text: str
    rest: int | None = None
    """Set if there is more: ask again with this as `start`, and join the parts."""


class ReplayFile(Reply, tag="replay", frozen=True):
    match: int
    data: bytes
    rest: int | None = None
    """Set if there is more: ask again with this as `start`, and join the parts."""


class Entrant(Struct, frozen=True):
    member: str
    name: str
    rank: int
    seed: int
    points: int
    played: int
    wins: int
    draws: int
    losses: int
    out: bool
    withdrawn: bool


class Slot(Struct, frozen=True):
    """A place in a tournament's match."""

    member: str | None
    name: str
    source: int | None
    place: int | None
    """The number of the match that fills it, and with which finisher."""
    rank: int | None = None
    score: int | None = None


class TournamentMatch(Struct, frozen=True):
    number: int
    round: int
    phase: str
    """`waiting`, `due`, `playing` or `over`."""
    slots: list[Slot]
    advance: int
    room: str | None
    starts_in: float | None
    note: str
    match: int | None
    """Its number in the history."""


class TournamentInfo(Reply, tag="tournament", frozen=True):
    code: str
    game: str
    format: str
    phase: TournamentPhase
    organiser: str
    organiser_name: str
    options: dict[str, Any]
    rounds: int
    standings: list[Entrant]
    matches: list[TournamentMatch]
    closed: bool = False
    """The receiver no longer follows it, for `reason`."""
    reason: str = ""


class TournamentRecord(Struct, frozen=True):
    number: int
    ended: float
    game: str
    format: str
    winner: str
    entrants: int


class PastTournaments(Reply, tag="tournaments", frozen=True):
    tournaments: list[TournamentRecord]
    """Newest first."""
    more: bool = False


class PastTournament(Reply, tag="past_tournament", frozen=True):
    number: int
    ended: float
    tournament: TournamentInfo


class Chat(Reply, tag="chat", frozen=True):
    name: str
    text: str
    member: str | None = None


class Notice(Reply, tag="notice", frozen=True):
    """News from the daemon itself, for a person."""

    text: str
    stranded: bool = False
    """This node is cut off from its cluster, so the room may have moved: try the others."""
    announcement: bool = False
    """From the operator: keep it on screen until it has been read."""


class Pong(Reply, tag="pong", frozen=True):
    id: int


class Error(Reply, tag="error", frozen=True):
    code: str
    message: str
    field: str | None = None
    """The option, or the field of the action, that was refused."""


AnyReply: TypeAlias = (
    Welcome
    | Recognised
    | Nodes
    | Redirect
    | Transfer
    | Rooms
    | People
    | RoomInfo
    | State
    | Layout
    | StreamedUpdate
    | Answered
    | Taken
    | MatchOver
    | History
    | MatchStory
    | Leaderboard
    | Export
    | ReplayFile
    | TournamentInfo
    | PastTournaments
    | PastTournament
    | Chat
    | Notice
    | Pong
    | Error
)
