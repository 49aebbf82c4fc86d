from tests.support import ServerCase, types

HELLO = b'{"type":"hello","protocol":1,"name":"Zo\xc3\xab"}'


class FramingTests(ServerCase):
    def test_a_message_may_arrive_a_byte_at_a_time_among_blank_lines_and_crlf(self):
        peer = self.connect()
        for byte in b"\r\n \n" + HELLO + b"\r\n\n":
            peer.transport.write(bytes([byte]))
        [welcome] = peer.take()
        self.assertEqual(welcome["name"], "Zoë")

    def test_broken_utf8_is_named(self):
        peer = self.connect()
        peer.send_bytes(HELLO.replace(b"\xc3", b"\xff"))
        self.assertRefused(peer.take(), "bad_json", "UTF-8")
        peer.send_bytes(HELLO)
        self.assertEqual(types(peer.take()), ["welcome"])

    def test_an_over_long_line_gets_an_error_and_a_close_whether_or_not_it_ends(self):
        for end in (b"", b"\n" + HELLO + b"\n"):
            peer = self.connect()
            peer.transport.write(b"x" * 70_000 + end)
            self.assertRefused(peer.take(), "too_long", "65536")
            self.assertTrue(peer.closed)
