"""Every size, rate and patience of the server."""

from attrs import frozen


@frozen(kw_only=True)
class Limits:
    connections: int = 20_000
    rooms: int = 2_000
    listed_rooms: int = 200
    spectators: int = 200
    """In one room."""

    message_bytes: int = 64 * 1024
    messages_per_second: float = 240
    """A client that sends faster is read more slowly."""
    message_burst: int = 500
    chats_per_second: float = 1
    chat_burst: int = 10
    unsent_bytes: int = 1024 * 1024
    """A client that falls this far behind in reading is dropped."""

    hello_seconds: float = 60
    """Long enough to type a hello into `nc`."""
    turn_seconds: float = 45
    quick_seconds: float = 10
    """From when a quick room has enough players until it starts."""
    drop_seconds: float = 10
    """How long a match waits for a dropped player, before a bot stands in."""
    drop_waits: int = 3
    """How often a match waits for the same player."""
    recovery_seconds: float = 30
    """How long a recovered real-time match waits for the others, once one player is back."""
    resume_seconds: float = 3
    """The countdown before a paused match moves again."""
    seat_seconds: float = 60
    """How long a dropped player keeps a seat between matches."""
    deserted_seconds: float = 120
    """How long a match is kept while none of its players is connected."""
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
    journal_readers: int = 8
    """How many stories and replays are read at once."""
