"""The sizes, rates and patience that an operator may set, under `[limits]`."""

from attrs import define, field, fields

# Every other limit must be above 0.
_MAY_BE_0 = {"least": 0}


@define(kw_only=True)
class Limits:
    """All of a server's parts share one, so `update` reaches them all."""

    connections: int = 20_000
    rooms: int = 2_000
    tick_load: float = 0.75
    """No match starts while ticking takes more than this share of the time."""
    room_load: float = 0.5
    """The share of the time that rooms with slow games have between them."""
    hook_seconds: float = 2
    """A room closes if one call of its game takes longer."""
    view_bytes: int = 256 * 1024
    rules_bytes: int = 4 * 1024 * 1024
    """A room closes if a view, or its rules' state, outgrows these."""
    tournaments: int = 100
    entrants: int = 128
    tournament_replays: int = field(default=2, metadata=_MAY_BE_0)
    """Of one knockout match that is drawn. Then the better seed goes on."""
    listed_rooms: int = 200
    listed_people: int = 60
    spectators: int = field(default=200, metadata=_MAY_BE_0)
    """In one room."""
    bots: int = field(default=2_000, metadata=_MAY_BE_0)
    """The daemon's own, in all rooms together. Stand-ins are not counted."""
    bot_seconds: float = 20
    """What a bot may spend on one turn. Waiting for a processor is not counted."""
    bot_processes: int = 12
    """While this many think, only a bot that has no process gets one."""

    # By address. A class of 60 fits several times over, since dead connections linger a while.
    connections_per_address: int = 300
    connects_per_second: float = 20
    connect_burst: int = 600
    new_players_per_minute: float = 30
    new_player_burst: int = 600
    guesses_per_minute: float = 6
    """Wrong passwords, wrong room codes and transfer codes, each counted apart."""
    guess_burst: int = 100
    tournaments_per_address: int = 10
    rooms_per_address: int = 200
    bots_per_address: int = field(default=600, metadata=_MAY_BE_0)
    """In the rooms that it opened."""
    record_askers_per_address: int = 64

    message_bytes: int = 64 * 1024
    messages_per_second: float = 240
    """A client that sends faster is read more slowly."""
    message_burst: int = 500
    commands_per_second: float = 120
    """And so is one whose commands come faster."""
    command_burst: int = 120
    command_bytes: int = 8 * 1024
    whole_states_per_second: float = 1
    """To a client that takes differences. One that needs more goes without for a while."""
    whole_state_burst: int = 5
    arrivals_per_minute: float = 60
    """How often a player may enter a running match, or a drop-in game's room."""
    arrival_burst: int = 10
    chats_per_second: float = 1
    chat_burst: int = 10
    room_chat_bytes_per_second: float = 2_000
    """For a room's players together, and again for its spectators."""
    unsent_bytes: int = 1024 * 1024
    """A client that falls this far behind in reading is dropped."""
    slow_reader_seconds: float = 30
    """And so is one that stays behind for this long."""
    dead_peer_seconds: float = 30
    log_lines_per_second: float = 50
    """Beyond a burst, more are folded into counts."""

    hello_seconds: float = 60
    """Long enough to type a hello into `nc`."""
    turn_seconds: float = 45
    lapses: int = 2
    """After this many turns running, a bot plays at once until the player acts."""
    quick_seconds: float = 10
    """From when a quick room has enough players until it starts."""
    ready_seconds: float = 90
    """How long those who are not ready may hold up a match that the host cannot start."""
    drop_seconds: float = 10
    """How long a match waits for a dropped player, before a bot stands in."""
    drop_waits: int = field(default=3, metadata=_MAY_BE_0)
    """How often a real-time match waits for the same player."""
    recovery_seconds: float = 30
    """How long a recovered real-time match waits for the others, once one player is back."""
    resume_seconds: float = 3
    """The countdown before a paused match moves again."""
    seat_seconds: float = 60
    """How long a dropped player keeps a seat between matches, or in a drop-in match."""
    host_seconds: float = 900
    """The same for a host for whom nobody is waiting: they may be sending the room's link."""
    deserted_seconds: float = 120
    """How long a match is kept while none of its players is connected."""
    turn_up_seconds: float = 120
    """How long a tournament's match waits for its players to be ready."""
    transfer_seconds: float = 300
    tournament_seconds: float = 900
    """How long a tournament is kept once it is over, or while nobody is there to begin it."""
    match_seconds: float = 4 * 3600

    journal_days: float = 30
    """How long an ended match keeps its story and its replay. Its result stays."""
    journal_megabytes: float = 500
    """Beyond this in all, the oldest journals go early."""
    unused_identity_days: float = 7
    """How long after their last visit someone who never played a match is forgotten."""
    identity_days: float = 730
    """The same for someone who has played. Their ratings go too."""
    records_per_second: float = 4
    """Requests for history, stories, leaderboards and replays, by one player."""
    record_burst: int = 30
    record_askers: int = 200
    """How many such requests may be under way at once."""

    def update(self, new: "Limits") -> None:
        for limit in fields(Limits):
            setattr(self, limit.name, getattr(new, limit.name))
