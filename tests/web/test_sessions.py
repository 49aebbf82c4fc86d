"""Every test of tests/server that speaks the protocol, run again over a WebSocket at /ws."""

import pkgutil
from importlib import import_module

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from tests import server, support
from twistedgames.web.files import Files
from twistedgames.web.origins import Origins
from twistedgames.web.site import WebSite


class WebSocketPeer(support.Peer):
    @staticmethod
    def door(server):
        return WebSite(server, Files({}), Origins())

    def connectionMade(self):
        self.wire = ClientProtocol(parse_uri("ws://server.test/ws"), max_size=None)
        self.wire.send_request(self.wire.connect())
        self._flush()

    def send_bytes(self, message):
        self.transport.write(Frame(Opcode.TEXT, message).serialize(mask=True))

    def dataReceived(self, data):
        self.wire.receive_data(data)
        for event in self.wire.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                self.message_received(bytes(event.data))
        self._flush()
        if self.wire.state is State.CLOSING:
            self.transport.loseConnection()

    def _flush(self):
        self.transport.writeSequence(self.wire.data_to_send())


def _over_websocket():
    for found in pkgutil.iter_modules(server.__path__):
        module = import_module(f"{server.__name__}.{found.name}")
        for case in vars(module).values():
            ours = isinstance(case, type) and case.__module__ == module.__name__
            if ours and issubclass(case, support.ServerCase):
                name = f"{case.__name__}_in_{found.name}"
                yield (
                    name,
                    type(name, (case,), {"peer_class": WebSocketPeer, "__module__": __name__}),
                )


globals().update(_over_websocket())


class FramingTests(support.ServerCase):
    peer_class = WebSocketPeer

    def test_a_peer_that_never_reads_is_dropped(self):
        ada = self.player("Ada")
        ada.transport.pauseProducing()
        [connection] = self.world.server.connections
        for _ in range(2 * self.world.limits.unsent_bytes // 50_000):
            connection.deliver(b" " * 50_000)
        self.world.run()
        [event] = self.world.log.named("player.disconnected")
        self.assertEqual(event["reason"], "too slow a reader")

    def test_an_oversized_message_closes_with_its_code_and_keeps_the_seat(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        ada.say("chat", text="x" * self.world.limits.message_bytes)
        self.assertEqual(ada.wire.close_rcvd.code, 1009)
        self.assertFalse(bo.room["seats"][0]["connected"])
        self.assertEqual(self.player("Ada", key=ada.key).room["seat"], 0)
