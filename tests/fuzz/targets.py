"""What is fuzzed. A target takes any bytes, and raises only if the product has a fault.

Each has seeds, which are good inputs to start from. `BREAK` in an input ends one read.
"""

import json
import struct
import zlib
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.fuzz.scene import BREAK, CATALOG, Scene, lines
from tests.test_replay_file import file as good_replay
from twistedgames import replay_file
from twistedgames.classic import DEFAULT_PORTS
from twistedgames.classic.codecs import pong, shooter
from twistedgames.classic.doors import door_factory
from twistedgames.client.updates import Updates
from twistedgames.daemon.config.settings import BadConfig
from twistedgames.daemon.config.sources import Config
from twistedgames.engine.match import Match
from twistedgames.transports.queries import QueryResponder
from twistedgames.transports.tcp import LineFactory
from twistedgames.web.files import Files
from twistedgames.web.origins import Origins
from twistedgames.web.site import WebSite
from twistedgames.wire import a2s, codec, datagrams, differences, updates
from twistedgames.wire.packing import as_json, packer
from twistedgames.wire.replies import Layout

TARGETS = {}

HELLO = {"type": "hello", "protocol": 1, "name": "Eve"}
VISITS = [
    lines(HELLO, {"type": "create", "game": game, "options": options}, {"type": "add_bot"})
    + lines({"type": "ready"})
    + BREAK
    + lines(move, {"type": "chat", "text": "hi"}, {"type": "leave"}, {"type": "story", "match": 2})
    for game, options, move in [
        ("pong", {"points": 1}, {"type": "input", "seq": 1, "step": 3, "action": {"target": 9}}),
        ("tictactoe", {}, {"type": "act", "ask": 1, "action": {"row": 1, "col": 1}}),
    ]
] + [
    lines({**HELLO, "differences": True}, {"type": "create", "game": "arena"}, {"type": "ready"})
    + BREAK
    + lines([[1, 2, {"dx": 9, "dy": 0}]], {"type": "resync"}),
    lines(HELLO, {"type": "quick", "game": "nimmt"}, {"type": "configure", "options": {"a": 1}}),
    lines({**HELLO, "key": "k", "password": "p", "lane": True}, {"type": "watch", "room": "CFGH"}),
    lines(HELLO, {"type": "list"}, {"type": "history"}, {"type": "leaderboard", "game": "pong"}),
]
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: a\r\nOrigin: http://a\r\nX-Forwarded-For: ::1, 10.0.0.1\r\n"
    b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n" + BREAK
)


def target(*seeds):
    def register(function):
        TARGETS[function.__name__] = (function, seeds)
        return function

    return register


def frame(text, opcode=1):
    """From a client, with a mask of zeros so that the fuzzer can see through it."""
    return bytes([0x80 | opcode, 0x80 | len(text)]) + bytes(4) + text


@target(*VISITS)
def stream(data):
    for line in Scene().visit(LineFactory, data).splitlines():
        assert "type" in json.loads(line)


@target(
    UPGRADE + frame(lines(HELLO)) + frame(b"", 9) + frame(b"\x03\xe8", 8),
    UPGRADE + b"".join(map(frame, VISITS[2].replace(BREAK, b"").splitlines())),
    b"GET /qr.svg?link=http://a/%23CFGH HTTP/1.1\r\nHost: a\r\n\r\nHEAD /healthz HTTP/1.1\r\n\r\n",
)
def web(data):
    Scene().visit(lambda server: WebSite(server, Files({}), Origins()), data)


def _report(*inputs):
    return datagrams.encode_report(datagrams.Report(b"TOKEN123", b"", 1, True, True, 0, [*inputs]))


_INPUTS = [(1, None, b'{"target":5}'), (2, 9, b'{"target":1}')]
_HEAD = updates.REPORT_HEAD.pack(updates.BRIEF_REPORT, b"TOKEN123", b"", 1, True, True, 0)


@target(
    _report(),
    _report(*_INPUTS),
    updates.encode_brief_report(_HEAD, _INPUTS, []),
    updates.encode_brief_report(_HEAD, _INPUTS, [(1, None, 2.5, b"{}")]),
)
def reports(data):
    scene = Scene()
    for datagram in data.replace(b"TOKEN123", scene.token).split(BREAK):
        scene.world.network.udp.to_daemon(datagram, ("192.0.2.2", 9), scene.world.address.port)
    scene.check()


def _state(game):
    view = Match(game, game.seats[0], game.options(), bytes(16)).view(0)
    return datagrams.encode_state(0, 1, [], packer(game.view).pack(view))


@target(*map(_state, CATALOG), datagrams.encode_echo(1), datagrams.encode_challenge(b"1234"))
def states(data):
    if isinstance(answer := datagrams.decode_answer(data), datagrams.LaneState):
        for game in CATALOG:
            with suppress(codec.Garbled):
                assert isinstance(packer(game.view).unpack(answer.body), game.view)


