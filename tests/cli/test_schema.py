import json

from jsonschema import Draft202012Validator

from tests.cli.test_check import run
from tests.support import ServerCase


class SchemaTests(ServerCase):
    def validator(self, side):
        schema = json.loads(run("schema")[1])
        Draft202012Validator.check_schema(schema)
        return Draft202012Validator({"$ref": f"#/$defs/{side}", "$defs": schema["$defs"]})

    def test_all_that_a_client_hears_in_a_match_fits(self):
        ada, bo = self.match("nimmt", "Ada", "Bo")
        bo.act(card=bo.state["view"]["hand"][0])
        bo.say("chat", text="Hello")
        for request in ("ping", "nonsense", "leave", "history"):
            ada.say(request)
        ada.say("replay", match=1)
        messages = [json.loads(raw) for raw in ada.raw + bo.raw]
        heard = {message["type"] for message in messages}
        self.assertLessEqual({"welcome", "room", "state", "answered", "over", "replay"}, heard)
        replies = self.validator("Reply")
        for message in messages:
            replies.validate(message)

    def test_it_agrees_with_the_daemon_on_requests(self):
        requests, ada = self.validator("Request"), self.player("Ada")
        for fits, message in [
            (True, {"type": "act", "ask": 1, "action": {"row": 1}}),
            (True, {"type": "list", "unknown": "field"}),
            (False, {"type": "act", "ask": -1, "action": {}}),
            (False, {"type": "join"}),
            (False, {"type": "dance"}),
        ]:
            refused = ada.say(**message)[0].get("code") in ("bad_message", "unknown_type")
            self.assertEqual((requests.is_valid(message), not refused), (fits, fits), message)
