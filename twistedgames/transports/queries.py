"""Answers A2S queries about a server. It does no I/O."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2s

from twistedgames import __version__
from twistedgames.server.server import Server
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.rate_limit import KeyedRateLimit, RateLimit
from twistedgames.wire import a2s
from twistedgames.wire.requests import PROTOCOL

# A challenge holds for the period in which it was given, and for the next.
CHALLENGE_SECONDS = 30
# To one address, which may be a classroom behind a router; and to all together.
REPLIES_PER_SECOND = 100
ALL_REPLIES_PER_SECOND = 2000
# An answer walks over every player. It is kept for this long for each, which caps its share of
# the time: a small server's is always fresh, and a full one's is a second old.
_KEEP_SECONDS_PER_PLAYER = 50e-6


class _ReplyLimit:
    def __init__(self) -> None:
        self._each = KeyedRateLimit()
        self._all = RateLimit()

    def allows(self, now: float, host: str) -> bool:
        # An address over its own limit takes nothing from the rest, and a refused one no memory.
        return not (
            self._each.wait(host, now, REPLIES_PER_SECOND, REPLIES_PER_SECOND)
            or self._all.take(now, ALL_REPLIES_PER_SECOND, ALL_REPLIES_PER_SECOND)
            or self._each.take(host, now, REPLIES_PER_SECOND, REPLIES_PER_SECOND)
        )


class QueryResponder:
    """`port` is the game port that INFO names. What gets no answer is counted in `dropped`."""

    def __init__(self, server: Server, port: int, dropped: Counter[str]) -> None:
        self._server = server
        self._port = port
        self._dropped = dropped
        self._secret = server.entropy.randbytes(16)
        self._id = server.entropy.randbytes(8).hex()
        # Apart, so that a flood of forged queries cannot use up the answers of proved addresses.
        self._challenges, self._answers = _ReplyLimit(), _ReplyLimit()
        self._kept: dict[tuple[a2s.Question, str | None], tuple[float, bytes]] = {}

    def answer(self, data: bytes, host: str) -> bytes | None:
        if (query := a2s.decode_query(data)) is None:
            self._dropped["malformed"] += 1
            return None
        now = self._server.clock.seconds()
        period = int(now // CHALLENGE_SECONDS)
        current = self._challenge(host, period)
        proved = query.challenge in (current, self._challenge(host, period - 1))
        limit = self._answers if proved else self._challenges
        if not limit.allows(now, host):
            self._dropped["too_fast"] += 1
            return None
        return self._reply(query.question, host, now) if proved else a2s.Challenge(current).encode()

    def _challenge(self, host: str, period: int) -> bytes:
        """Never all zeros or all ones, which clients send to ask for a challenge."""
        digest = blake2s(f"{host} {period}".encode(), key=self._secret, digest_size=4).digest()
        return digest[:3] + bytes([digest[3] % 127 + 1])

    def _reply(self, question: a2s.Question, host: str, now: float) -> bytes:
        web = self._server.web_url(host) if question is a2s.Question.RULES else None
        until, reply = self._kept.get((question, web), (now, b""))
        if now >= until:
            match question:
                case a2s.Question.INFO:
                    reply = self._info().encode()
                case a2s.Question.PLAYER:
                    reply = a2s.encode_players(self._players(now))
                case a2s.Question.RULES:
                    reply = a2s.encode_rules(self._rules(web))
            until = now + len(self._server.roster) * _KEEP_SECONDS_PER_PLAYER
            self._kept[question, web] = until, reply
        return reply

    @property
    def _locked(self) -> bool:
        """Names and rooms are for those who have the password."""
        return self._server.admission.password is not None

    def _present(self) -> Iterator[Session]:
        return (each for each in self._server.roster if each.connection and not each.guest)

    def _info(self) -> a2s.Info:
        server, present = self._server, list(self._present())
        games = Counter(s.room.game.name for s in present if s.room and not s.room.private)
        return a2s.Info(
            name=server.name,
            map=games.most_common(1)[0][0] if games else "lobby",
            players=len(present),
            max_players=server.admission.capacity,
            bots=sum(session.bot for session in present),
            password=self._locked,
            version=__version__,
            port=self._port,
            id=self._id,
        )

    def _players(self, now: float) -> Iterator[a2s.Player]:
        for session in () if self._locked else self._present():
            records = session.room.saved.statistics.records if session.room else ()
            wins = sum(record.wins for record in records if record.who == f"#{session.player}")
            yield a2s.Player(session.name, wins, now - session.since)

    def _rules(self, web: str | None) -> Iterator[tuple[str, object]]:
        server = self._server
        yield "protocol", PROTOCOL
        yield "games", ",".join(game.name for game in server.games)
        if web is not None:
            yield "web", web
        public = [room for room in server.rooms.values() if not room.private]
        yield "rooms", len(public)
        for room in () if self._locked else public:
            seats = f"{sum(not seat.free for seat in room.seats)}/{room.game.seats[-1]}"
            yield f"room.{room.code}", f"{room.game.name} {room.phase} {seats}"