def _updates(game):
    match, pack = Match(game, game.seats[0], game.options(), bytes(16)), packer(game.view).pack
    old, _, new = pack(match.view(0)), match.tick(), pack(match.view(0))
    whole, edits = (updates.UPDATE_HEAD.pack(updates.UPDATE, n << 16, 0, n) for n in (0, 1))
    layout = codec.encode(Layout(0, packer(game.view).layout))
    return BREAK.join([layout, whole + old, edits + differences.difference(old, new)])


@target(*(_updates(CATALOG.find(name)) for name in ("arena", "pong")))
def rebuilt_views(data):
    """A layout, and then updates."""
    first, *rest = data.split(BREAK)
    with suppress(codec.Garbled):
        if isinstance(layout := codec.decode_reply(first), Layout):
            rebuilder = Updates(layout.epoch, partial(as_json, layout=layout.view), codec.encode)
            for update in filter(None, map(updates.decode_update, rest)):
                if view := rebuilder.read(update):
                    json.loads(bytes(view))


@target(b"0123456789" * 9 + BREAK + b"0123456789" * 4 + b"ab" + b"0123456789" * 4)
def edits(data):
    old, _, new = data.partition(BREAK)
    assert differences.apply(old, differences.difference(old, new)) == new
    with suppress(codec.Garbled):
        differences.apply(old, new)


@target(*Scene().player.raw[:6])
def replies(data):
    with suppress(codec.Garbled):
        codec.decode_reply(data)


_RESPONDER = QueryResponder(Scene().world.server, 7420, Counter())


@target(
    *(a2s.Query(each, b"\xff" * 4).encode() for each in a2s.Question), _RESPONDER._info().encode()
)
def queries(data):
    a2s.decode_reply(data)
    answer = QueryResponder(_RESPONDER._server, 7420, Counter()).answer(data, "192.0.2.2")
    assert answer is None or len(answer) <= len(data), "a forged sender would gain"


_PADDLE = pong.RECORD.pack(300, 0, 0, 0, 0, 0, 0)
_PLANE = shooter.Frame().encode()


@target(_PLANE + BREAK + _PLANE[:9] + BREAK + _PLANE[9:], _PADDLE + BREAK + _PADDLE)
def classic_framing(data):
    """Where the reads end makes no difference."""

    def outcome(reads):
        paddles, frames = pong.PaddleReader(), shooter.FrameReader()
        last = [x for read in reads if (x := paddles.feed(read)) is not None][-1:]
        with suppress(shooter.BadFrame):
            return last, [each for read in reads for each in frames.feed(read)]
        return last, None

    assert outcome(data.split(BREAK)) == outcome([data.replace(BREAK, b"")])


_OPENING = UPGRADE.replace(b"/ws", b"/")


@target(
    b"\0" + _PADDLE + BREAK + struct.pack(">f24x", float("nan")),
    b"\1" + _PLANE + BREAK + _PLANE,
    b"\2" + BREAK.join([b"Eve\r\n", b"bot\n", b"start\n", b"1", b"\xff\xfb\x01help\n", b"quit"]),
    b"\2" + BREAK.join([b"1048575", b"0"]),
    b"\3" + _OPENING + frame(b"P#1#1"),
)
def classic_doors(data):
    """The first byte picks the door. Two clients say the rest, so that they can meet."""
    factories = [partial(door_factory, door) for door in DEFAULT_PORTS]
    Scene().visit(factories[sum(data[:1]) % len(factories)], data[1:], clients=2)


def _plain_frames(file):
    return BREAK.join(replay_file._unpack(file, file.index(b"\n") + 1))


@target(good_replay(), _plain_frames(good_replay()))
def replays(data):
    """Also as the frames' contents, since a fuzzer would never get through zlib's checksum."""
    frames = [zlib.compress(plain) for plain in data.split(BREAK)]
    framed = b"".join(len(each).to_bytes(4) + each for each in frames)
    for file in (data, b"twistedgames replay 1\n" + framed + replay_file.END):
        with suppress(replay_file.BadReplay):
            assert all(name.isprintable() for name in replay_file.parse(file, CATALOG).names)


@target(
    (Path(__file__).parents[2] / "deploy" / "twistedgames.toml").read_bytes(),
    b'proxy=["::/0"]\ngames="pong"\nweb-url="http://a:1/b"\nstate-dir="~/a"\nclassic=["pong:1"]',
)
def config(data):
    # That key runs code, as it is meant to.
    if b"file" not in data.lower():
        with TemporaryDirectory() as folder, suppress(BadConfig):
            (file := Path(folder, "games.toml")).write_bytes(data)
            Config(file=file).load()
