from twisted.trial.unittest import SynchronousTestCase

from twistedgames.server.event_log import format_event


class FormatTests(SynchronousTestCase):
    def test_identifiers_are_bare_and_text_is_quoted(self):
        fields = {"game": "pong", "room": "KXQ7", "match": 41, "players": "Ada, Bo", "name": "李"}
        line = 'match.started game=pong room=KXQ7 match=41 players="Ada, Bo" name="李"'
        self.assertEqual(format_event("match.started", fields), line)

    def test_no_text_can_end_its_field_or_its_line(self):
        line = format_event("e", {"name": '\\" a=1\n\x1b\u2028\x85', "room": "a b"})
        self.assertEqual(line, r'e name="\\\" a=1\n\x1b\u2028\x85" room="a b"')
